// These loops read every text, and are about four times as fast as the equivalent regular expressions.

const NAME_CHARACTERS = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w-]/.test(String.fromCharCode(code))),
)

const isNameCharacter = (code: number): boolean => code < 128 && NAME_CHARACTERS[code] === 1

/** Where the letters, digits, `_` and `-` that lead up to `end` begin, but not before `limit`. */
export const nameStart = (text: string, end: number, limit: number): number => {
  let start = end
  while (start > limit && start > 0 && isNameCharacter(text.charCodeAt(start - 1))) start--
  return start
}

/** Where a name of at least `length` characters next begins, or -1. */
export const nextLongName = (text: string, from: number, length: number): number => {
  for (let start = from; start + length <= text.length; ) {
    const found = nameStart(text, start + length, start)
    if (found === start) return start
    start = found
  }
  return -1
}

/** The last three characters, five bits each, which also drops their case. */
const roll = (hash: number, code: number): number => ((hash << 5) | (code & 31)) & 0x7fff

/**
 * Makes a search for where one of the keywords may next begin, or -1. It goes by the first three
 * letters of a Latin keyword and the first character of any other, so the caller must confirm a hit.
 */
export const keywordSearch = (keywords: ReadonlyArray<string>): ((text: string, from: number) => number) => {
  const openings = new Uint8Array(0x8000)
  const firstCharacters = new Uint8Array(0x10000)
  for (const keyword of keywords) {
    if (keyword.charCodeAt(0) > 127) firstCharacters[keyword.charCodeAt(0)] = 1
    else openings[[0, 1, 2].map((index) => keyword.charCodeAt(index)).reduce(roll, 0)] = 1
  }
  return (text, from) => {
    let hash = 0
    for (let index = from; index < text.length; index++) {
      const code = text.charCodeAt(index)
      if (code > 127 && firstCharacters[code] === 1) return index
      hash = roll(hash, code)
      if (openings[hash] === 1) return index - 2
    }
    return -1
  }
}
