import { join } from "node:path"
import * as Context from "effect/Context"
import * as Layer from "effect/Layer"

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
  cache: "cache",
  connectors: "cache/connectors",
} as const

export type Paths = Readonly<Record<keyof typeof ENTRIES | "root", string>>

export const pathsOf = (root: string): Paths =>
  ({
    root,
    ...Object.fromEntries(Object.entries(ENTRIES).map(([name, entry]) => [name, join(root, entry)])),
  }) as Paths

/** Where each kind of data lives. */
export class Home extends Context.Service<Home, Paths>()("ledge/core/Home") {
  static readonly layer = (root: string): Layer.Layer<Home> => Layer.succeed(Home, pathsOf(root))
}
