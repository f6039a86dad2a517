/** One turn of a scripted model: shell commands to run in order, then what to say. */
export interface Script {
  /** Text that marks the prompt this answers. The latest one in the conversation wins. */
  prompt: string
  commands?: string[]
  reply: string
}

let serial = 0
const freshId = (prefix: string) => `${prefix}_${++serial}`

const eventStream = (events: { type: string }[]) =>
  new Response(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""), {
    headers: { "content-type": "text/event-stream" },
  })

const anthropicReply = (model: string, step: { command?: string; text?: string }) => {
  const [block, delta] = step.command
    ? [
        { type: "tool_use", id: freshId("toolu"), name: "Bash", input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify({ command: step.command }) },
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
      delta: { stop_reason: step.command ? "tool_use" : "end_turn" },
      usage: { output_tokens: 10 },
    },
    { type: "message_stop" },
  ])
}

/** The next step of whichever script's prompt came last, counting the tool results since. */
const nextStep = (scripts: Script[], conversation: string, resultMarker: string) => {
  const position = (script: Script) => conversation.lastIndexOf(script.prompt)
  const script = scripts
    .filter((candidate) => position(candidate) >= 0)
    .sort((a, b) => position(b) - position(a))[0]
  if (script === undefined) return { text: "OK" }
  const command = script.commands?.[conversation.slice(position(script)).split(resultMarker).length - 1]
  return command ? { command } : { text: script.reply }
}

/** A model on loopback. `conversations` holds what each request showed it. */
export const mockModel = (scripts: Script[]) => {
  const conversations: string[] = []
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    routes: {
      "/v1/messages": async (request) => {
        const body = await request.json()
        const conversation = JSON.stringify(body.messages)
        conversations.push(conversation)
        const isCompaction = JSON.stringify(body.messages.slice(-2)).includes("<summary>")
        const step = isCompaction
          ? { text: "<summary>Work was done.</summary>" }
          : nextStep(scripts, conversation, '"tool_result"')
        return anthropicReply(body.model, step)
      },
    },
    fetch: () => new Response(null, { status: 404 }),
  })
  const url = server.url.origin
  return {
    conversations,
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "mock",
      // Any other request ends here as well, and is refused.
      HTTP_PROXY: url,
      HTTPS_PROXY: url,
      NO_PROXY: "127.0.0.1",
      METADATA_SERVER_DETECTION: "none",
      AWS_EC2_METADATA_DISABLED: "true",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
    },
    [Symbol.dispose]: () => void server.stop(true),
  }
}
