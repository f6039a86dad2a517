export const BOM = "\ufeff"

/** Typed or pasted text with LF line ends. */
export const normalizeText = (text: string): string => text.toWellFormed().replace(/\r\n?/g, "\n")

/** For titles, items and steps, which a line break would cut in two. */
export const oneLine = (text: string): string =>
  normalizeText(text)
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean)
    .join(" ")

/** Drops blank lines at both ends and keeps the first line's indentation. */
export const trimBlankLines = (text: string): string => {
  const firstText = text.search(/\S/)
  return firstText < 0 ? "" : text.slice(text.lastIndexOf("\n", firstText) + 1).trimEnd()
}

export const joinParagraphs = (...parts: ReadonlyArray<string | undefined>): string =>
  parts.filter(Boolean).join("\n\n")

/** At most `limit` UTF-16 units, ellipsis included, never splitting a surrogate pair. */
export const clip = (text: string, limit: number): string =>
  text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…`

/** The form in which text is compared: one case, one width, one composition. */
export const fold = (text: string): string => text.normalize("NFKC").toLowerCase()

export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${amount} ${amount === 1 ? noun : plural}`

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1)

export const compareText = (left: string, right: string): number => (left < right ? -1 : left > right ? 1 : 0)

/** One argument for a POSIX shell, in a command that the person will copy. */
export const shellQuote = (word: string): string =>
  /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
