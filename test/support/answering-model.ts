import type { Sandbox } from "./sandbox.ts"

/** An OpenAI-compatible endpoint on loopback, set as the sandbox's summariser. */
export const answeringModel = (box: Sandbox, answer: (prompt: string) => unknown, settings = {}) => {
  const prompts: string[] = []
  const model = { prompts, answer, mostAtOnce: 0, [Symbol.dispose]: () => void server.stop(true) }
  let atOnce = 0
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: async (request) => {
      const prompt = (await request.json()).messages.at(-1).content
      prompts.push(prompt)
      model.mostAtOnce = Math.max(model.mostAtOnce, ++atOnce)
      const given = await model.answer(prompt)
      atOnce--
      const content = typeof given === "string" ? given : JSON.stringify(given)
      return Response.json({ choices: [{ message: { content }, finish_reason: "stop" }] })
    },
  })
  const summariser = { provider: "openai", baseUrl: `${server.url.origin}/v1`, model: "mock", ...settings }
  box.write(".ledge/config.json", JSON.stringify({ summariser }))
  return model
}
