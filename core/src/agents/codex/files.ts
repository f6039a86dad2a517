import { existsSync, readFileSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { userHome } from "../../config/locations.ts"
import { readBytesAt } from "../../read-bytes.ts"
import { parseFields, stringOf } from "../loose.ts"

/** The thread's id comes first. A reverted thread's later files add `_<rollout id>`. */
const ROLLOUT = /^rollout-.*?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})?(?:_[^.]+)?\.jsonl(\.zst)?$/
const HEAD_BYTES = 1024

export const codexHome = (): string => process.env.CODEX_HOME || join(userHome(), ".codex")

export const threadOfPath = (path: string): string | undefined => ROLLOUT.exec(basename(path))?.[1]

/** While both exist, the plain file is the one that Codex appends to. */
export const isRollout = (path: string): boolean => {
  const match = ROLLOUT.exec(basename(path))
  return match !== null && !(match[2] && existsSync(path.slice(0, -match[2].length)))
}

const headOf = (file: string): string => readBytesAt(file, 0, HEAD_BYTES).toString("latin1")

/** The thread's other files, and those of its sub-agents, which start later and name it in their first row. */
export const relatedRollouts = (path: string): Array<string> => {
  const [thread, root] = [threadOfPath(path), dirname(dirname(dirname(dirname(path))))]
  if (thread === undefined || basename(root) !== "sessions" || !existsSync(root)) return []
  const namesThread = new RegExp(`"(?:session_id|parent_thread_id)":"${thread}"`)
  return [...new Bun.Glob("*/*/*/rollout-*").scanSync({ cwd: root, absolute: true })]
    .filter((file) => file !== path && isRollout(file))
    .filter((file) => threadOfPath(file) === thread || (file > path && namesThread.test(headOf(file))))
    .sort()
}

export const threadTitles = (): Map<string, string> => {
  const [index, titles] = [join(codexHome(), "session_index.jsonl"), new Map<string, string>()]
  for (const line of existsSync(index) ? readFileSync(index, "utf8").split("\n") : []) {
    const entry = parseFields(line)
    const [id, title] = [stringOf(entry.id), stringOf(entry.thread_name)]
    if (id && title) titles.set(id, title)
  }
  return titles
}
