import { join } from "node:path"
import { installRoot } from "@ledge/core/install.ts"

export interface Starter {
  readonly extension: string
  readonly program: string
  readonly text: string
}

export const shellStarter = (): Starter => ({
  extension: "sh",
  program: "sh",
  text: `#!/bin/sh
# Print one JSON item a line. To fail, write the cause to stderr and exit non-zero.
# stdin holds {version, now, from, to, repos: [{path, remoteUrl, branches}]}. The other items are
#   {"type": "event", "title": "Stand-up", "start": "2026-03-02T09:30", "end": "2026-03-02T09:45"}
#   {"type": "pull", "repo": "acme/shop", "branch": "retry", "title": "Retry", "url": "https://…", "state": "open"}
set -eu

echo '{"type": "notice", "title": "Your connector works", "detail": "Now edit its script"}'
`,
})

export const typeScriptStarter = (): Starter => ({
  extension: "ts",
  program: "bun",
  text: `// Print a JSON array of items. To fail, throw.
import type { ConnectorInput, ConnectorItem } from ${JSON.stringify(join(installRoot, "connectors", "schemas", "types.d.ts"))}

const input: ConnectorInput = await Bun.stdin.json()

const items: Array<ConnectorItem> = [
  { type: "notice", title: "Your connector works", detail: \`Repositories: \${input.repos.length}\` },
]

console.log(JSON.stringify(items))
`,
})
