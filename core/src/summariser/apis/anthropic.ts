import { textOfParts } from "../../agents/loose.ts"
import { type Api, MAX_ANSWER_TOKENS } from "./api.ts"

export const anthropic: Api = {
  baseUrl: "https://api.anthropic.com",
  model: "claude-haiku-5-5",
  keyVariable: "ANTHROPIC_API_KEY",
  dialect: "anthropic",
  headers: (key) => ({ "anthropic-version": "2023-06-01", ...(key && { "x-api-key": key }) }),
  complete: async (post, model, { system, prompt, jsonSchema }) => {
    const { content, stop_reason: reason } = await post("/v1/messages", {
      model,
      max_tokens: MAX_ANSWER_TOKENS,
      system,
      messages: [{ role: "user", content: prompt }],
      output_config: { format: { type: "json_schema", schema: jsonSchema } },
    })
    if (reason !== "end_turn") throw new Error(`the model did not finish (${reason})`)
    return textOfParts(content)
  },
}
