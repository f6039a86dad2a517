import type { AnswerOf } from "@ledge/core/contract.ts"
import { createRoot } from "solid-js"
import { connection, createLive } from "./desk.ts"

const installed = createRoot(() =>
  createLive("agents", () => (connection() === "live" ? {} : undefined), connection),
)

/** The agents on the server's PATH, asked for once each time that it connects. */
export const agents = (): AnswerOf<"agents"> => installed.value ?? []
