import { readdirSync } from "node:fs"
import { basename, join } from "node:path"
import { ifPossible } from "../../thrown.ts"
import { type Checkout, readGitFile } from "../checkout.ts"
import { mayHaveGitlinks } from "../submodules.ts"
import type { Status } from "./git-status.ts"
import { type GitSettings, personalFile } from "./libgit2.ts"

/** A reason to ask git instead of believing libgit2. */
export interface Doubt {
  readonly reason: string
  /** Libgit2's answer is good enough where git is not installed. */
  readonly isMinor: boolean
}

const ancestorsOf = (path: string): Array<string> =>
  path
    .replace(/\/$/, "")
    .split("/")
    .map((_, depth, parts) => parts.slice(0, depth).join("/"))

const isEmptyFolder = (path: string): boolean => ifPossible(() => readdirSync(path).length === 0) ?? false

interface IgnoreRule {
  readonly isNegated: boolean
  readonly matchesName: (name: string) => boolean
  /** The rule names no folder on the way, so a matching name settles the matter. */
  readonly isPlain: boolean
  readonly isAnchored: boolean
}

const parseIgnoreRules = (text: string): Array<IgnoreRule> =>
  text
    .split(/\s*\n/)
    .filter((line) => line !== "" && !line.startsWith("#"))
    .map((line) => {
      const pattern = line.replace(/^!?(?:\*\*\/|\/)?|\/$/g, "")
      const name = basename(pattern)
      return {
        isNegated: line.startsWith("!"),
        matchesName: (candidate) =>
          /[*?[\\]/.test(name) ? new Bun.Glob(name).match(candidate) : name === candidate,
        isPlain: !pattern.includes("/"),
        isAnchored: /^!?\//.test(line),
      }
    })

/**
 * Libgit2 drops a `!` rule that overrides another file's rule, and calls a folder ignored when it finds
 * nothing to report in it, even one that it could not open. Either would hide a file.
 */
const doubtAboutIgnored = (checkout: Checkout, ignored: ReadonlyArray<string>): Doubt | undefined => {
  const rulesByFolder = new Map<string, Array<IgnoreRule>>()
  const rulesIn = (folder: string): Array<IgnoreRule> =>
    rulesByFolder.getOrInsertComputed(folder, () =>
      parseIgnoreRules(
        [
          readGitFile(checkout.path, folder, ".gitignore"),
          folder === "" ? readGitFile(checkout.commonDir, "info", "exclude") : "",
        ].join("\n"),
      ),
    )
  let minor: Doubt | undefined
  for (const path of ignored) {
    const name = basename(path)
    const matching = ancestorsOf(path)
      .reverse()
      .flatMap((folder, height) =>
        rulesIn(folder).filter(
          (rule) => rule.matchesName(name) && (rule.isNegated || !rule.isAnchored || height === 0),
        ),
      )
    if (matching.some((rule) => rule.isNegated))
      return { reason: `a ! rule may apply to ${path}`, isMinor: false }
    const isSettled = !path.endsWith("/") || matching.some((rule) => rule.isPlain)
    if (!isSettled && !isEmptyFolder(join(checkout.path, path)))
      minor = { reason: `no rule names ${path}`, isMinor: true }
  }
  return minor
}

/** Libgit2 runs no filters, so a filtered file looks changed as soon as it is touched. */
const usesFilters = (settings: GitSettings, checkout: Checkout, modified: ReadonlyArray<string>): boolean =>
  [
    ...[...new Set(modified.flatMap(ancestorsOf))].map((folder) =>
      join(checkout.path, folder, ".gitattributes"),
    ),
    join(checkout.commonDir, "info", "attributes"),
    personalFile(settings, "attributes", checkout),
  ].some((file) => /\s(?:filter|working-tree-encoding)=/.test(readGitFile(file) ?? ""))

export const findDoubt = (
  settings: GitSettings,
  checkout: Checkout,
  { dirty, ignored }: Status,
): Doubt | undefined => {
  const having = (pattern: RegExp): Array<string> =>
    dirty.filter(({ code }) => pattern.test(code)).map(({ path }) => path)
  const modified = having(/.M/)
  if (modified.length > 0 && usesFilters(settings, checkout, modified)) {
    return { reason: "it uses content filters", isMinor: false }
  }
  // Libgit2 takes every file outside a sparse checkout for deleted.
  if (having(/.D/).length > 0) {
    const isSparse = readGitFile(checkout.gitDir, "info", "sparse-checkout") !== undefined
    return { reason: "it is a sparse checkout", isMinor: !isSparse }
  }
  const isIntricate = having(/UU|D.|AM/).length > 0 || mayHaveGitlinks(checkout)
  return (
    doubtAboutIgnored(checkout, ignored) ??
    (isIntricate ? { reason: "it has conflicts, renames or submodules", isMinor: true } : undefined)
  )
}
