const END_BYTES = 512 * 1024
const QUOTE = 0x22
const BACKSLASH = 0x5c

/** The offset after the character or escape at `at`. */
const after = (json: Buffer, at: number): number =>
  json[at] === BACKSLASH ? at + (json[at + 1] === 0x75 ? "\\u0000".length : 2) : at + 1

/** The first offset from `target` on that splits no escape, given that `from` splits none. */
const boundary = (json: Buffer, from: number, target: number): number => {
  let at = from
  while (at < target) at = after(json, at)
  return at
}

/** Cuts the middle out of each long string in JSON text, in place, and returns the new length. */
export const shortenStrings = (json: Buffer): number => {
  let [written, copiedTo] = [0, 0]
  for (let open = json.indexOf(QUOTE); open >= 0; ) {
    let close = open + 1
    while (close < json.length && json[close] !== QUOTE) close = after(json, close)
    if (close < json.length && close - open > 3 * END_BYTES) {
      const headEnd = boundary(json, open + 1, open + END_BYTES)
      written += json.copy(json, written, copiedTo, headEnd)
      copiedTo = boundary(json, headEnd, close - END_BYTES)
    }
    open = json.indexOf(QUOTE, close + 1)
  }
  return written + json.copy(json, written, copiedTo)
}
