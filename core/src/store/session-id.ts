import { Refused } from "../errors.ts"

const MAX_NAMED = 4

/** The session id that this is, or is the only one to start. `undefined` when there is none. */
export const matchSessionId = (ids: ReadonlyArray<string>, typed: string): string | undefined => {
  if (ids.includes(typed)) return typed
  const matches = ids.filter((id) => typed !== "" && id.startsWith(typed))
  if (matches.length <= 1) return matches[0]
  throw new Refused({
    message: `"${typed}" could be ${matches.slice(0, MAX_NAMED).join(", ")}. Type more of the id.`,
  })
}
