import { type Dirent, readdirSync, statSync } from "node:fs"
import { sep } from "node:path"
import type { AgentName } from "../agents/agent.ts"
import { FORMATS, recogniseAgent } from "../agents/formats.ts"
import { canonicalPath } from "../config/locations.ts"
import { errorCode, messageOf } from "../thrown.ts"

export interface Found {
  readonly path: string
  readonly agent: AgentName
}

export interface Failure {
  readonly file: string
  readonly cause: string
}

/** Every file at or under a path, by its real path. People link project folders together, sometimes in a loop. */
const filesAt = (top: string, failures: Array<Failure>): Array<string> => {
  const files: Array<string> = []
  const seen = new Set<string>()
  const visit = (path: string, entry?: Dirent): void => {
    try {
      const kind = entry ?? statSync(path)
      if (kind.isSymbolicLink()) visit(canonicalPath(path))
      if (kind.isFile()) files.push(path)
      if (!kind.isDirectory() || seen.has(path)) return
      seen.add(path)
      for (const child of readdirSync(path, { withFileTypes: true })) visit(path + sep + child.name, child)
    } catch (error) {
      if (errorCode(error) !== "ENOENT") failures.push({ file: path, cause: messageOf(error) })
    }
  }
  visit(canonicalPath(top))
  return files
}

/** The transcripts where an agent keeps them. Folders that cannot be read are added to `failures`. */
export const transcriptsOf = (agent: AgentName, failures: Array<Failure> = []): Array<Found> =>
  FORMATS[agent]
    .folders()
    .flatMap((folder) => filesAt(folder, failures))
    .filter((path) => FORMATS[agent].isTranscript(path))
    .map((path) => ({ path, agent }))

/** The transcripts at any other path, known by their content. A file that is named may have any ending. */
export const transcriptsAt = async (top: string, failures: Array<Failure>): Promise<Array<Found>> => {
  const found: Array<Found> = []
  const named = canonicalPath(top)
  for (const path of filesAt(top, failures)) {
    if (path !== named && !/\.json(?:l|l\.zst)?$/.test(path)) continue
    try {
      const agent = await recogniseAgent(path)
      if (agent) found.push({ path, agent })
    } catch (error) {
      failures.push({ file: path, cause: messageOf(error) })
    }
  }
  return found
}

/** One session's transcript, with its sub-agents'. */
export const transcriptsWith = ({ path, agent }: Found): Array<Found> =>
  [path, ...(FORMATS[agent].companions?.(path) ?? [])].map((file) => ({ path: canonicalPath(file), agent }))
