import { firstVersion, list, maybe, number, type Shape, struct, text } from "../shape.ts"
import { isWithin, type Located } from "./project.ts"

/** One `forget`. It covers the events that meet every condition it has. */
export interface Forgetting {
  readonly sessionId?: string | undefined
  readonly folder?: string | undefined
  /** Epoch milliseconds. */
  readonly before?: number | undefined
}

export const isForgottenFile: Shape<{ readonly rules: ReadonlyArray<Forgetting> }> = struct({
  version: firstVersion,
  rules: list(struct({ sessionId: maybe(text), folder: maybe(text), before: maybe(number) })),
})

/** The time before which nothing of this session may be kept: 0 when all may, Infinity when nothing ever may. */
export const forgottenBefore = (
  rules: ReadonlyArray<Forgetting>,
  session: Located & { readonly id: string },
): number =>
  rules
    .filter(({ sessionId }) => sessionId === undefined || sessionId === session.id)
    .filter(({ folder }) => folder === undefined || isWithin(session, folder))
    .reduce((latest, { before }) => Math.max(latest, before ?? Infinity), 0)

export const isWithheld = (
  excludes: (path: string | undefined) => boolean,
  rules: ReadonlyArray<Forgetting>,
  session: Located & { readonly id: string },
): boolean =>
  excludes(session.folder ?? undefined) ||
  excludes(session.repository ?? undefined) ||
  forgottenBefore(rules, session) === Infinity
