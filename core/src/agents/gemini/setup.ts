import { rmSync } from "node:fs"
import { join } from "node:path"
import { parse } from "jsonc-parser"
import { withTilde } from "../../config/locations.ts"
import { attempt, Refused } from "../../errors.ts"
import { formatJson, readJson, readText, replaceFile, statIfPresent } from "../../files.ts"
import { installRoot } from "../../install.ts"
import type { AgentSetup, HookHealth } from "../agent.ts"
import { fieldsOf, listOf } from "../loose.ts"
import { geminiHome } from "./files.ts"

const NAME = "ledge"
const MANIFEST = "gemini-extension.json"
const SKILL = join("skills", "ledge-tasks", "SKILL.md")
/** Gemini takes a command that is not found for a veto. This form suits both bash and PowerShell. */
const COMMAND = `${process.platform === "win32" ? "" : "LEDGE_AGENT_PID=$PPID "}ledge hook; exit 0`
const TIMEOUT_MILLISECONDS = 10_000
const EVENTS = ["SessionStart", "BeforeAgent", "Notification", "AfterTool", "AfterAgent", "SessionEnd"]

const extensionFolder = (): string => join(geminiHome(), "extensions", NAME)

const readPluginFile = (file: string): string => readText(join(installRoot, "plugin", file)) ?? ""

const extensionFiles = (): Array<readonly [file: string, text: string]> => {
  const { version, description } = fieldsOf(JSON.parse(readPluginFile(join(".claude-plugin", "plugin.json"))))
  const hook = { name: NAME, type: "command", command: COMMAND, timeout: TIMEOUT_MILLISECONDS }
  const hooks = Object.fromEntries(EVENTS.map((event) => [event, [{ hooks: [hook] }]]))
  return [
    [join("hooks", "hooks.json"), formatJson({ hooks })],
    [SKILL, readPluginFile(SKILL)],
    [MANIFEST, formatJson({ name: NAME, version, description })],
  ]
}

/** Another extension may have the same name. */
const isOurs = (): boolean =>
  readText(join(extensionFolder(), "hooks", "hooks.json"))?.includes("ledge hook") === true

const install = (): void => {
  const folder = extensionFolder()
  if (!isOurs() && statIfPresent(join(folder, MANIFEST)))
    throw new Refused({ message: `${withTilde(folder)} holds another extension. Move it, then try again.` })
  for (const [file, text] of extensionFiles()) replaceFile(join(folder, file), text)
}

const health = (): HookHealth => {
  if (!isOurs()) return { isWired: false, detail: "the extension is not installed" }
  if (extensionFiles().some(([file, text]) => readText(join(extensionFolder(), file)) !== text))
    return { isWired: false, detail: "the extension is out of date" }

  const settings = join(geminiHome(), "settings.json")
  const { enabled, disabled } = fieldsOf(fieldsOf(parse(readText(settings) ?? "")).hooksConfig)
  if (enabled === false || listOf(disabled).includes(NAME)) {
    const manualFix = `Turn them on under hooksConfig in ${withTilde(settings)}.`
    return { isWired: true, detail: "Ledge's hooks are turned off", manualFix }
  }
  // The last rule that matches a folder wins, and `!` disables.
  const rules = fieldsOf(readJson(join(geminiHome(), "extensions", "extension-enablement.json")))[NAME]
  const overrides = listOf(fieldsOf(rules).overrides).map(String)
  if (overrides.findLast((rule) => rule.endsWith("*"))?.startsWith("!")) {
    const manualFix = `Run \`gemini extensions enable ${NAME}\`.`
    return { isWired: true, detail: "the extension is disabled", manualFix }
  }
  return { isWired: true, detail: "the extension is installed and enabled" }
}

/** An extension is a folder of Ledge's own, so Gemini's settings are never touched. */
export const geminiSetup: AgentSetup = {
  name: "gemini",
  label: "Gemini CLI",
  describe: () => `install an extension (hooks, a skill) in ${withTilde(extensionFolder())}`,
  install: () => attempt(install),
  remove: () =>
    attempt(() => {
      if (isOurs()) rmSync(extensionFolder(), { recursive: true })
    }),
  health: () => attempt(health),
}
