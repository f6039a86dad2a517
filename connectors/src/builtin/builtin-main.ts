import { clip, oneLine } from "@ledge/core/text.ts"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { ConnectorInput, type ConnectorItem } from "../protocol.ts"

type Builtin = (args: ReadonlyArray<string>, input: ConnectorInput) => Promise<ReadonlyArray<ConnectorItem>>

/** Each loads only its own libraries. */
const BUILTINS: ReadonlyMap<string, () => Promise<Builtin>> = new Map<string, () => Promise<Builtin>>([
  ["github", async () => (await import("./github/github.ts")).github],
  ["calendar", async () => (await import("./calendar/calendar.ts")).calendar],
])

const DAYS_BY_HAND = 7

/** For a run by hand, with nothing on stdin. */
const defaultInput = (): ConnectorInput => {
  const now = Temporal.Now.zonedDateTimeISO()
  const format = (time: Temporal.ZonedDateTime): string =>
    time.toString({ timeZoneName: "never", smallestUnit: "second" })
  const to = now.add({ days: DAYS_BY_HAND }).startOfDay()
  return { version: 1, now: format(now), from: format(now.startOfDay()), to: format(to), repos: [] }
}

const parseInput = (text: string): ConnectorInput => {
  const refuse = (cause: string): Error =>
    new Error(`Stdin is not a connector's input: ${cause}. Give it that document, or nothing.`)
  const decoded = Schema.decodeUnknownResult(Schema.fromJsonString(ConnectorInput))(text)
  if (Result.isFailure(decoded)) throw refuse(clip(oneLine(decoded.failure.message), 200))
  for (const field of ["now", "from", "to"] as const)
    try {
      Temporal.Instant.from(decoded.success[field])
    } catch {
      throw refuse(`"${field}" is not an instant with an offset`)
    }
  return decoded.success
}

/** Rejects with an error whose message is fit to show. */
export const runBuiltin = async (
  [name = "", ...args]: ReadonlyArray<string>,
  readStdin: () => Promise<string>,
): Promise<ReadonlyArray<ConnectorItem>> => {
  const load = BUILTINS.get(name)
  // The word is not repeated: if the name was forgotten, it is a private address.
  if (load === undefined)
    throw new Error(`Name a built-in connector first: ${[...BUILTINS.keys()].join(" or ")}.`)
  const text = (await readStdin()).trim()
  return (await load())(args, text === "" ? defaultInput() : parseInput(text))
}
