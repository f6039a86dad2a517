import { messageOf } from "@ledge/core/thrown.ts"
import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as SchemaIssue from "effect/SchemaIssue"
import { withSettledTimes } from "./event-times.ts"
import { jsonValues } from "./json-values.ts"
import { type ConnectorItem, ITEM_SCHEMAS } from "./protocol.ts"

export interface Reading {
  readonly items: ReadonlyArray<ConnectorItem>
  /** By position and field. No value is quoted, as it could be a secret. */
  readonly rejected: ReadonlyArray<string>
}

/** Hooks read what is kept. */
const MOST_ITEMS = 1000
/** Each broken value may cost a pass over the rest. */
const MOST_BROKEN = 50

const CASELESS: ReadonlySet<string> = new Set(["type", "state", "checks"])
/** A shell prints an unset variable as nothing. */
const ABSENT_IF_EMPTY: ReadonlySet<string> = new Set([
  "number",
  "review",
  "checks",
  "end",
  "location",
  "detail",
])

const loosened = (fields: object): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(fields).flatMap(([name, value]: [string, unknown]) => {
      if (value === null || (value === "" && ABSENT_IF_EMPTY.has(name))) return []
      if (typeof value !== "string") return [[name, value]]
      if (name === "number" && /^\d+$/.test(value)) return [[name, Number(value)]]
      return [[name, CASELESS.has(name) ? value.toLowerCase() : value]]
    }),
  )

const decodeItem = (value: unknown): ConnectorItem => {
  if (!Predicate.isObject(value)) throw new Error("Expected an object")
  const fields = loosened(value)
  const schema = Object.entries(ITEM_SCHEMAS).find(([type]) => type === fields.type)?.[1]
  if (schema === undefined) throw new Error('type: Expected "pull" | "event" | "notice"')
  const decoded = Schema.decodeUnknownResult(schema)(fields, { errors: "all" })
  if (Result.isSuccess(decoded))
    return decoded.success.type === "event" ? withSettledTimes(decoded.success) : decoded.success
  const { issues } = SchemaIssue.makeFormatterStandardSchemaV1()(decoded.failure.issue)
  throw new Error(issues.map(({ path, message }) => `${path?.join(".")}: ${message}`).join("; "))
}

export const readItems = (stdout: string): Reading => {
  const items: Array<ConnectorItem> = []
  const rejected: Array<string> = []
  let [position, broken] = [0, 0]
  for (const printed of jsonValues(Bun.stripANSI(stdout))) {
    if ("isBroken" in printed) {
      rejected.push(`line ${printed.line}: not JSON`)
      if (++broken < MOST_BROKEN) continue
      return {
        items,
        rejected: [`too much is not JSON, so reading stopped at line ${printed.line}`, ...rejected],
      }
    }
    // jq prints null where it finds nothing.
    for (const value of [printed.value].flat(2).filter(Predicate.isNotNull)) {
      if (++position > MOST_ITEMS)
        return { items, rejected: [`only the first ${MOST_ITEMS} items are read`, ...rejected] }
      try {
        items.push(decodeItem(value))
      } catch (error) {
        const line = Array.isArray(printed.value) ? "" : ` (line ${printed.line})`
        rejected.push(`item ${position}${line}: ${messageOf(error)}`)
      }
    }
  }
  return { items, rejected }
}
