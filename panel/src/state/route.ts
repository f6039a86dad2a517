import { createSignal } from "solid-js"
import { takeToken } from "./api.ts"
import { showToast } from "./toast.ts"

/** `#/<view>/<open item>`. The tray adds `?message=` for what its menu cannot show. */
export interface Route {
  readonly view: string
  readonly item: string | undefined
}

const read = (): Route => {
  takeToken()
  const [path = "", query] = location.hash.split("?")
  const extras = new URLSearchParams(query)
  const message = extras.get("message")
  if (message) {
    showToast({ message, toCopy: extras.get("command") || undefined, isWarning: true })
    history.replaceState(null, "", path)
  }
  const [, view, item] = path.split("/")
  return { view: view || "current", item: item ? decodeURIComponent(item) : undefined }
}

const [current, setCurrent] = createSignal(read())
addEventListener("hashchange", () => setCurrent(read()))

export const route: () => Route = current

export const hrefOf = (view: string, item?: string): string =>
  `#/${view}${item ? `/${encodeURIComponent(item)}` : ""}`

export const go = (view: string, item?: string): void => {
  location.hash = hrefOf(view, item)
  setCurrent(read())
}
