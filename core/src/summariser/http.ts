import * as Effect from "effect/Effect"
import { AGENT_NAMES, type AgentName } from "../agents/agent.ts"
import { fieldsOf, parseFields, stringOf } from "../agents/loose.ts"
import type { Settings } from "../config/settings.ts"
import { Refused, SystemFailure } from "../errors.ts"
import { readAtMost } from "../streams.ts"
import { count } from "../text.ts"
import { messageOf } from "../thrown.ts"
import type { Api, Post } from "./apis/api.ts"
import { isCloudModel } from "./apis/ollama.ts"
import { MAX_REPLY_BYTES, type Provider } from "./provider.ts"

const AGENTS_BY_VENDOR_HOST: ReadonlyMap<string, AgentName> = new Map([
  ["api.anthropic.com", "claude"],
  ["api.openai.com", "codex"],
  ["generativelanguage.googleapis.com", "gemini"],
])

const isLoopback = ({ hostname }: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname)

const keyFor = (api: Api, url: URL, apiKeyEnv: string): string | undefined => {
  const variable = apiKeyEnv || (url.origin === new URL(api.baseUrl).origin ? api.keyVariable : undefined)
  if (variable === undefined) return undefined
  const key = process.env[variable]?.trim()
  if (!key) throw new Refused({ message: `${variable} is not set, and ${url.host} needs a key.` })
  if (/[^!-~]/.test(key)) throw new Refused({ message: `${variable} holds characters that no key has.` })
  if (url.protocol === "https:" || isLoopback(url)) return key
  throw new Refused({
    message: `A key is not sent to ${url.host} unencrypted. Use https in summariser.baseUrl.`,
  })
}

const poster =
  (base: URL, headers: Record<string, string>, signal: AbortSignal): Post =>
  async (path, body) => {
    const url = new URL(base)
    url.pathname = base.pathname.replace(/\/+$/, "") + path
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body: JSON.stringify(body),
      redirect: "manual",
      // Bun sends even loopback through HTTP_PROXY, which would take the prompt off this machine.
      ...(isLoopback(base) && { proxy: false }),
      signal,
    })
    const { status, ok } = response
    if (status >= 300 && status < 400) throw new Error(`HTTP ${status}: redirects are not followed`)
    const text = response.body ? await readAtMost(response.body, MAX_REPLY_BYTES) : ""
    const reply = parseFields(text)
    if (ok && !reply.error) return reply
    throw new Error(
      `HTTP ${status}: ${stringOf(fieldsOf(reply.error).message) ?? stringOf(reply.error) ?? text}`,
    )
  }

/** Throws `Refused` when the settings or the environment lack something. */
export const httpProvider = (api: Api, settings: Settings["summariser"]): Provider => {
  const model = settings.model || api.model
  if (!model) throw new Refused({ message: `${settings.provider} needs a model. Set summariser.model.` })
  const url = new URL(settings.baseUrl || api.baseUrl)
  const key = keyFor(api, url, settings.apiKeyEnv)
  const isForwarded = isLoopback(url) && isCloudModel(model)
  const failure = (cause: string): SystemFailure =>
    new SystemFailure({ message: `${url.host}: ${key ? cause.replaceAll(key, "[key]") : cause}` })
  return {
    model,
    destination: isForwarded ? "Ollama's cloud" : url.host,
    trustedWith: AGENT_NAMES.filter((agent) =>
      isLoopback(url) ? !isForwarded : AGENTS_BY_VENDOR_HOST.get(url.hostname) === agent,
    ),
    dialect: api.dialect,
    call: (request) =>
      Effect.tryPromise({
        try: (signal) => api.complete(poster(url, api.headers(key), signal), model, request),
        catch: (error) => failure(messageOf(error)),
      }).pipe(
        Effect.timeoutOrElse({
          duration: request.timeoutSeconds * 1000,
          orElse: () => failure(`no answer after ${count(request.timeoutSeconds, "second")}`),
        }),
      ),
  }
}
