import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import type { Paths } from "../config/paths.ts"
import {
  ensureFolder,
  hashText,
  listFolder,
  readCache,
  replaceFile,
  sealed,
  statIfPresent,
} from "../files.ts"
import { startInBackground } from "../install.ts"
import { isRecent } from "../recent.ts"
import { CONNECTOR_DEFAULTS, CONNECTOR_NAME, type Connector, isDue, type RunRecord } from "./connector.ts"
import { type ConnectorHealth, healthOf } from "./health.ts"
import { millisecondsOf, type Outside } from "./outside.ts"

// Hooks and `ledge status` come through here, so it loads neither Schema nor the Config service.

interface WrittenConfig {
  readonly connectors?: Readonly<Record<string, Partial<Connector> | null>>
}

/** None while config.json cannot be read, which the Config service reports. */
const configuredConnectors = (paths: Paths): Array<Connector> => {
  try {
    const { connectors = {} } = Bun.JSONC.parse(readFileSync(paths.config, "utf8").trim()) as WrittenConfig
    return Object.entries(connectors).flatMap(([name, entry]) =>
      CONNECTOR_NAME.test(name) && typeof entry?.command === "string"
        ? { ...CONNECTOR_DEFAULTS, ...entry, command: entry.command, name }
        : [],
    )
  } catch {
    return []
  }
}

const recordFile = (paths: Paths, name: string): string => join(paths.connectors, `${name}.json`)
const claimsFolder = (paths: Paths, name: string): string => join(paths.connectors, `${name}.claims`)

/** What another command printed under the same name does not count. */
export const readRun = (paths: Paths, { name, command }: Connector): RunRecord | undefined => {
  const stored = readCache<{ readonly of: string; readonly run: RunRecord }>(recordFile(paths, name))
  return stored?.of === hashText(command) ? stored.run : undefined
}

export const writeRun = (paths: Paths, { name, command }: Connector, run: RunRecord): void =>
  replaceFile(recordFile(paths, name), sealed({ of: hashText(command), run }))

export const forgetRun = (paths: Paths, name: string): void => {
  for (const path of [recordFile(paths, name), claimsFolder(paths, name)])
    rmSync(path, { recursive: true, force: true })
}

export const readOutside = (paths: Paths): Outside => {
  const connectors = existsSync(paths.connectors) ? configuredConnectors(paths) : []
  const items = connectors.flatMap((connector) => readRun(paths, connector)?.items ?? [])
  return {
    pulls: items.filter((item) => item.type === "pull"),
    events: items
      .filter((item) => item.type === "event")
      .sort((left, right) => millisecondsOf(left.start) - millisecondsOf(right.start)),
    notices: items.filter((item) => item.type === "notice"),
  }
}

export const readHealth = (paths: Paths): Array<ConnectorHealth> =>
  configuredConnectors(paths).map((connector) => healthOf(connector.name, readRun(paths, connector)))

const CLAIM_GRACE_SECONDS = 60

/**
 * Whether this caller is the one to start the next run. Only one process can create a file, and the file's
 * name changes with each finished run. Should a run die, the next name is open once its time has passed.
 */
const claim = (paths: Paths, connector: Connector, last: RunRecord | undefined, now: number): boolean => {
  const folder = claimsFolder(paths, connector.name)
  const after = hashText(`${connector.command} ${last?.ranAt}`)
  const claims = listFolder(folder)
  const earlier = claims.filter((name) => name.startsWith(`${after}.`))
  const isLive = (name: string): boolean =>
    isRecent(
      statIfPresent(join(folder, name))?.mtimeMs ?? 0,
      now,
      (connector.timeoutSeconds + CLAIM_GRACE_SECONDS) * 1000,
    )
  if (earlier.some(isLive)) return false
  ensureFolder(folder)
  writeFileSync(join(folder, `${after}.${earlier.length}`), "", { flag: "wx" })
  for (const name of claims) if (!earlier.includes(name)) rmSync(join(folder, name), { force: true })
  return true
}

/** Starts the connectors that are due in the background, once for any number of callers, and never waits. */
export const refreshIfStale = (paths: Paths): void => {
  const now = Date.now()
  const claimed = configuredConnectors(paths).filter((connector) => {
    const last = readRun(paths, connector)
    try {
      return isDue(connector, last, now) && claim(paths, connector, last, now)
    } catch {
      // Another caller came first, or the cache cannot be written and a result could not be kept.
      return false
    }
  })
  if (claimed.length > 0)
    startInBackground(paths.root, ["connectors", "run", ...claimed.map(({ name }) => name)])
}
