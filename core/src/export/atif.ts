import type { AgentName } from "../agents/agent.ts"
import type { Tokens } from "../agents/events.ts"
import type { Call, SessionExport, Step, Trajectory } from "./trajectory.ts"

/** 1.8 added only audio, and more validators know this one. */
const SCHEMA_VERSION = "ATIF-v1.7"

const CLIENTS: Readonly<Record<AgentName, string>> = {
  claude: "claude-code",
  codex: "codex",
  gemini: "gemini-cli",
}

const promptTokens = ({ input, cacheRead, cacheWrite }: Tokens): number => input + cacheRead + cacheWrite

const unlessEmpty = <A extends object>(value: A): A | undefined =>
  Object.values(value).some((item) => item !== undefined) ? value : undefined

const resultsOf = ({ id, results, children }: Call): Array<object> => {
  const references = unlessEmpty(children.map((child) => ({ trajectory_id: child })))
  if (results.length === 0 && references) return [{ source_call_id: id, subagent_trajectory_ref: references }]
  return results.map(({ text, isError, exitCode }, index) => ({
    source_call_id: id,
    content: text,
    subagent_trajectory_ref: index === 0 ? references : undefined,
    extra: unlessEmpty({ is_error: isError || undefined, exit_code: exitCode }),
  }))
}

const contentOf = ({ kind, text, reasoning, calls, usage }: Step): object => {
  if (kind === "prompt") return { source: "user", message: text }
  if (kind === "compaction")
    return { source: "system", message: "Context compacted", observation: { results: [{ content: text }] } }
  return {
    source: "agent",
    model_name: usage?.model || undefined,
    message: text,
    reasoning_content: reasoning || undefined,
    tool_calls: unlessEmpty(
      calls.map(({ id, tool, input }) => ({ tool_call_id: id, function_name: tool, arguments: input })),
    ),
    observation: unlessEmpty({ results: unlessEmpty(calls.flatMap(resultsOf)) }),
    metrics: usage && {
      prompt_tokens: promptTokens(usage.tokens),
      completion_tokens: usage.tokens.output,
      cached_tokens: usage.tokens.cacheRead,
      extra: { cache_creation_input_tokens: usage.tokens.cacheWrite },
    },
  }
}

const stepOf = (step: Step, n: number): object => ({
  step_id: n,
  timestamp: new Date(step.at).toISOString(),
  ...contentOf(step),
  is_copied_context: step.isCopied || undefined,
  extra: unlessEmpty({
    turn: step.turn,
    snapshot: step.snapshot,
    context_management: step.kind === "compaction" ? { type: "compaction", boundary: "replace" } : undefined,
    abridged: step.isAbridged || undefined,
  }),
})

function* trajectoryLines(session: SessionExport, trajectory: Trajectory, lead: string): Generator<string> {
  const { id, model, tokens, children } = trajectory
  const { agent, version = "unknown", title, folder, branch, isAbridged, notes, usd, root } = session
  const isRoot = trajectory === root
  const head = {
    schema_version: SCHEMA_VERSION,
    session_id: root.id,
    trajectory_id: id,
    agent: { name: CLIENTS[agent], version, model_name: model },
    ...(isRoot && {
      notes: notes.join(" ") || undefined,
      extra: { title: title || undefined, folder, branch, abridged: isAbridged },
    }),
  }
  yield `${lead}${JSON.stringify(head).slice(0, -1)},"steps":[\n`
  let steps = 0
  for (const step of trajectory.steps())
    yield `${steps > 0 ? "," : ""}${JSON.stringify(stepOf(step, ++steps))}\n`
  // ATIF wants at least one step.
  if (steps === 0)
    yield `${JSON.stringify({ step_id: ++steps, source: "system", message: "No steps were recorded" })}\n`
  if (children.length > 0) yield '],"subagent_trajectories":[\n'
  for (const [index, child] of children.entries())
    yield* trajectoryLines(session, child, index > 0 ? "," : "")
  const totals = {
    total_prompt_tokens: promptTokens(tokens),
    total_completion_tokens: tokens.output,
    total_cached_tokens: tokens.cacheRead,
    total_cost_usd: isRoot ? usd : undefined,
    total_steps: steps,
    extra: { total_cache_creation_input_tokens: tokens.cacheWrite },
  }
  yield `],"final_metrics":${JSON.stringify(totals)}}\n`
}

/** One JSON document, a step to a line. */
export const atifOf = (session: SessionExport): Iterable<string> => trajectoryLines(session, session.root, "")
