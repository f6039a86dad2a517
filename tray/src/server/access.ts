import { timingSafeEqual } from "node:crypto"
import { formatJson, readJson, replaceFile } from "@ledge/core/files.ts"
import * as Schema from "effect/Schema"

/** Kept between runs, so that a page that is already open can reconnect after a restart. */
const Access = Schema.Struct({
  token: Schema.String.check(Schema.isMinLength(32)),
  port: Schema.optional(Schema.Int),
})

export type Access = typeof Access.Type

export const saveAccess = (file: string, access: Access): void => replaceFile(file, formatJson(access))

export const loadAccess = (file: string): Access => {
  const stored = readJson(file)
  if (Schema.is(Access)(stored)) return stored
  const access = { token: crypto.getRandomValues(new Uint8Array(32)).toHex() }
  saveAccess(file, access)
  return access
}

export const originOf = (port: number): string => `http://127.0.0.1:${port}`

/** A foreign Host means DNS rebinding, and a foreign Origin means another site's script. */
export const isFromOwnPage = ({ headers }: Request, port: number): boolean => {
  const [host, origin] = [headers.get("host"), headers.get("origin")]
  return (
    (host === `127.0.0.1:${port}` || host === `localhost:${port}`) &&
    (origin === null || origin === `http://${host}`)
  )
}

/** A browser can send no headers of its own with a WebSocket, so there the token travels as the protocol. */
export const hasToken = ({ headers }: Request, token: string): boolean => {
  const given = Buffer.from(
    headers.get("authorization")?.replace("Bearer ", "") ?? headers.get("sec-websocket-protocol") ?? "",
  )
  const wanted = Buffer.from(token)
  return given.length === wanted.length && timingSafeEqual(given, wanted)
}

export const securityHeaders = (port: number): Record<string, string> => ({
  "content-security-policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    `connect-src 'self' ws://127.0.0.1:${port} ws://localhost:${port}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; "),
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cross-origin-resource-policy": "same-origin",
  "cache-control": "no-store",
})
