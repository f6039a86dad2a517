import * as Schema from "effect/Schema"
import { AGENT_NAMES, type AgentSetup } from "./agents/agent.ts"
import type { Day, WeekId } from "./calendar.ts"
import type { Settings } from "./config/settings.ts"
import { EXPORT_FORMATS } from "./export/formats.ts"
import type { Exported } from "./export/trajectory.ts"
import { GROUPINGS, type Hit, type SessionPage, type SessionSummary, type Stats } from "./history/records.ts"
import type { MergedBranch } from "./scanner/pending.ts"
import type { Restoration, TurnDiff } from "./snapshots/records.ts"
import type { ChangeRecord } from "./store/journal.ts"
import type { SessionRecord } from "./store/session-record.ts"
import type { Task } from "./store/task/task.ts"
import { TEXT_FIELDS, type TextField } from "./store/task/text-fields.ts"
import type { Week } from "./store/week/week.ts"
import type { Suggestion } from "./suggestions/suggestion.ts"
import type { SummariserStatus } from "./summariser/status.ts"
import type { Membership } from "./team/membership.ts"
import type { Board, BoardRow, Period } from "./views/board.ts"
import { PERIODS } from "./views/board-words.ts"
import type { DeskView, TaskRow } from "./views/desk.ts"
import type { Memory } from "./views/memory.ts"
import type { Receipt, Timeline, WorkedDay } from "./worklog/records.ts"

const Text = Schema.String
const MaybeText = Schema.optional(Text)
const Seen = Schema.Struct({ n: Schema.Int, text: Text })
const OnTask = { id: Text }
const OnWeekItem = { week: Text, item: Seen }
const OnBoard = { team: Text, limit: Schema.Natural }
const InHistory = { agent: Schema.optional(Schema.Literals(AGENT_NAMES)), range: MaybeText }

export type HistoryFilter = Schema.Struct<typeof InHistory>["Type"]

/** The settings that the panel may see and change. None of them names a program or holds a secret. */
const PANEL_SETTINGS = [
  "roots",
  "scan.intervalMinutes",
  "scan.maxDepth",
  "scan.ignore",
  "scan.staleDays",
  "history.agents",
  "privacy.redactSecrets",
  "privacy.redactEmails",
  "privacy.capturePrompts",
  "privacy.exclude",
  "ui.edge",
  "ui.theme",
  "ui.notifyAfterMinutes",
] as const

export type PanelSetting = (typeof PANEL_SETTINGS)[number]

/** Everything that the panel can ask of its server, by name. */
export const Requests = {
  task: Schema.Struct(OnTask),
  searchNotes: Schema.Struct({ query: Text }),
  addTask: Schema.Struct({ title: Text, status: Schema.Literals(["current", "backlog"]), repo: MaybeText }),
  start: Schema.Struct(OnTask),
  park: Schema.Struct({ ...OnTask, reason: Text }),
  finish: Schema.Struct(OnTask),
  deleteTask: Schema.Struct(OnTask),
  merge: Schema.Struct({ ...OnTask, into: Text }),
  reorder: Schema.Struct({ ...OnTask, order: Schema.Int }),
  planDay: Schema.Struct({ ...OnTask, day: MaybeText }),
  rewrite: Schema.Struct({ ...OnTask, field: Schema.Literals(TEXT_FIELDS), was: Text, text: Text }),
  addItem: Schema.Struct({ ...OnTask, text: Text }),
  tickItem: Schema.Struct({ ...OnTask, item: Seen, done: Schema.Boolean }),
  rewriteItem: Schema.Struct({ ...OnTask, item: Seen, text: Text }),
  addNote: Schema.Struct({ ...OnTask, text: Text }),
  link: Schema.Struct({ ...OnTask, sessionId: Text }),
  launch: Schema.Struct({ id: Text, isFresh: Schema.Boolean }),
  undo: Schema.Struct({ n: Schema.optional(Schema.Int) }),
  snooze: Schema.Struct({ id: Text, length: Text }),
  summariser: Schema.Struct({}),

  agents: Schema.Struct({}),
  handoff: Schema.Struct({
    ...OnTask,
    agent: Schema.Literals(AGENT_NAMES),
    isToClose: Schema.optional(Schema.Boolean),
  }),
  suggestions: Schema.Struct({}),
  acceptSuggestion: Schema.Struct({ id: Text }),
  declineSuggestion: Schema.Struct({ id: Text }),

  week: Schema.Struct({ week: Text }),
  addWeekItem: Schema.Struct({ week: Text, day: Text, text: Text }),
  tickWeekItem: Schema.Struct({ ...OnWeekItem, done: Schema.Boolean }),
  rewriteWeekItem: Schema.Struct({ ...OnWeekItem, text: Text }),
  describeWeekItem: Schema.Struct({ ...OnWeekItem, was: Text, text: Text }),
  linkWeekItem: Schema.Struct({ ...OnWeekItem, taskId: MaybeText }),
  removeWeekItem: Schema.Struct(OnWeekItem),
  moveWeekItem: Schema.Struct({
    ...OnWeekItem,
    to: Schema.Union([
      Schema.Struct({ position: Schema.Int }),
      Schema.Struct({ week: Text, day: MaybeText }),
    ]),
  }),

  scan: Schema.Struct({}),
  runConnectors: Schema.Struct({}),
  merged: Schema.Struct({}),
  dismiss: Schema.Struct({ repo: Text, isDismissed: Schema.Boolean }),

  sessions: Schema.Struct({ ...InHistory, limit: Schema.Natural }),
  session: Schema.Struct({ id: Text, turn: Schema.Natural }),
  search: Schema.Struct({ ...InHistory, query: Text }),
  stats: Schema.Struct({ ...InHistory, groupBy: Schema.Literals(GROUPINGS) }),
  catchUp: Schema.Struct({}),
  forget: Schema.Struct({ id: Text }),
  export: Schema.Struct({ id: Text, format: Schema.Literals(EXPORT_FORMATS) }),

  workedDays: Schema.Struct({ range: Text }),
  log: Schema.Struct({ day: Text }),
  standup: Schema.Struct({}),
  report: Schema.Struct({ period: Schema.Literals(["day", "week"]), of: Text }),
  receipt: Schema.Struct(OnTask),
  addEntry: Schema.Struct({ text: Text, kind: Text, from: MaybeText }),
  entryKinds: Schema.Struct({}),

  turnDiff: Schema.Struct({ id: Text, turn: Schema.Natural }),
  restore: Schema.Struct({
    id: Text,
    turn: Schema.optional(Schema.Natural),
    moment: Schema.Literals(["before", "after"]),
    isChangedOnly: Schema.Boolean,
    isPreview: Schema.Boolean,
  }),

  board: Schema.Struct(OnBoard),
  teamHistory: Schema.Struct({ ...OnBoard, by: Schema.Literals(PERIODS) }),
  searchTeam: Schema.Struct({ query: Text }),
  syncTeams: Schema.Struct({}),
  leaveTeam: Schema.Struct({ team: Text }),
  addToPool: Schema.Struct({ team: Text, title: Text }),
  previewShare: Schema.Struct({ ...OnTask, team: Text }),
  share: Schema.Struct({ ...OnTask, team: Text, previewed: Schema.Struct({ id: Text, digest: Text }) }),
  claim: Schema.Struct(OnTask),
  assign: Schema.Struct({ ...OnTask, who: Text }),
  release: Schema.Struct(OnTask),
  block: Schema.Struct({ ...OnTask, reason: Text }),
  close: Schema.Struct({ ...OnTask, outcome: Schema.Literals(["done", "cancelled"]), summary: Text }),
  resolve: Schema.Struct(OnTask),

  settings: Schema.Struct({}),
  setSetting: Schema.Struct({ name: Schema.Literals(PANEL_SETTINGS), value: Schema.Json }),
}

export type RequestName = keyof typeof Requests

export type RequestOf<Name extends RequestName> = (typeof Requests)[Name]["Type"]

export interface SessionLine
  extends Partial<Pick<SessionRecord, "agent" | "title" | "summary" | "lastActivity">> {
  readonly id: string
  readonly isRunning: boolean
}

export interface TaskPage {
  readonly task: Task
  readonly texts: Readonly<Record<TextField, string>>
  /** Latest first. */
  readonly sessions: ReadonlyArray<SessionLine>
  /** Capture's recent changes to it that still stand, latest first. */
  readonly captures: ReadonlyArray<ChangeRecord>
  /** Of a shared task. */
  readonly onBoard?: BoardRow | undefined
}

export interface WeekPage extends Week {
  readonly dates: ReadonlyArray<Day>
  readonly previous: WeekId
  readonly next: WeekId
}

export interface SessionRow extends Omit<SessionSummary, "files" | "commits" | "pulls"> {
  /** What it left behind, in a few words. */
  readonly left: string
}

/** A session, with only the page of turns that holds the one asked for. */
export interface TurnsPage extends SessionPage {
  /** The number of the whole session's last turn. */
  readonly last: number
}

export interface BoardPage extends Omit<Board, "tasks"> {
  readonly teams: ReadonlyArray<Pick<Membership, "name" | "syncedAt" | "failure" | "problems">>
  /** The person's own, each other owner's, and then the pool, each cut to the limit. */
  readonly groups: ReadonlyArray<{
    readonly owner?: string | undefined
    readonly total: number
    readonly rows: ReadonlyArray<BoardRow>
  }>
}

/** How opening a terminal went. A failure comes with the command to run by hand. */
export interface Opening {
  readonly failure?: string
  readonly command: string
}

interface Answers {
  readonly task: TaskPage
  readonly searchNotes: ReadonlyArray<Memory>
  readonly addTask: Task
  /** What the task leaves on this machine, in words. */
  readonly finish: ReadonlyArray<string>
  readonly launch: Opening
  readonly handoff: Opening
  readonly agents: ReadonlyArray<Pick<AgentSetup, "name" | "label">>
  readonly suggestions: ReadonlyArray<Suggestion>
  readonly undo: { readonly summary: string }
  readonly summariser: SummariserStatus
  readonly week: WeekPage
  readonly merged: ReadonlyArray<MergedBranch>
  readonly sessions: { readonly rows: ReadonlyArray<SessionRow>; readonly hasMore: boolean }
  readonly session: TurnsPage
  readonly export: Exported
  readonly search: ReadonlyArray<Hit>
  readonly stats: Stats
  readonly workedDays: ReadonlyArray<WorkedDay>
  readonly log: Timeline
  readonly standup: string
  /** As Markdown. */
  readonly report: string
  readonly receipt: Receipt | null
  readonly entryKinds: ReadonlyArray<string>
  readonly board: BoardPage
  /** The latest periods, each cut to the limit. */
  readonly teamHistory: {
    readonly periods: ReadonlyArray<Period & { readonly total: number }>
    readonly hasMore: boolean
  }
  readonly searchTeam: ReadonlyArray<BoardRow>
  readonly leaveTeam: { readonly keptIn: string | undefined }
  readonly previewShare: { readonly id: string; readonly digest: string; readonly text: string }
  readonly share: { readonly id: string }
  readonly turnDiff: TurnDiff | null
  readonly restore: Restoration
  readonly settings: Pick<Settings, "roots" | "scan" | "ui" | "history"> & {
    readonly privacy: Omit<Settings["privacy"], "patterns" | "allowRemotePromptTransfer">
    readonly file: string
  }
}

export type AnswerOf<Name extends RequestName> = Name extends keyof Answers ? Answers[Name] : unknown

/** What the socket sends after each change: the desk, with only the task rows that the page lacks. */
export interface Push extends Omit<DeskView, "tasks"> {
  readonly changed: ReadonlyArray<TaskRow>
  /** Every task, in order. Absent when that is as it was. */
  readonly ids?: ReadonlyArray<string> | undefined
}

/** The body of every response under /api. */
export type Envelope<A> = { readonly value: A } | { readonly error: string }
