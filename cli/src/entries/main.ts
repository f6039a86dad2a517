import { coreLayer } from "@ledge/core/core.ts"
import { runCommandLine } from "../command-line.ts"
import { COMMANDS } from "../commands/index.ts"

void runCommandLine(COMMANDS, coreLayer)
