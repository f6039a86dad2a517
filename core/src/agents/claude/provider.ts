import * as Effect from "effect/Effect"
import { type Outcome, SystemFailure } from "../../errors.ts"
import type { Finished } from "../../process-group.ts"
import { runClient } from "../../summariser/client.ts"
import type { Provider } from "../../summariser/provider.ts"
import { listOf, parseFields, stringOf } from "../loose.ts"

/** No hooks, plugins, CLAUDE.md, tools, MCP servers or transcript. `--bare` would also drop the sign-in. */
const ISOLATION = [
  "--safe-mode",
  "--tools",
  "",
  "--no-session-persistence",
  "--strict-mcp-config",
  "--disable-slash-commands",
]

const RESTRAINTS = {
  // Otherwise an `@path` in the prompt sends that file, unredacted, even with no tools.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  // Each attempt is a request that the daily cap does not see.
  MAX_STRUCTURED_OUTPUT_RETRIES: "2",
}

const answerOf = ({ code, stdout, stderr }: Finished): Outcome<string> => {
  const { is_error: isError, structured_output: answer, result, errors } = parseFields(stdout)
  if (code === 0 && !isError)
    return Effect.succeed(answer ? JSON.stringify(answer) : (stringOf(result) ?? ""))
  const cause = stringOf(result) ?? stringOf(listOf(errors)[0]) ?? (stderr.trim() || `exit code ${code}`)
  const fix = cause.includes("unknown option") ? ". Update Claude Code." : ""
  return new SystemFailure({ message: `claude -p: ${cause}${fix}` })
}

export const claudeProvider = (program: string, model: string = "haiku"): Provider => ({
  model,
  destination: "Claude Code (`claude -p`)",
  trustedWith: ["claude"],
  dialect: "plain",
  call: (request) =>
    runClient(
      [
        program,
        "-p",
        `--model=${model}`,
        ...ISOLATION,
        `--system-prompt=${request.system}`,
        "--output-format=json",
        `--json-schema=${JSON.stringify(request.jsonSchema)}`,
      ],
      // A prompt that opens with a slash would be taken for a command.
      { ...request, prompt: `Input:\n${request.prompt}` },
      RESTRAINTS,
    ).pipe(Effect.flatMap(answerOf)),
})
