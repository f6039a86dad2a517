/** Folders that say nothing about what is in them. */
const CONTAINER =
  /^(?:src|lib|libs|source|sources|packages|apps?|crates|pkg|internal|cmd|main|java|com|org|modules)$/i
/** Files that come along with a change to something else. */
const SUPPORTING =
  /(?:^|\/)(?:tests?|__tests__|specs?|docs?|fixtures)\/|[._-](?:test|spec)\.|\.(?:md|lock|snap)$/i

const areaOfFile = (file: string): string | undefined =>
  file
    .split("/")
    .slice(0, -1)
    .filter((folder) => !CONTAINER.test(folder))
    .slice(0, 2)
    .join("/") || undefined

export interface ChangedFile {
  readonly path: string
  readonly isNew: boolean
}

/** New files say more about a commit than the old ones that it had to touch. */
const weightOf = ({ path, isNew }: ChangedFile): number => (SUPPORTING.test(path) ? 0.25 : isNew ? 4 : 1)

export const sizeOf = (files: ReadonlyArray<ChangedFile>): number =>
  files.reduce((sum, file) => sum + weightOf(file), 0)

/** The folder, at most two names deep, in which most of a commit lies. */
export const areaOf = (files: ReadonlyArray<ChangedFile>): string | undefined => {
  const placed = files.map((file) => ({ ...file, area: areaOfFile(file.path) })).filter(({ area }) => area)
  const heaviest = (some: typeof placed, depth: number): typeof placed =>
    [...Map.groupBy(some, ({ area }) => area?.split("/", depth).join()).values()].sort(
      (left, right) => sizeOf(right) - sizeOf(left),
    )[0] ?? []
  const top = heaviest(placed, 1)
  const deep = heaviest(top, 2)
  return 5 * sizeOf(deep) > 2 * sizeOf(top) ? deep[0]?.area : top[0]?.area?.split("/")[0]
}
