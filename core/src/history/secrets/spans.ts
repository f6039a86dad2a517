export type Span = readonly [start: number, end: number]

/**
 * Adds what it finds in the text to `spans`. To stay linear, no pattern may fail after an unbounded
 * scan: it either bounds its repeats, or matches generously and leaves the judgement to code.
 */
export type Finder = (text: string, spans: Span[]) => void

/** Finds the matches of a global pattern, or their `secret` group, which must close the match. */
export const finderOf =
  (pattern: RegExp, isSecret: (found: string) => boolean = () => true): Finder =>
  (text, spans) => {
    pattern.lastIndex = 0
    for (let match = pattern.exec(text); match !== null; match = pattern.exec(text)) {
      if (match[0] === "") pattern.lastIndex++
      const found = match.groups?.secret ?? match[0]
      const end = match.index + match[0].length
      if (found !== "" && isSecret(found)) spans.push([end - found.length, end])
    }
  }

/** Where a global pattern next matches, or the end of the text. */
export const searchFrom = (text: string, pattern: RegExp, start: number): number => {
  pattern.lastIndex = start
  return pattern.exec(text)?.index ?? text.length
}

/** What a sticky pattern matches at a position, or nothing. */
export const matchAt = (text: string, pattern: RegExp, start: number): string => {
  pattern.lastIndex = start
  return pattern.test(text) ? text.slice(start, pattern.lastIndex) : ""
}

export const anyOf = (patterns: ReadonlyArray<RegExp>): string =>
  patterns.map(({ source }) => source).join("|")
