import { chromium } from "playwright-core"
import type { Sandbox } from "./sandbox.ts"

export const NARROW = { width: 420, height: 640 }
export const WIDE = { width: 1240, height: 780 }

export const launchBrowser = () =>
  chromium.launch({
    executablePath: Bun.which("chromium") ?? undefined,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--no-first-run",
      "--disable-gpu",
      "--disable-quic",
    ],
  })

/** `ledge panel`, once it has printed its address. */
export const startPanel = async (box: Sandbox, ...flags: string[]) => {
  const child = box.spawn(["ledge", "panel", "--no-open", ...flags])
  const { value } = await child.stdout.getReader().read()
  if (value === undefined) throw new Error(await child.stderr.text())
  const url = new URL(Buffer.from(value).toString().trim())
  const stop = async () => {
    child.kill()
    await child.exited
  }
  return { url, token: url.hash.replace("#token=", ""), pid: child.pid, stop, [Symbol.asyncDispose]: stop }
}

/** Polls until `look` gives something truthy, for what arrives by itself a moment later. */
export const eventually = async <A>(look: () => A | Promise<A>, what = String(look)) => {
  for (const deadline = Date.now() + 20_000; Date.now() < deadline; await Bun.sleep(20)) {
    const found = await look()
    if (found) return found
  }
  throw new Error(`Never happened: ${what}`)
}
