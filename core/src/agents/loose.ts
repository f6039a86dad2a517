// Transcripts have no promised shape, and hold too many rows to decode each with a schema.

export type Fields = Readonly<Record<string, unknown>>

const NO_FIELDS: Fields = {}

export const fieldsOf = (value: unknown): Fields =>
  typeof value === "object" && value !== null ? (value as Fields) : NO_FIELDS

export const listOf = (value: unknown): ReadonlyArray<unknown> => (Array.isArray(value) ? value : [])

/** `undefined` for the empty string as well. */
export const stringOf = (value: unknown): string | undefined =>
  typeof value === "string" && value !== "" ? value : undefined

export const amountOf = (value: unknown): number =>
  typeof value === "number" && value > 0 && value <= Number.MAX_SAFE_INTEGER ? value : 0

/** No later time has a day of four digits in every zone. */
const LATEST_TIME = Date.UTC(9999, 0)

export const timeOf = (value: unknown): number | undefined => {
  const at = typeof value === "string" ? Date.parse(value) : 0
  return at > 0 && at < LATEST_TIME ? at : undefined
}

/** A string, or the `text` of each part in a list. */
export const textOfParts = (content: unknown): string =>
  typeof content === "string"
    ? content
    : listOf(content)
        .flatMap((part) => stringOf(fieldsOf(part).text) ?? [])
        .join("\n")

/** The fields of an object written as JSON, or none when the text is anything else. */
export const parseFields = (text: string): Fields => {
  try {
    return fieldsOf(JSON.parse(text))
  } catch {
    return NO_FIELDS
  }
}
