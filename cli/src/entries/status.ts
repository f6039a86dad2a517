import { authorOf } from "@ledge/core/agents/identity.ts"
import { ledgeHome } from "@ledge/core/config/locations.ts"
import { pathsOf } from "@ledge/core/config/paths.ts"
import { statusLine, statusOf } from "@ledge/core/needs/status.ts"
import { messageOf } from "@ledge/core/thrown.ts"
import { print, printMessage } from "../terminal/output.ts"

// A bare `ledge status`, bundled apart because a prompt waits for it.
try {
  print(
    statusLine(statusOf(pathsOf(ledgeHome()), process.cwd(), authorOf(process.env).sessionId, Date.now())),
  )
} catch (error) {
  printMessage(messageOf(error))
  process.exitCode = 1
}
