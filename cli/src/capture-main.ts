import { runCommandLine } from "./command-line.ts"
import { captureCommands } from "./commands/capture.ts"

// Bundled apart, because it runs after every turn of every session.
void runCommandLine(captureCommands)
