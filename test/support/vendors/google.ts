import type { Vendor } from "./vendor.ts"

export const google: Vendor = {
  route: "/v1beta/models/*",
  field: "contents",
  resultMarker: '"functionResponse"',
  answer: (_, { command, text }) => {
    const part = command ? { functionCall: { name: "run_shell_command", args: { command } } } : { text }
    const chunk = {
      candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
    }
    return new Response(`data: ${JSON.stringify(chunk)}\n\n`, {
      headers: { "content-type": "text/event-stream" },
    })
  },
  env: (url) => ({
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_API_KEY: "mock",
    GEMINI_CLI_TRUST_WORKSPACE: "true",
    GEMINI_CLI_NO_RELAUNCH: "true",
  }),
}
