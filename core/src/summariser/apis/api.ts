import type { Fields } from "../../agents/loose.ts"
import type { Dialect, ModelRequest } from "../provider.ts"

export const MAX_ANSWER_TOKENS = 8192

export type Post = (path: string, body: object) => Promise<Fields>

/** One HTTP API's wire format. */
export interface Api {
  readonly baseUrl: string
  readonly model?: string
  /** The key that its own address needs. No other address is sent it unasked. */
  readonly keyVariable?: string
  readonly dialect: Dialect
  readonly headers: (key: string | undefined) => Record<string, string>
  /** Gives the model's text, or throws the reason why there is none. */
  readonly complete: (post: Post, model: string, request: ModelRequest) => Promise<string>
}

export const bearer = (key: string | undefined): Record<string, string> =>
  key ? { authorization: `Bearer ${key}` } : {}

/** A server may enforce the schema without showing it to the model, or ignore it. */
export const chatMessages = ({ system, prompt, jsonSchema }: ModelRequest): Array<object> => [
  { role: "system", content: `${system}\n\nAnswer in JSON of this schema: ${JSON.stringify(jsonSchema)}` },
  { role: "user", content: prompt },
]
