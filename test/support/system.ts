import { existsSync } from "node:fs"

/** What some suites need from the system: a program or a file, and the Debian package that has it. */
export const SYSTEM_PACKAGES = {
  lfs: { "git-lfs": "git-lfs" },
} satisfies Record<string, Record<string, string>>

export type Suite = keyof typeof SYSTEM_PACKAGES

export const missingFor = (suite: Suite) =>
  Object.entries(SYSTEM_PACKAGES[suite])
    .filter(([need]) => !(need.startsWith("/") ? existsSync(need) : Bun.which(need)))
    .map(([, name]) => name)

export const lacks = (suite: Suite) => missingFor(suite).length > 0
