import { readFileSync } from "node:fs"
import { join } from "node:path"
import { Home } from "@ledge/core/config/home.ts"
import type { Outcome } from "@ledge/core/errors.ts"
import { hashText, readCache, writeCache } from "@ledge/core/files.ts"
import { bunCommand, installRoot } from "@ledge/core/install.ts"
import { runProgram } from "@ledge/core/process.ts"
import * as Effect from "effect/Effect"

/** The built panel's files, by URL path. */
export type Page = Readonly<Record<string, string>>

const SOURCES = ["package.json", "panel/*.{html,ts}", "panel/src/**", "core/src/**/*.ts", "tray/assets/*.svg"]

const sourcesKey = (): string =>
  hashText(
    SOURCES.flatMap((pattern) =>
      [...new Bun.Glob(pattern).scanSync({ cwd: installRoot, absolute: true })].sort(),
    )
      .map((file) => hashText(readFileSync(file, "utf8")))
      .join(),
  )

/** Built once for each version of the sources, by another process so that Vite never stays in memory. */
export const loadPage: Outcome<Page, Home> = Effect.gen(function* () {
  const file = join((yield* Home).cache, "panel.json")
  const key = sourcesKey()
  const cached = readCache<{ readonly key: string; readonly page: Page }>(file)
  if (cached?.key === key) return cached.page
  const page: Page = JSON.parse(yield* runProgram(bunCommand("panel/build.ts"), { cwd: installRoot }))
  writeCache(file, { key, page })
  return page
})
