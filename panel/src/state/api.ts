import type { AnswerOf, Envelope, Push, RequestName, RequestOf } from "@ledge/core/contract.ts"

const RECONNECT_MILLISECONDS = 700

/** Moves the token out of the address, so that it is not copied or bookmarked along with it. */
export const takeToken = (): void => {
  const given = new URLSearchParams(location.hash.slice(1))
  const token = given.get("token")
  if (token === null) return
  localStorage.setItem("token", token)
  history.replaceState(null, "", `#${given.get("route") ?? "/current"}`)
}

const token = (): string => localStorage.getItem("token") ?? "none"

const post = (name: RequestName, request: unknown): Promise<Response> =>
  fetch(`/api/${name}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token()}` },
    body: JSON.stringify(request),
  })

export const call = async <Name extends RequestName>(
  name: Name,
  request: RequestOf<Name>,
): Promise<AnswerOf<Name>> => {
  const response = await post(name, request).catch(() => {
    throw new Error("Ledge is not answering. Try again when it is back.")
  })
  const body: Envelope<AnswerOf<Name>> = await response.json()
  if ("error" in body) throw new Error(body.error)
  return body.value
}

export type Connection = "connecting" | "live" | "lost" | "refused"

/** Receives each new state of the desk, and keeps trying for as long as the server is away. */
export const subscribe = (onPush: (push: Push) => void, onConnection: (state: Connection) => void): void => {
  const socket = new WebSocket(`ws://${location.host}/api/changes`, token())
  socket.onmessage = ({ data }) => {
    onPush(JSON.parse(data))
    onConnection("live")
  }
  socket.onclose = async () => {
    // A socket never says why it failed. Plain requests do, and browsers do not slow them down after failures.
    for (;;) {
      const status = await post("settings", {}).then(
        (response) => response.status,
        () => undefined,
      )
      onConnection(status === 401 ? "refused" : "lost")
      await new Promise((resolve) => setTimeout(resolve, RECONNECT_MILLISECONDS))
      if (status !== undefined && status !== 401) return subscribe(onPush, onConnection)
    }
  }
}
