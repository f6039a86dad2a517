import { join } from "node:path"
import type { Paths } from "../config/paths.ts"
import { replaceFile } from "../files.ts"
import { readGitFile } from "../scanner/checkout.ts"
import { messageOf } from "../thrown.ts"
import { addMark, type Mark } from "./marks.ts"
import { nameOf } from "./names.ts"
import type { Rules } from "./rules.ts"
import { storeTree, type Tree } from "./tree.ts"
import { branchOf, ensureVault, holdingVault, inVault, messageWith, vaultOf } from "./vault.ts"

const SUBJECTS: Readonly<Record<Mark["moment"], string>> = {
  before: "Before a prompt",
  after: "After a turn",
  manual: "On request",
  restore: "Before a restore",
}

/** The id of a line that belongs to no session. */
export const newLine = (moment: "manual" | "restore"): string =>
  `${moment}-${crypto.randomUUID().slice(0, 8)}`

/** Adds a tree to a line. The caller holds the vault's lock, which is why a ref can be written as the file it is. */
export const commitTree = async (paths: Paths, line: string, mark: Mark, tree: Tree): Promise<string> => {
  const [vault, branch] = [vaultOf(paths, mark), branchOf(mark, line)]
  const { id, ...notes } = tree
  const parent =
    readGitFile(vault, branch) ??
    (await inVault(vault, ["for-each-ref", "--format=%(objectname)", branch])).trim()
  const input = messageWith(`${SUBJECTS[mark.moment]} (${nameOf(line)})`, notes)
  const commit = (
    await inVault(vault, ["commit-tree", id, ...(parent ? ["-p", parent] : [])], { input })
  ).trim()
  replaceFile(join(vault, branch), `${commit}\n`)
  if (!parent) replaceFile(join(vault, "HEAD"), `ref: ${branch}\n`)
  addMark(paths, line, { ...mark, commit })
  return commit
}

/** Files are read only until the deadline. Past it the snapshot is missing, since the agent may be editing by then. */
export const takeSnapshot = async (
  paths: Paths,
  line: string,
  mark: Mark,
  rules: Rules,
  deadline?: number,
): Promise<Tree> => {
  const vault = vaultOf(paths, mark)
  const take = async (): Promise<Tree> => {
    await ensureVault(paths, vault)
    const tree = await storeTree(paths, mark, rules, deadline)
    await commitTree(paths, line, mark, tree)
    return tree
  }
  addMark(paths, line, mark)
  try {
    return await holdingVault(vault, take, deadline)
  } catch (error) {
    addMark(paths, line, { ...mark, failure: messageOf(error) })
    throw error
  }
}
