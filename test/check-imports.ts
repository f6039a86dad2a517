import { dirname, join, relative, resolve, sep } from "node:path"

/** Each workspace may import those after it. */
const LAYERS = ["cli", "tray", "connectors", "core"]

const SPECIFIER =
  /(?:^|\n)(?:import|export)\s+(type\s)?(?:[^"';]*?\sfrom\s+)?"([^"]+)"|\b(?:import|require)\("([^"]+)"\)/g

interface Import {
  readonly specifier: string
  readonly isTypeOnly: boolean
  /** From the root, when it is one of our files. */
  readonly file: string | undefined
}

const importsOf = async (root: string, file: string): Promise<Array<Import>> =>
  [...(await Bun.file(join(root, file)).text()).matchAll(SPECIFIER)].map(([, type, named, called]) => {
    const specifier = named ?? called ?? ""
    const own = specifier.startsWith(".")
      ? relative(root, resolve(root, dirname(file), specifier)).replaceAll(sep, "/")
      : specifier.replace(/^@ledge\/(\w+)\//, "$1/src/")
    return { specifier, isTypeOnly: type !== undefined, file: own === specifier ? undefined : own }
  })

/** What the panel takes from core must run in a browser, and so must all that it brings along. */
const systemImportOf = async (
  root: string,
  file: string,
  seen = new Set<string>(),
): Promise<string | undefined> => {
  if (seen.has(file)) return undefined
  seen.add(file)
  for (const found of await importsOf(root, file)) {
    if (found.isTypeOnly) continue
    if (/^(?:node:|bun\b|@napi-rs\/)/.test(found.specifier)) return found.specifier
    const deeper = found.file && (await systemImportOf(root, found.file, seen))
    if (deeper) return deeper
  }
  return undefined
}

export const importViolations = async (root: string): Promise<Array<string>> => {
  const violations: Array<string> = []
  for (const path of new Bun.Glob("{cli,tray,connectors,core,panel}/src/**/*.{ts,tsx}").scanSync(root)) {
    const file = path.replaceAll(sep, "/")
    const from = file.split("/")[0] ?? ""
    for (const found of await importsOf(root, file)) {
      const to = found.file?.split("/")[0]
      if (found.file === undefined || to === undefined || to === from || to === "package.json") continue
      const isAllowed = from === "panel" ? to === "core" : LAYERS.indexOf(to) > LAYERS.indexOf(from)
      const system =
        from === "panel" && isAllowed && !found.isTypeOnly && (await systemImportOf(root, found.file))
      if (!isAllowed) violations.push(`${file}: ${from} must not import ${to}`)
      else if (system) violations.push(`${file}: ${found.specifier} needs ${system}, which a browser lacks`)
    }
  }
  return violations.sort()
}

if (import.meta.main) {
  const violations = await importViolations(join(import.meta.dir, ".."))
  for (const violation of violations) console.error(violation)
  process.exit(violations.length > 0 ? 1 : 0)
}
