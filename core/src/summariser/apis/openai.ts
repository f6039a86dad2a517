import { fieldsOf, listOf, stringOf, textOfParts } from "../../agents/loose.ts"
import { type Api, bearer, chatMessages } from "./api.ts"

/** Chat Completions. No token limit is sent, because compatible servers disagree on the field's name. */
export const openai: Api = {
  baseUrl: "https://api.openai.com/v1",
  keyVariable: "OPENAI_API_KEY",
  dialect: "openai",
  headers: bearer,
  complete: async (post, model, request) => {
    const { choices } = await post("/chat/completions", {
      model,
      messages: chatMessages(request),
      response_format: {
        type: "json_schema",
        json_schema: { name: "answer", strict: true, schema: request.jsonSchema },
      },
    })
    const { message, finish_reason: reason } = fieldsOf(listOf(choices)[0])
    const { content, refusal } = fieldsOf(message)
    if (stringOf(refusal)) throw new Error(`the model refused: ${refusal}`)
    if (reason === "length" || reason === "content_filter")
      throw new Error(`the answer was cut off (${reason})`)
    return textOfParts(content)
  },
}
