import { chmodSync, existsSync, mkdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { KEPT, ROOT, type Sandbox, scratch } from "./sandbox.ts"

const PLATFORM = `${process.platform}-${process.arch}`

/** Package managers keep this machine's registry settings. Nothing that they install is run with them. */
const bun = (cwd: string, args: string[], env: Record<string, string> = {}) => {
  const result = Bun.spawnSync([process.execPath, ...args], { cwd, env: { ...process.env, ...env } })
  if (!result.success) throw new Error(`bun ${args.join(" ")} failed: ${result.stderr}`)
  return result.stdout.toString().trim()
}

/** Installs a package on first use, apart from the project's own, and returns a file from it. */
const onDemand = (spec: string, file: string) => {
  const folder = join(KEPT, spec.replaceAll("/", "+"))
  const path = join(folder, "node_modules", file)
  if (!existsSync(path)) {
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, "package.json"), "{}")
    bun(folder, ["add", "--ignore-scripts", spec])
  }
  return path
}

export const claudeCode = () =>
  onDemand("@anthropic-ai/claude-code@2.1.358", `@anthropic-ai/claude-code-${PLATFORM}/claude`)

export const codexCli = () => onDemand("@openai/codex@0.177.4", "@openai/codex/bin/codex.js")

export const geminiCli = () => onDemand("@google/gemini-cli@0.72.0", "@google/gemini-cli/bundle/gemini.js")

export const backlogMd = () => onDemand("backlog.md@1.52.0", "backlog.md/cli.js")

/** The native program, without the launcher that would otherwise make it executable. */
export const ccusage = () => {
  const program = onDemand("ccusage@20.0.24", `@ccusage/ccusage-${PLATFORM}/bin/ccusage`)
  chmodSync(program, 0o755)
  return program
}

export const packTarball = () => {
  const tarball = join(scratch(), "ledge.tgz")
  bun(ROOT, ["pm", "pack", "--quiet", "--filename", tarball])
  return tarball
}

/** Puts the sandbox's global packages on its PATH, and gives the variables with which it can reach this machine's registry. */
export const prepareToInstall = (box: Sandbox): Record<string, string> => {
  box.env.BUN_INSTALL = box.path(".bun")
  box.env.PATH = `${box.path(".bun/bin")}:${box.env.PATH}`
  const registry =
    Bun.which("npm") && Bun.spawnSync(["npm", "config", "get", "registry"]).stdout.toString().trim()
  const { NODE_EXTRA_CA_CERTS } = process.env
  return {
    BUN_INSTALL_CACHE_DIR: bun(ROOT, ["pm", "cache"]),
    ...(registry && { BUN_CONFIG_REGISTRY: registry }),
    ...(NODE_EXTRA_CA_CERTS && { NODE_EXTRA_CA_CERTS }),
  }
}

/** `bun add -g`, into the sandbox. */
export const installGlobally = (box: Sandbox, spec: string) => {
  const env = prepareToInstall(box)
  bun(box.home, ["add", "-g", spec], { ...env, BUN_INSTALL: box.path(".bun"), TMPDIR: scratch() })
}
