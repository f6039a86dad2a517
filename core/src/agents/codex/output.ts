import { fieldsOf, parseFields, stringOf, textOfParts } from "../loose.ts"

/** What a tool answered, without the wrapping that Codex gives a command's output. */
export interface ToolOutput {
  readonly text: string
  readonly exitCode?: number | undefined
  /** The id of a command that is still running. */
  readonly process?: string | undefined
}

const PREAMBLE = /^(?:Exit code|Chunk ID|Wall time): [\s\S]{0,300}?\nOutput:\n?/
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)/m
const STILL_RUNNING = /^Process running with session ID (\d+)/m

export const toolOutputOf = (output: unknown): ToolOutput => {
  const whole = stringOf(fieldsOf(output).text) ?? textOfParts(output)
  if (whole.startsWith('{"output":')) {
    const wrapped = parseFields(whole)
    const exitCode = fieldsOf(wrapped.metadata).exit_code
    if (typeof exitCode === "number") return { text: stringOf(wrapped.output) ?? "", exitCode }
  }
  const preamble = PREAMBLE.exec(whole)?.[0]
  if (preamble === undefined) return { text: whole }
  const exitCode = EXIT_CODE.exec(preamble)?.[1]
  return {
    text: whole.slice(preamble.length),
    exitCode: exitCode === undefined ? undefined : Number(exitCode),
    process: STILL_RUNNING.exec(preamble)?.[1],
  }
}
