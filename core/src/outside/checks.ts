import type { Paths } from "../config/paths.ts"
import type { Verdict } from "../setup/checks.ts"
import { readHealth } from "./cache.ts"
import { describeResult, troublesOf } from "./health.ts"

/** Only ever a warning, since a laptop is often offline. */
export const checkConnectors = (paths: Paths, now: number): Array<Verdict> =>
  readHealth(paths).map((health) => {
    const detail = [`${health.name}: ${describeResult(health, now)}`, ...troublesOf(health).slice(0, 1)].join(
      "; ",
    )
    return health.state === "ok"
      ? { state: "ok", detail }
      : { state: "warning", detail, fix: `Run \`ledge connectors run ${health.name}\`.` }
  })
