/** A call to one of Claude Code's own tools, such as Write or Edit. */
export interface ToolCall {
  name: string
  input: object
}

export interface Step {
  command?: string
  tool?: ToolCall
  text?: string
  /** The answer to a request for structured output. */
  structured?: unknown
}

/** One vendor's wire format. */
export interface Vendor {
  route: string
  /** The part of a request that holds the conversation, and the text that marks each tool result in it. */
  field: string
  resultMarker: string
  /** Whether a request asks for structured output, as the summariser's do. */
  isQuestion?(body): boolean
  answer(body, step: Step): Response
  /** What points its client at the mock, and keeps it from going anywhere else. */
  env(url: string): Record<string, string>
}

let serial = 0
export const freshId = (prefix: string) => `${prefix}_${++serial}`

export const eventStream = (events: { type: string }[]) =>
  new Response(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""), {
    headers: { "content-type": "text/event-stream" },
  })
