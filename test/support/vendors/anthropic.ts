import { eventStream, freshId, type Step, type Vendor } from "./vendor.ts"

const reply = (model: string, step: Step) => {
  const tool = step.structured
    ? { name: "StructuredOutput", input: step.structured }
    : (step.tool ?? (step.command && { name: "Bash", input: { command: step.command } }))
  const [block, delta] = tool
    ? [
        { type: "tool_use", id: freshId("toolu"), name: tool.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(tool.input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: step.text },
      ]
  const usage = { input_tokens: 100, output_tokens: 1 }
  return eventStream([
    {
      type: "message_start",
      message: { id: freshId("msg"), type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    {
      type: "message_delta",
      delta: { stop_reason: tool ? "tool_use" : "end_turn" },
      usage: { output_tokens: 10 },
    },
    { type: "message_stop" },
  ])
}

export const anthropic: Vendor = {
  route: "/v1/messages",
  field: "messages",
  resultMarker: '"tool_result"',
  isQuestion: (body) => body.tools?.some(({ name }) => name === "StructuredOutput"),
  answer: (body, step) => {
    const isCompaction = JSON.stringify(body.messages.slice(-2)).includes("<summary>")
    return reply(body.model, isCompaction ? { text: "<summary>Work was done.</summary>" } : step)
  },
  env: (url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "mock",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
  }),
}
