import type { Tokens } from "./events.ts"

export type TokenSum = { -readonly [Name in keyof Tokens]: number }

export const noTokens = (): TokenSum => ({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0 })

export const addTokens = (sum: TokenSum, more: Tokens): void => {
  sum.input += more.input
  sum.output += more.output
  sum.cacheRead += more.cacheRead
  sum.cacheWrite += more.cacheWrite
}

export const totalOf = ({ input, output, cacheRead, cacheWrite }: Tokens): number =>
  input + output + cacheRead + cacheWrite
