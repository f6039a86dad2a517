import { join } from "node:path"

const ENTRIES = {
  tasks: "tasks",
  archive: "archive",
  weeks: "weeks",
  config: "config.json",
  sessions: "sessions",
  insights: "insights",
  journal: "journal",
  dismissed: "dismissed.json",
  declined: "declined.json",
  handoffs: "handoffs",
  log: "log",
  milestones: "log/tasks",
  reports: "reports",
  deliveries: "reports/.sent.json",
  reportsLock: ".reports.lock",
  setup: "setup.json",
  hookLog: "hooks.log",
  lock: ".lock",
  panel: "panel.json",
  app: "app.json",
  appLock: ".app.lock",
  appLog: "app.log",
  history: "history.db",
  historyLock: ".history.lock",
  summariser: "summariser.json",
  summariserLock: ".summariser.lock",
  forgotten: "forgotten.json",
  live: "live",
  queue: "queue",
  captureLock: ".capture.lock",
  captureLog: "capture.log",
  snoozed: "snoozed.json",
  snapshots: "snapshots",
  pruneLock: ".prune.lock",
  snapshotsOn: "snapshots/on.json",
  teams: "teams",
  leftTeams: "teams/.left",
  cache: "cache",
  decodedSettings: "cache/settings.json",
  lastScan: "cache/scan.json",
  connectors: "cache/connectors",
} as const

export type Paths = Readonly<Record<keyof typeof ENTRIES | "root", string>>

export const pathsOf = (root: string): Paths =>
  ({
    root,
    ...Object.fromEntries(Object.entries(ENTRIES).map(([name, entry]) => [name, join(root, entry)])),
  }) as Paths
