import { rmSync } from "node:fs"
import { join } from "node:path"
import type { Paths } from "../config/paths.ts"
import { formatJson, listFolder, readJson, replaceFile } from "../files.ts"
import { list, maybe, number, struct, type TypeOf, text } from "../shape.ts"
import { slugify } from "../store/task/identity.ts"

/** Kept beside each pack, as a small one may have had no room to name its sessions. */
const isPackLabel = struct({ created: text, taskId: maybe(text), sessions: list(text), tokens: number })

type PackLabel = TypeOf<typeof isPackLabel>

export interface SavedPack extends PackLabel {
  readonly file: string
}

const labelFileOf = (file: string): string => file.replace(/\.md$/, ".json")

export const savePack = (paths: Paths, label: PackLabel, markdown: string): SavedPack => {
  const time = label.created.slice(0, 19).replaceAll(":", "")
  const unique = crypto.randomUUID().slice(0, 6)
  const file = join(paths.handoffs, `${time}-${slugify(label.taskId ?? "session")}-${unique}.md`)
  // The label goes first, so that there is never a pack that `forget` cannot trace.
  replaceFile(labelFileOf(file), formatJson(label))
  replaceFile(file, markdown)
  return { ...label, file }
}

/** Newest first. */
export const savedPacks = (paths: Paths): Array<SavedPack> =>
  listFolder(paths.handoffs)
    .filter((name) => name.endsWith(".md"))
    .toReversed()
    .flatMap((name) => {
      const file = join(paths.handoffs, name)
      const label = readJson(labelFileOf(file))
      return isPackLabel(label) ? { ...label, file } : []
    })

export const removePacksOf = (paths: Paths, sessionIds: ReadonlyArray<string>): void => {
  for (const { file, sessions } of savedPacks(paths)) {
    if (!sessions.some((id) => sessionIds.includes(id))) continue
    rmSync(file, { force: true })
    rmSync(labelFileOf(file), { force: true })
  }
}
