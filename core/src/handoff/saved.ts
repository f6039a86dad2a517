import { rmSync } from "node:fs"
import { join } from "node:path"
import * as Schema from "effect/Schema"
import type { Paths } from "../config/home.ts"
import { formatJson, listFolder, readJson, replaceFile } from "../files.ts"
import { slugify } from "../store/task/identity.ts"

/** Kept beside each pack, as a small one may have had no room to name its sessions. */
const PackLabel = Schema.Struct({
  created: Schema.String,
  taskId: Schema.optional(Schema.String),
  sessions: Schema.Array(Schema.String),
  tokens: Schema.Finite,
})

type PackLabel = typeof PackLabel.Type

export interface SavedPack extends PackLabel {
  readonly file: string
}

const labelFileOf = (file: string): string => file.replace(/\.md$/, ".json")

export const savePack = (paths: Paths, label: PackLabel, text: string): SavedPack => {
  const time = label.created.slice(0, 19).replaceAll(":", "")
  const unique = crypto.randomUUID().slice(0, 6)
  const file = join(paths.handoffs, `${time}-${slugify(label.taskId ?? "session")}-${unique}.md`)
  // The label goes first, so that there is never a pack that `forget` cannot trace.
  replaceFile(labelFileOf(file), formatJson(label))
  replaceFile(file, text)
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
      return Schema.is(PackLabel)(label) ? { ...label, file } : []
    })

export const removePacksOf = (paths: Paths, sessionIds: ReadonlyArray<string>): void => {
  for (const { file, sessions } of savedPacks(paths)) {
    if (!sessions.some((id) => sessionIds.includes(id))) continue
    rmSync(file, { force: true })
    rmSync(labelFileOf(file), { force: true })
  }
}
