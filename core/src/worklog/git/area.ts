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

/** The folder, at most two names deep, in which most of a commit's own files lie. */
export const areaOf = (files: ReadonlyArray<string>): string | undefined => {
  const own = files.filter((file) => !SUPPORTING.test(file))
  const areas = (own.length > 0 ? own : files).flatMap((file) => areaOfFile(file) ?? [])
  const largest = (names: ReadonlyArray<string>, key: (name: string) => unknown): Array<string> =>
    [...Map.groupBy(names, key).values()].sort((left, right) => right.length - left.length)[0] ?? []
  const inTop = largest(areas, (area) => area.split("/")[0])
  const deepest = largest(inTop, (area) => area)
  return 2 * deepest.length > inTop.length ? deepest[0] : inTop[0]?.split("/")[0]
}
