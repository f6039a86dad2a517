import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs"
import { basename, dirname, join } from "node:path"
import { installRoot } from "@ledge/core/install.ts"
import type { BunPlugin } from "bun"

/** The workers and late modules that `entryFile` may name. Each is built with the first bundle that does. */
const PARTS = [
  "core/src/config/config-file.ts",
  "cli/src/hook-start.ts",
  "cli/src/hook-end.ts",
  "core/src/scanner/scan-worker.ts",
  "core/src/history/sync-worker.ts",
  "core/src/snapshots/snapshot-hook.ts",
  "core/src/store/markdown/yaml.ts",
  "tray/src/catch-up-main.ts",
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

const bundleName = (source: string): string => `${basename(source, ".ts")}.js`

/** The parts are in place before what names them, and the bytecode before its script. */
const build = async (source: string, folder: string, staging: string): Promise<void> => {
  await Bun.build({
    entrypoints: [join(installRoot, source)],
    outdir: staging,
    naming: "[name].js",
    target: "bun",
    format: "cjs",
    bytecode: true,
    minify: true,
    define: { BUNDLE_FOLDER: JSON.stringify(folder) },
    plugins: [nativeAddons],
  })
  const name = bundleName(source)
  const code = readFileSync(join(staging, name), "utf8")
  // One that is built again was damaged, and its parts may be too.
  const trusted = existsSync(join(folder, name)) ? [staging] : [folder, staging]
  const isBuilt = (part: string): boolean =>
    trusted.some((place) => existsSync(join(place, bundleName(part))))
  // One at a time, since a build keeps whatever any of its entries uses.
  for (const part of PARTS) if (code.includes(part) && !isBuilt(part)) await build(part, folder, staging)
  // A power cut must not leave an empty script. Empty bytecode is ignored.
  const descriptor = openSync(join(staging, name), "r+")
  fsyncSync(descriptor)
  closeSync(descriptor)
  for (const file of [`${name}.jsc`, name]) renameSync(join(staging, file), join(folder, file))
}

/** Builds one entry into `folder`, if that can be written. Several processes may do so at once. */
export const buildBundle = async (source: string, folder: string): Promise<void> => {
  const parent = dirname(folder)
  let staging: string | undefined
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    // People keep their store in git, and code must never arrive with a pull.
    writeFileSync(join(dirname(parent), ".gitignore"), "*\n")
    staging = mkdtempSync(join(folder, "staging-"))
    await build(source, folder, staging)
    removeOldBundles(parent)
  } catch {
    // The source will do.
  } finally {
    if (staging) rmSync(staging, { recursive: true, force: true })
  }
}
