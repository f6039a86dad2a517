import { writeSync } from "node:fs"
import { isatty } from "node:tty"
import { errorCode } from "@ledge/core/thrown.ts"

const STDIN = 0
const STDOUT = 1
const STDERR = 2

/** `process.stdout` is avoided where possible: setting it up takes a quarter of a command's run time. */
export const isTerminal: boolean = isatty(STDOUT)

export const canAsk = (): boolean => isTerminal && isatty(STDIN)

export const terminalWidth = (): number => (isTerminal && process.stdout.columns) || Infinity

const hasColour = isTerminal && !process.env.NO_COLOR && process.env.TERM !== "dumb"

/**
 * Styles travel behind a lone surrogate, which no decoded file or argument can hold. They become escape
 * codes only in `render`, after every control character in the text has been made harmless.
 */
const STYLE_MARK = "\udfff"

export type Style = (text: string) => string

const style =
  (on: number, off: number): Style =>
  (text) =>
    hasColour && text !== "" ? `${STYLE_MARK}${on}m${text}${STYLE_MARK}${off}m` : text

export const bold: Style = style(1, 22)
export const dim: Style = style(2, 22)
export const red: Style = style(31, 39)
export const green: Style = style(32, 39)
export const amber: Style = style(33, 39)
export const accent: Style = style(36, 39)

const render = (text: string): string => {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the purpose
  const harmless = text.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, "\ufffd")
  return hasColour ? harmless.replace(/\udfff(\d\d?)m/gu, "\x1b[$1m") : harmless
}

export const print = (text: string): void => console.log(render(text))

export const printJson = (value: unknown): void => console.log(JSON.stringify(value, null, 2))

/** Prints whole lines no faster than they are read. A reader that leaves early, as `head` does, is no failure. */
export const printPieces = async (pieces: Iterable<string>): Promise<void> => {
  // Each write's callback is told of the error too.
  process.stdout.on("error", () => {})
  for (const piece of pieces) {
    const error = await new Promise((resolve) =>
      process.stdout.write(isTerminal ? render(piece) : piece, resolve),
    )
    if (errorCode(error) === "EPIPE") return
    if (error) throw error
  }
}

export const printMessage = (text: string): void => void writeSync(STDERR, `${render(text)}\n`)

const QUIET_MILLISECONDS = 700
const REDRAW_MILLISECONDS = 80

/** A counter on the terminal's last line, shown once the work has proved slow and cleared when it ends. */
export const progressLine = (label: string): ((done: number, total: number) => void) => {
  let nextDraw = Date.now() + QUIET_MILLISECONDS
  let isShown = false
  return (done, total) => {
    if (done >= total && isShown) writeSync(STDERR, "\r\x1b[K")
    if (done >= total || Date.now() < nextDraw || !isatty(STDERR)) return
    nextDraw = Date.now() + REDRAW_MILLISECONDS
    isShown = true
    writeSync(STDERR, `\r\x1b[K${label} ${Math.floor((100 * done) / total)}%`)
  }
}
