import { clip, fold } from "../text.ts"
import { indexable } from "./words.ts"

/** A word, or a quoted phrase. Punctuation only separates, so `src/app.ts` is a phrase of three words. */
export interface Term {
  /** For FTS5, or `undefined` when the term is all punctuation and so in no index. */
  readonly match: string | undefined
  /** Finds it in text. */
  readonly pattern: RegExp
}

const MAX_TERMS = 16
const MAX_TERM_CHARACTERS = 300
/** Shorter words would match the start of too many others. */
const LEAST_PREFIX_CHARACTERS = 3
const SNIPPET_CHARACTERS = 200
const LEAD_CHARACTERS = 50
const ACCENTS = /[\u0300-\u036f]/g

/** Lower case and without accents, in the same length where it can be, so that offsets carry over. */
export const plain = (text: string): string =>
  /[^\0-\x7f]/.test(text)
    ? fold(text).normalize("NFD").replace(ACCENTS, "").normalize("NFC")
    : text.toLowerCase()

const termOf = (typed: string, isQuoted: boolean): Term => {
  const text = typed.slice(0, MAX_TERM_CHARACTERS).toWellFormed()
  const words = indexable(plain(text)).match(/[\p{L}\p{N}\p{M}]+/gu) ?? []
  if (words.length === 0) return { match: undefined, pattern: new RegExp(RegExp.escape(plain(text)), "g") }
  const isPrefix = !isQuoted && (words.at(-1)?.length ?? 0) >= LEAST_PREFIX_CHARACTERS
  const [before, after] = [
    /^[a-z\d]/.test(words[0] ?? "") ? "(?<![a-z\\d])" : "",
    /[a-z\d]$/.test(words.at(-1) ?? "") && !isPrefix ? "(?![a-z\\d])" : "",
  ]
  return {
    // Only letters, digits and spaces stand between the quotes, so no input is ever syntax.
    match: `"${words.join(" ")}"${isPrefix ? "*" : ""}`,
    pattern: new RegExp(
      before + words.join("[\\0-/:-@[-`{-\\xa0\\u2000-\\u206f\\u3000-\\u303f]{0,8}") + after,
      "g",
    ),
  }
}

/** Any text is a query. An unclosed quote runs to the end. */
export const parseQuery = (query: string): Array<Term> => {
  const terms = [...query.matchAll(/["“]([^"”]*)["”]?|([^\s"“]+)/g)]
    .filter(([, phrase, word]) => (phrase ?? word)?.trim())
    .slice(0, MAX_TERMS)
    .map(([, phrase, word]) => termOf(phrase ?? word ?? "", phrase !== undefined))
  return terms.some(({ match }) => match) ? terms.filter(({ match }) => match) : terms
}

/** `text` must be `plain`. */
export const holds = (text: string, { pattern }: Term): boolean => text.search(pattern) >= 0

export interface Snippet {
  readonly snippet: string
  readonly marks: ReadonlyArray<readonly [number, number]>
}

const marksIn = (text: string, terms: ReadonlyArray<Term>): Array<[number, number]> => {
  const folded = plain(text)
  const comparable =
    folded.length === text.length ? folded : text.replace(/[A-Z]+/g, (run) => run.toLowerCase())
  let reach = 0
  return terms
    .flatMap(({ pattern }) => comparable.matchAll(pattern).take(20).toArray())
    .map(({ index, 0: match }): [number, number] => [index, index + match.length])
    .sort((left, right) => left[0] - right[0])
    .filter(([start, end]) => {
      const isClear = start >= reach
      reach = Math.max(reach, end)
      return isClear
    })
}

const spaced = (children: string): string => `${children} `
/** Stands in for an underscore, which is far more often in a name, as in `__init__`, than emphasis. */
const UNDERSCORE = "\uf8fe"

/** Markdown without its marks, unless a match lies in them, as in a link's address. */
export const proseOf = (markdown: string, terms: ReadonlyArray<Term>): string => {
  const blocks = {
    heading: spaced,
    paragraph: spaced,
    code: spaced,
    listItem: spaced,
    th: spaced,
    td: spaced,
  }
  const prose = Bun.markdown
    .render(markdown.replaceAll("_", UNDERSCORE), { ...blocks, list: (items) => ` ${items}` })
    .replaceAll(UNDERSCORE, "_")
  const [shown, written] = [plain(prose), plain(markdown)]
  return terms.some((term) => !holds(shown, term) && holds(written, term)) ? markdown : prose
}

/** One line around the place where the matches lie closest. */
export const snippetOf = (text: string, terms: ReadonlyArray<Term>): Snippet => {
  const line = text.replace(/\s+/g, " ").trim()
  const starts = marksIn(line, terms).map(([start]) => start)
  const crowds = starts.map((start, index) => starts.findLastIndex((other) => other < start + 120) - index)
  const best = starts[crowds.indexOf(Math.max(...crowds))] ?? 0
  const space = line.indexOf(" ", best - LEAD_CHARACTERS)
  const from =
    best <= LEAD_CHARACTERS ? 0 : space >= 0 && space < best ? space + 1 : best - LEAD_CHARACTERS / 2
  const snippet = clip(
    (from > 0 ? "…" : "") + line.slice(from).replace(/^[\udc00-\udfff]/, ""),
    SNIPPET_CHARACTERS,
  )
  return { snippet, marks: marksIn(snippet, terms) }
}
