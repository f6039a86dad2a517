import { existsSync, readFileSync } from "node:fs"
import { basename, dirname, join } from "node:path"
import { userHome } from "../../config/locations.ts"
import { fieldsOf, parseFields } from "../loose.ts"

/** `<project>/chats/session-*`, or a sub-agent's `<project>/chats/<parent>/*`. */
const CHAT = /^(.*)[/\\]chats[/\\](?:session-|([^/\\]+)[/\\])[^/\\]*\.jsonl?$/

export const geminiHome = (): string => join(process.env.GEMINI_CLI_HOME || userHome(), ".gemini")

export const isChat = (path: string): boolean => CHAT.test(path)

export const parentOfChat = (path: string): string | undefined => CHAT.exec(path)?.[2]

const textIfPresent = (file: string): string => (existsSync(file) ? readFileSync(file, "utf8") : "")

const hashOf = (folder: string): string => Bun.SHA256.hash(folder, "hex")

/** Old versions name a project only by its path's hash, which a later version's registry may explain. */
export const folderOfChat = (path: string): string | undefined => {
  const project = CHAT.exec(path)?.[1]
  if (project === undefined) return undefined
  const marked = textIfPresent(join(project, ".project_root")).trim()
  if (marked) return marked
  const name = basename(project)
  const { projects } = parseFields(textIfPresent(join(project, "..", "..", "projects.json")))
  return Object.entries(fieldsOf(projects)).find(
    ([folder, short]) => short === name || hashOf(folder) === name,
  )?.[0]
}

/** The folder above a file that has this hash. */
export const folderWithHash = (file: string, hash: string): string | undefined =>
  [file, ...Array.from(file.matchAll(/[/\\]/g), ({ index }) => file.slice(0, index))].find(
    (folder) => hashOf(folder) === hash,
  )

/** A file's name ends with the start of its session's id, as do its resumed copies and its sub-agents' folder. */
export const relatedChats = (path: string): Array<string> => {
  const [start, cwd] = [/session-.*-(\w{8})\.jsonl?$/.exec(path)?.[1], dirname(path)]
  if (start === undefined || !existsSync(cwd)) return []
  return [`session-*-${start}.json*`, `${start}*/*.json*`]
    .flatMap((pattern) => [...new Bun.Glob(pattern).scanSync({ cwd, absolute: true })].sort())
    .filter((file) => file !== path && isChat(file))
}
