import * as Schema from "effect/Schema"

const { Array: List, Finite, Literals, Natural, optionalKey, Struct, Union, Unknown } = Schema
const Text = Schema.String
const Fields = Schema.Record(Text, Unknown)
/** Harbor's models take null for a field that is left out. */
const maybe = <S extends Schema.Top>(schema: S) => optionalKey(Schema.NullOr(schema))
const extra = maybe(Fields)

const Source = { media_type: Text, path: Text }
const Content = Union([
  Text,
  List(
    Union([
      Struct({ type: Literals(["text"]), text: Text }),
      Struct({ type: Literals(["image"]), source: Struct(Source) }),
      Struct({ type: Literals(["audio"]), source: Struct({ ...Source, duration_sec: maybe(Finite) }) }),
    ]),
  ),
])

const Reference = Struct({
  trajectory_id: maybe(Text),
  trajectory_path: maybe(Text),
  session_id: maybe(Text),
  extra,
})

const Result = Struct({
  source_call_id: maybe(Text),
  content: maybe(Content),
  subagent_trajectory_ref: maybe(List(Reference)),
  extra,
})

const Step = Struct({
  step_id: Natural,
  source: Literals(["system", "user", "agent"]),
  message: Content,
  timestamp: maybe(Text),
  model_name: maybe(Text),
  reasoning_effort: maybe(Union([Text, Finite])),
  reasoning_content: maybe(Text),
  tool_calls: maybe(List(Struct({ tool_call_id: Text, function_name: Text, arguments: Fields, extra }))),
  observation: maybe(Struct({ results: List(Result) })),
  metrics: maybe(
    Struct({
      prompt_tokens: maybe(Natural),
      completion_tokens: maybe(Natural),
      cached_tokens: maybe(Natural),
      cost_usd: maybe(Finite),
      prompt_token_ids: maybe(List(Natural)),
      completion_token_ids: maybe(List(Natural)),
      logprobs: maybe(List(Finite)),
      extra,
    }),
  ),
  is_copied_context: maybe(Schema.Boolean),
  llm_call_count: maybe(Natural),
  extra,
})

const Root = Struct({
  schema_version: Text.check(Schema.isPattern(/^ATIF-v1\.[0-8]$/)),
  session_id: maybe(Text),
  trajectory_id: maybe(Text),
  agent: Struct({
    name: Text,
    version: Text,
    model_name: maybe(Text),
    tool_definitions: maybe(List(Fields)),
    extra,
  }),
  steps: Schema.NonEmptyArray(Step),
  notes: maybe(Text),
  final_metrics: maybe(
    Struct({
      total_prompt_tokens: maybe(Natural),
      total_completion_tokens: maybe(Natural),
      total_cached_tokens: maybe(Natural),
      total_cost_usd: maybe(Finite),
      total_steps: maybe(Natural),
      extra,
    }),
  ),
  continued_trajectory_ref: maybe(Text),
  subagent_trajectories: maybe(List(Unknown)),
  extra,
})

export type AtifStep = typeof Step.Type
export type Atif = typeof Root.Type & { children: Atif[] }

const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?$/
const AGENT_ONLY = ["model_name", "reasoning_effort", "reasoning_content", "tool_calls", "metrics"] as const

const demand = (holds: unknown, rule: string) => {
  if (!holds) throw new Error(`Not ATIF: ${rule}`)
}

const isUnique = (values: unknown[]) => new Set(values).size === values.length

const checkStep = (step: AtifStep, index: number, embedded: unknown[]) => {
  const { timestamp, source, metrics, reasoning_content } = step
  demand(step.step_id === index + 1, "step ids count from 1")
  demand(
    timestamp == null || (ISO_TIME.test(timestamp) && !Number.isNaN(Date.parse(timestamp))),
    "times are ISO 8601",
  )
  demand(
    source === "agent" || AGENT_ONLY.every((name) => step[name] == null),
    "that field is for agent steps",
  )
  demand(step.llm_call_count !== 0 || (metrics ?? reasoning_content) == null, "no model was called")
  const calls = step.tool_calls?.map((call) => call.tool_call_id) ?? []
  demand(isUnique(calls), "call ids are unique in a step")
  for (const { source_call_id, subagent_trajectory_ref } of step.observation?.results ?? []) {
    demand(source_call_id == null || calls.includes(source_call_id), "a result names a call of its step")
    for (const { trajectory_id, trajectory_path } of subagent_trajectory_ref ?? [])
      demand(trajectory_path || embedded.includes(trajectory_id), "a reference leads to a trajectory")
  }
}

export const everyTrajectory = (root: Atif): Atif[] => [root, ...root.children.flatMap(everyTrajectory)]

/** Throws unless this keeps every rule of ATIF 1.0 to 1.8. Unknown keys are errors outside `extra`. */
export const parseAtif = (value: unknown): Atif => {
  const root = Schema.decodeUnknownSync(Root)(value, { onExcessProperty: "error" })
  demand(root.schema_version > "ATIF-v1.6" || root.session_id != null, "a session id is required up to 1.6")
  const parsed = { ...root, children: root.subagent_trajectories?.map(parseAtif) ?? [] }
  const embedded = parsed.children.map((child) => child.trajectory_id)
  const ids = everyTrajectory(parsed).map((trajectory) => trajectory.trajectory_id)
  demand(embedded.every(Boolean) && isUnique(ids), "each sub-agent has its own id")
  for (const [index, step] of root.steps.entries()) checkStep(step, index, embedded)
  return parsed
}

const asLedgeCounts = (prompt: number, output: number, cacheRead: number, cacheWrite: number) => ({
  input: prompt - cacheRead - cacheWrite,
  output,
  cacheRead,
  cacheWrite,
})

/** What the trajectory says it used, and what its steps and its sub-agents' add up to. */
export const tokensOf = (root: Atif) => {
  const metrics = everyTrajectory(root).flatMap(({ steps }) => steps.flatMap((step) => step.metrics ?? []))
  const sum = (pick: (one: (typeof metrics)[number]) => unknown) =>
    metrics.reduce((total, one) => total + Number(pick(one)), 0)
  const final = root.final_metrics
  return {
    stated: asLedgeCounts(
      Number(final?.total_prompt_tokens),
      Number(final?.total_completion_tokens),
      Number(final?.total_cached_tokens),
      Number(final?.extra?.total_cache_creation_input_tokens),
    ),
    summed: asLedgeCounts(
      sum((one) => one.prompt_tokens),
      sum((one) => one.completion_tokens),
      sum((one) => one.cached_tokens),
      sum((one) => one.extra?.cache_creation_input_tokens),
    ),
  }
}
