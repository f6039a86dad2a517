import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs"
import { basename, dirname, join } from "node:path"
import { installRoot } from "@ledge/core/install.ts"
import type { BunPlugin } from "bun"

/** Each is bundled apart, so that a hook or a worker loads only its own code. */
const ENTRIES = [
  "cli/src/main.ts",
  "cli/src/capture-main.ts",
  "cli/src/hook-main.ts",
  "cli/src/hook-store.ts",
  "cli/src/status-main.ts",
  "core/src/scanner/scan-worker.ts",
  "core/src/history/sync-worker.ts",
  "core/src/snapshots/snapshot-hook.ts",
  "core/src/store/markdown/yaml.ts",
]

/** Other installs may share this store, so only the older of their bundles go. */
const BUNDLES_KEPT = 3

/** Native addons stay where they were installed. The builds for other systems are absent and never loaded. */
const nativeAddons: BunPlugin = {
  name: "native-addons",
  setup: (build) =>
    void build.onResolve({ filter: /^@napi-rs\/simple-git-|\.node$|\.wasi\.cjs$/ }, ({ path, importer }) => {
      try {
        return { path: Bun.resolveSync(path, dirname(importer)), external: true }
      } catch {
        return { path, external: true }
      }
    }),
}

const removeOldBundles = (parent: string): void => {
  const folders = readdirSync(parent)
    .map((name) => ({ name, builtAt: statSync(join(parent, name), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((left, right) => right.builtAt - left.builtAt)
  for (const { name, builtAt } of folders.slice(BUNDLES_KEPT)) {
    const mayBeInUse = Date.now() - builtAt < 60_000
    if (!mayBeInUse) rmSync(join(parent, name), { recursive: true, force: true })
  }
}

/** Builds into `folder` and says whether it can be used. Several processes may do so at once. */
export const buildBundle = async (folder: string): Promise<boolean> => {
  const parent = dirname(folder)
  let staging: string | undefined
  try {
    mkdirSync(parent, { recursive: true, mode: 0o700 })
    // People keep their store in git, and code must never arrive with a pull.
    writeFileSync(join(dirname(parent), ".gitignore"), "*\n")
    staging = mkdtempSync(`${folder}.`)
    await Bun.build({
      entrypoints: ENTRIES.map((entry) => join(installRoot, entry)),
      outdir: staging,
      naming: "[name].js",
      target: "bun",
      format: "cjs",
      bytecode: true,
      minify: true,
      define: { BUNDLE_FOLDER: JSON.stringify(folder) },
      plugins: [nativeAddons],
    })
    renameSync(staging, folder)
    removeOldBundles(parent)
  } catch {
    // Another process won the rename, or the cache cannot be written and the source will do.
    if (staging) rmSync(staging, { recursive: true, force: true })
  }
  return ENTRIES.every((entry) => existsSync(join(folder, `${basename(entry, ".ts")}.js`)))
}
