import { findCredentials } from "./secrets/credentials.ts"
import { findEmails } from "./secrets/emails.ts"
import { findLabelledSecrets } from "./secrets/labelled.ts"
import { findPrivateKeys } from "./secrets/private-keys.ts"
import { findProviderTokens } from "./secrets/providers.ts"
import { type Finder, finderOf, type Span } from "./secrets/spans.ts"

export interface RedactOptions {
  readonly redactSecrets: boolean
  readonly redactEmails: boolean
  /** Regular expressions of the user's own, whose whole match is replaced. */
  readonly patterns: ReadonlyArray<string>
}

export const REDACTED = "[redacted]"

/** A marker is a word boundary, so it can lay bare a secret that was glued to another. */
const MOST_PASSES = 8

const SECRET_FINDERS = [findProviderTokens, findPrivateKeys, findCredentials, findLabelledSecrets]

const findMarkers = finderOf(new RegExp(RegExp.escape(REDACTED), "g"))

const compile = (pattern: string): RegExp => {
  try {
    return new RegExp(pattern, "g")
  } catch (cause) {
    throw new Error(`privacy.patterns: ${JSON.stringify(pattern)} is not a regular expression`, { cause })
  }
}

/** Spans that overlap become one marker, and so does a span that overlaps an earlier marker. */
const blankOut = (text: string, spans: Span[]): string => {
  findMarkers(text, spans)
  let result = ""
  let done = 0
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start >= done) result += text.slice(done, start) + REDACTED
    done = Math.max(done, end)
  }
  return result + text.slice(done)
}

/** Throws if one of `patterns` is not a regular expression. */
export const makeRedactor = (options: RedactOptions): ((text: string) => string) => {
  const finders: Finder[] = [
    ...(options.redactSecrets ? SECRET_FINDERS : []),
    ...(options.redactEmails ? [findEmails] : []),
    ...options.patterns.map((pattern) => finderOf(compile(pattern))),
  ]
  const redactOnce = (text: string): string => {
    const spans: Span[] = []
    for (const find of finders) find(text, spans)
    return spans.length === 0 ? text : blankOut(text, spans)
  }
  return (original) => {
    let text = original
    for (let pass = 0; pass < MOST_PASSES; pass++) {
      const next = redactOnce(text)
      if (next === text) break
      text = next
    }
    return text
  }
}
