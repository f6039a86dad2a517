import { eventStream, freshId, type Vendor } from "./vendor.ts"

const withArguments = (more: object): Vendor => ({
  route: "/v1/responses",
  field: "input",
  resultMarker: '"function_call_output"',
  answer: (_, { command, text }) => {
    const id = freshId("resp")
    const item = command
      ? {
          type: "function_call",
          call_id: freshId("call"),
          name: "exec_command",
          arguments: JSON.stringify({ cmd: command, login: false, ...more }),
        }
      : { type: "message", id: freshId("msg"), role: "assistant", content: [{ type: "output_text", text }] }
    return eventStream([
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      {
        type: "response.completed",
        response: { id, usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 } },
      },
    ])
  },
  // Codex takes the address from its config.toml.
  env: () => ({ MOCK_API_KEY: "mock" }),
})

export const openai = withArguments({})

/** Each command asks to leave Codex's sandbox, which needs the person's permission. */
export const openaiAskingLeave = withArguments({
  sandbox_permissions: "require_escalated",
  justification: "May I?",
})
