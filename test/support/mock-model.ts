import { anthropic } from "./vendors/anthropic.ts"
import type { ToolCall, Vendor } from "./vendors/vendor.ts"

/** One turn of a scripted model: shell commands or tool calls to make in order, then what to say. */
export interface Script {
  /** Text that marks the prompt this answers. The latest one in the conversation wins. */
  prompt: string
  commands?: (string | ToolCall)[]
  reply: string
}

/** The next step of whichever script's prompt came last, counting the tool results since. */
const nextStep = (scripts: Script[], conversation: string, resultMarker: string) => {
  const position = (script: Script) => conversation.lastIndexOf(script.prompt)
  const script = scripts
    .filter((candidate) => position(candidate) >= 0)
    .sort((a, b) => position(b) - position(a))[0]
  if (script === undefined) return { text: "OK" }
  const command = script.commands?.[conversation.slice(position(script)).split(resultMarker).length - 1]
  if (typeof command === "object") return { tool: command }
  return command ? { command } : { text: script.reply }
}

/** Answers the summariser, given its request as JSON: an object as structured output, a string as prose. */
export type Answerer = (question: string) => object | string | Promise<object | string>

/** A model on loopback. `conversations` holds what each request showed it, and `questions` the summariser's. */
export const mockModel = (scripts: Script[], vendor: Vendor = anthropic, answerer: Answerer = () => "OK") => {
  const questions: string[] = []
  const conversations: string[] = []
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    routes: {
      [vendor.route]: async (request) => {
        const body = await request.json()
        if (vendor.isQuestion?.(body)) {
          questions.push(JSON.stringify(body))
          const answer = await answerer(JSON.stringify(body))
          return vendor.answer(body, typeof answer === "string" ? { text: answer } : { structured: answer })
        }
        const conversation = JSON.stringify(body[vendor.field])
        conversations.push(conversation)
        return vendor.answer(body, nextStep(scripts, conversation, vendor.resultMarker))
      },
    },
    fetch: () => new Response(null, { status: 404 }),
  })
  const url = server.url.origin
  return {
    conversations,
    questions,
    url,
    env: {
      ...vendor.env(url),
      // Any other request ends here as well, and is refused.
      HTTP_PROXY: url,
      HTTPS_PROXY: url,
      NO_PROXY: "127.0.0.1",
      METADATA_SERVER_DETECTION: "none",
      AWS_EC2_METADATA_DISABLED: "true",
    },
    [Symbol.dispose]: () => void server.stop(true),
  }
}
