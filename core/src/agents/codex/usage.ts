import { amountOf, type Fields, fieldsOf, stringOf } from "../loose.ts"
import { beginResponse, type CodexReading, responseKey } from "./state.ts"

const emitUsage = ({ state, emit }: CodexReading, usage: Fields, model: string): void => {
  const [input, output] = [amountOf(usage.input_tokens), amountOf(usage.output_tokens)]
  if (input + output === 0) return
  const [cacheRead, cacheWrite] = [
    amountOf(usage.cached_input_tokens),
    amountOf(usage.cache_write_input_tokens),
  ]
  if (state.spent > state.spentBefore) beginResponse(state)
  state.spent += input + output
  emit({
    kind: "usage",
    key: responseKey(state),
    at: state.at,
    subagent: state.facts.subagent,
    model,
    tokens: { input: Math.max(0, input - cacheRead - cacheWrite), output, cacheRead, cacheWrite },
  })
}

export const readUsageRecord = (record: Fields, reading: CodexReading): void => {
  reading.state.hasUsageRecords = true
  emitUsage(reading, fieldsOf(record.usage), stringOf(record.model) ?? reading.state.model)
}

/** The running total repeats, restarts on resume and is inherited by forks, so it only marks a new response. */
export const readTokenCount = (event: Fields, reading: CodexReading): void => {
  const { state } = reading
  if (state.hasUsageRecords || !event.info) return
  const info = fieldsOf(event.info)
  const { input_tokens, output_tokens } = fieldsOf(info.total_token_usage)
  const total = `${amountOf(input_tokens)} ${amountOf(output_tokens)}`
  if (total === state.total) return
  state.total = total
  if (!state.isTotalInherited) emitUsage(reading, fieldsOf(info.last_token_usage), state.model)
}
