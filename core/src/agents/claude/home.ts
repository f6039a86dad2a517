import { join } from "node:path"
import { userHome } from "../../config/locations.ts"

export const claudeHome = (): string => process.env.CLAUDE_CONFIG_DIR || join(userHome(), ".claude")
