import { coreLayer } from "@ledge/core/core.ts"
import { runCommandLine } from "../command-line.ts"
import { captureCommands } from "../commands/capture.ts"

void runCommandLine(captureCommands, coreLayer)
