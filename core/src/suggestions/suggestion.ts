/** A task that recent work seems to call for. */
export interface Suggestion {
  /** The same from one listing to the next. */
  readonly id: string
  readonly title: string
  /** What its first session was asked. */
  readonly requirement: string
  readonly repo?: string | undefined
  readonly branch?: string | undefined
  readonly sessions: ReadonlyArray<string>
  /** Why it is suggested, in a few words. */
  readonly evidence: string
  readonly lastActivity: string
}
