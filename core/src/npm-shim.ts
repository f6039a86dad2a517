import { readFileSync } from "node:fs"
import { dirname, join } from "node:path"

/** The last line of a shim: its target, relative to the shim's folder, and then the caller's arguments. */
const TARGET = /"%(?:~dp0|dp0%)\\([^"]+)"\s+%\*/

/**
 * On Windows, npm installs a program as a batch file, to which Bun refuses to pass a quote, a line break or
 * any of `%&|<>^`. This gives the command that such a file would run, and any other command as it is.
 */
export const withoutShim = (command: ReadonlyArray<string>): Array<string> => {
  const [program = "", ...args] = command
  const shim = Bun.which(program)
  const target = shim && /\.cmd$/i.test(shim) && TARGET.exec(readFileSync(shim, "utf8"))?.[1]
  if (!target) return [...command]
  const file = join(dirname(shim), ...target.split("\\"))
  return /\.exe$/i.test(file) ? [file, ...args] : ["node", file, ...args]
}
