import { type Dirent, readdirSync, statSync } from "node:fs"
import { sep } from "node:path"
import type { AgentName } from "../agents/agent.ts"
import { FORMATS, recogniseAgent } from "../agents/formats.ts"
import { canonicalPath } from "../config/locations.ts"
import { messageOf } from "../thrown.ts"

export interface Found {
  readonly path: string
  readonly agent: AgentName
}

export interface Failure {
  readonly file: string
  readonly cause: string
}

const entriesOf = (folder: string): Array<Dirent> => {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch {
    // Missing, or closed to us. Either way it holds nothing that can be read.
    return []
  }
}

/** Every file under a folder, by its real path. People link project folders together, sometimes in a loop. */
const filesUnder = (top: string, files: Array<string> = [], seen = new Set<string>()): Array<string> => {
  if (seen.has(top)) return files
  seen.add(top)
  for (const entry of entriesOf(top)) {
    const path = entry.isSymbolicLink() ? canonicalPath(top + sep + entry.name) : top + sep + entry.name
    if (entry.isFile()) files.push(path)
    else if (entry.isDirectory()) filesUnder(path, files, seen)
    else if (entry.isSymbolicLink()) filesAt(path, files, seen)
  }
  return files
}

const filesAt = (path: string, files: Array<string> = [], seen?: Set<string>): Array<string> => {
  try {
    if (statSync(path).isFile()) files.push(path)
    else filesUnder(path, files, seen)
  } catch {
    // A link that leads nowhere.
  }
  return files
}

/** The transcripts where an agent keeps them. */
export const transcriptsOf = (agent: AgentName): Array<Found> =>
  FORMATS[agent]
    .folders()
    .flatMap((folder) => filesUnder(canonicalPath(folder)))
    .filter((path) => FORMATS[agent].isTranscript(path))
    .map((path) => ({ path, agent }))

/** The transcripts at any other path, known by their content. A file that is named may have any ending. */
export const transcriptsAt = async (
  top: string,
): Promise<{ readonly found: Array<Found>; readonly failures: Array<Failure> }> => {
  const [found, failures]: [Array<Found>, Array<Failure>] = [[], []]
  const named = canonicalPath(top)
  for (const path of filesAt(named).filter((file) => file === named || /\.json(?:l|l\.zst)?$/.test(file))) {
    try {
      const agent = await recogniseAgent(path)
      if (agent) found.push({ path, agent })
    } catch (error) {
      failures.push({ file: path, cause: messageOf(error) })
    }
  }
  return { found, failures }
}

/** One session's transcript, with its sub-agents'. */
export const transcriptsWith = ({ path, agent }: Found): Array<Found> =>
  [path, ...(FORMATS[agent].companions?.(path) ?? [])].map((file) => ({ path: canonicalPath(file), agent }))
