import { runCommandLine } from "./command-line.ts"
import { COMMANDS } from "./commands/index.ts"

void runCommandLine(COMMANDS)
