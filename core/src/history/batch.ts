import type { AgentName } from "../agents/agent.ts"
import type { Cursor } from "../agents/rows.ts"
import type { Bookmark } from "./bookmark.ts"
import type { Forgetting } from "./forgotten.ts"
import type { PrivacySettings } from "./privacy.ts"
import type { Located } from "./project.ts"
import type { PackedEvent } from "./stored-event.ts"

/** A transcript that has changed since it was last read. */
export interface Job {
  readonly path: string
  readonly agent: AgentName
  readonly stamp: string
  readonly size: number
  readonly bornAt: number
  /** A `Bookmark` as JSON, when the file may only have grown. */
  readonly bookmark: string | null
  /** Whether reading from the start should drop what the file gave before. */
  readonly replaces: boolean
  /** Whether the privacy rules may have changed since it was last read. */
  readonly isForced: boolean
}

export interface Rules {
  readonly privacy: PrivacySettings
  readonly forgotten: ReadonlyArray<Forgetting>
}

export interface Identity extends Located {
  readonly id: string
}

export interface SessionHead extends Identity {
  readonly branch: string | null
  readonly title: string | null
  readonly version: string | null
  /** Of several files that describe one session, that with the highest standing is believed. */
  readonly standing: number
}

/** Some of a file's events, with the place to go on from. It is stored whole or not at all. */
export interface Batch {
  readonly job: Job
  readonly session: SessionHead | undefined
  /** Whether any row said when the session began, as even an unused one does. */
  readonly isUnderstood: boolean
  readonly begunAt: number
  readonly events: ReadonlyArray<PackedEvent>
  readonly dropsEarlier: boolean
  readonly bookmark: string | null
  readonly counts: Cursor & Pick<Bookmark, "yielded">
  /** Bytes of the file that this batch accounts for. */
  readonly progress: number
  readonly end: "more" | "done" | "withheld" | { readonly failure: string }
}
