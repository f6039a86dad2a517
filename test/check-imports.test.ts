import { expect, test } from "bun:test"
import { importViolations } from "./check-imports.ts"
import { Sandbox } from "./support/sandbox.ts"

test("imports against the grain are caught", async () => {
  const box = new Sandbox()
  box.write("cli/src/a.ts", 'import { a } from "@ledge/core/pure.ts"')
  box.write("core/src/pure.ts", 'import type { A } from "./disk.ts"')
  box.write("core/src/disk.ts", 'import {\n  a,\n} from "node:fs"')
  box.write("core/src/wrapper.ts", 'export * from "./disk.ts"\nawait import("../../cli/src/a.ts")')
  box.write(
    "panel/src/a.tsx",
    'import "@ledge/core/pure.ts"\nimport "@ledge/core/wrapper.ts"\nimport "@ledge/tray/a.ts"',
  )
  expect(await importViolations(box.home)).toEqual([
    "core/src/wrapper.ts: core must not import cli",
    "panel/src/a.tsx: @ledge/core/wrapper.ts needs node:fs, which a browser lacks",
    "panel/src/a.tsx: panel must not import tray",
  ])
})
