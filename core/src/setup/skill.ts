import { rmSync } from "node:fs"
import { join } from "node:path"
import { userHome, withTilde } from "../config/locations.ts"
import { Refused } from "../errors.ts"
import { listFolder, readText, replaceFile } from "../files.ts"
import { installRoot } from "../install.ts"

const NAME = "ledge-tasks"
const HEADING = "# Keeping a Ledge task"

export const skillFolder = (): string => join(userHome(), ".agents", "skills", NAME)

const skillFile = (): string => join(skillFolder(), "SKILL.md")

export const hasSkill = (): boolean => readText(skillFile())?.includes(HEADING) === true

export const installSkill = (): void => {
  if (!hasSkill() && readText(skillFile()) !== undefined) {
    throw new Refused({
      message: `${withTilde(skillFolder())} holds another skill. Move it, then try again.`,
    })
  }
  replaceFile(skillFile(), readText(join(installRoot, "plugin", "skills", NAME, "SKILL.md")) ?? "")
}

export const removeSkill = (): void => {
  rmSync(skillFile())
  if (listFolder(skillFolder()).length === 0) rmSync(skillFolder(), { recursive: true })
}
