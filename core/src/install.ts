import { existsSync } from "node:fs"
import { basename, join, resolve } from "node:path"

/** Defined when the launcher bundles this code. */
declare const BUNDLE_FOLDER: string | undefined

/** Where this code's bundles are, which differs for each version of it. `undefined` when the source runs. */
export const bundleFolder: string | undefined = typeof BUNDLE_FOLDER === "string" ? BUNDLE_FOLDER : undefined

/** The package's own folder. The bundler keeps `__dirname` pointing at the source. */
export const installRoot: string = join(__dirname, "..", "..")

/** A module that is bundled apart, for a worker or to be loaded late: its bundle while that exists, else its source. */
export const entryFile = (source: string): string => {
  const bundled = bundleFolder && join(bundleFolder, `${basename(source, ".ts")}.js`)
  return bundled && existsSync(bundled) ? bundled : join(installRoot, source)
}

/** The command line that runs one of our own files, deaf to the working folder's .env and bunfig.toml. */
export const bunCommand = (file: string): Array<string> => [
  process.execPath,
  "--no-env-file",
  `--config=${join(installRoot, "cli", "bin", "empty.toml")}`,
  resolve(installRoot, file),
]

export const ledgeCommand = (...args: ReadonlyArray<string>): Array<string> => [
  ...bunCommand("cli/bin/ledge.js"),
  ...args,
]

/** Starts a Ledge command that outlives this process, and holds none of its streams or its folder. */
export const startInBackground = (root: string, args: ReadonlyArray<string>): void =>
  Bun.spawn(ledgeCommand(...args), {
    cwd: installRoot,
    env: { ...process.env, LEDGE_HOME: root },
    stdio: ["ignore", "ignore", "ignore"],
    detached: true,
    windowsHide: true,
  }).unref()
