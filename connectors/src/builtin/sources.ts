import type { Notice } from "@ledge/core/outside/items.ts"
import { messageOf } from "@ledge/core/thrown.ts"

/** One host or one calendar. Its name is shown, so it holds nothing private. */
export interface Source<A> {
  readonly name: string
  readonly read: () => Promise<ReadonlyArray<A>>
}

/**
 * Reads them side by side. One that fails becomes a notice beside the others' items. When all fail so does
 * the connector, which makes the runner keep the last good result.
 */
export const readSources = async <A>(sources: ReadonlyArray<Source<A>>): Promise<Array<A | Notice>> => {
  const failures: Array<string> = []
  const results = await Promise.all(
    sources.map(({ name, read }, index) =>
      read().catch((error: unknown): Array<Notice> => {
        const [title, detail] = [`${name} could not be read`, messageOf(error)]
        failures[index] = `${title}: ${detail}`
        return [{ type: "notice", title, detail }]
      }),
    ),
  )
  if (failures.filter(Boolean).length === sources.length) throw new Error(failures.join("\n"))
  return results.flat()
}
