import { REDACTED } from "../history/redact.ts"

const DEEPEST = 100
/** Enough of a value to judge it by its name. */
const PROBE_CHARACTERS = 200

type Redact = (text: string) => string

/** The redactor knows names in text, so the pair is shown to it as text, and again under a harmless name. */
const isSecretUnder = (name: string, value: string, redact: Redact): boolean => {
  const quoted = JSON.stringify(value.slice(0, PROBE_CHARACTERS))
  const isChanged = (text: string): boolean => redact(text) !== text
  return isChanged(`${JSON.stringify(name)}: ${quoted}`) && !isChanged(`"": ${quoted}`)
}

/** A tool's arguments, without the secrets that their form or their name gives away. */
export const redactArguments = (input: unknown, redact: Redact): unknown => {
  const visit = (value: unknown, name: string, depth: number): unknown => {
    if (typeof value === "string" || typeof value === "number") {
      const kept = typeof value === "string" ? redact(value) : value
      return isSecretUnder(name, String(kept), redact) ? REDACTED : kept
    }
    if (typeof value !== "object" || value === null) return value
    if (depth > DEEPEST) return REDACTED
    if (Array.isArray(value)) {
      // In a command's words, a flag names what follows it.
      const flagAt = (index: number): string | undefined =>
        typeof value[index] === "string" ? /^--[\w-]+$/.exec(value[index])?.[0] : undefined
      return value.map((item, index) => visit(item, flagAt(index - 1) ?? name, depth + 1))
    }
    // As in `{ name: "API_KEY", value: "…" }`.
    const fields = value as Readonly<Record<string, unknown>>
    const label = fields.name ?? fields.key
    const nameOfValue = typeof label === "string" ? redact(label) : name
    return Object.fromEntries(
      Object.entries(fields).map(([written, item]) => {
        const key = redact(written)
        return [key, visit(item, key === "value" ? nameOfValue : key, depth + 1)]
      }),
    )
  }
  return visit(input, "", 0)
}
