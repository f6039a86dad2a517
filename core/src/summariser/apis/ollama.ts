import { fieldsOf, textOfParts } from "../../agents/loose.ts"
import { type Api, bearer, chatMessages, MAX_ANSWER_TOKENS } from "./api.ts"

const BYTES_PER_TOKEN = 3

/** A local Ollama passes these on to ollama.com, through any of its APIs. */
export const isCloudModel = (model: string): boolean => /[:-]cloud$/i.test(model)

/** Ollama drops what does not fit its context. Few sizes are used, since each change reloads the model. */
const contextFor = (messages: object): number =>
  2 ** Math.ceil(Math.log2(Buffer.byteLength(JSON.stringify(messages)) / BYTES_PER_TOKEN + MAX_ANSWER_TOKENS))

export const ollama: Api = {
  baseUrl: "http://127.0.0.1:11434",
  dialect: "plain",
  headers: bearer,
  complete: async (post, model, request) => {
    // A cloud model can be copied under any name.
    const host = request.mayBeForwarded ? undefined : (await post("/api/show", { model })).remote_host
    if (host) throw new Error(`${model} runs at ${host}, which needs privacy.allowRemotePromptTransfer`)
    const messages = chatMessages(request)
    const { message, done_reason: reason } = await post("/api/chat", {
      model,
      messages,
      stream: false,
      format: request.jsonSchema,
      options: { num_ctx: contextFor(messages), num_predict: MAX_ANSWER_TOKENS },
    })
    if (reason === "length") throw new Error("the answer was cut off (length)")
    return textOfParts(fieldsOf(message).content)
  },
}
