/** In tenths of a token, so that the parts of a text add up exactly. */
const tenthsOf = (character: string): number => {
  if (character === " " || (character >= "a" && character <= "z")) return 3
  // It may gain a backslash on its way to the agent.
  if (character === "@") return 20
  return 10 * Math.max(1, Buffer.byteLength(character) - 1)
}

/** Each vendor has its own tokeniser, so this errs high: most of all for digits, symbols and other scripts. */
export const estimateTokens = (text: string): number => {
  let tenths = 0
  for (const character of text) tenths += tenthsOf(character)
  return Math.ceil(tenths / 10)
}
