import {
  applySplices,
  type Document,
  isBlank,
  readDocument,
  type Section,
  sectionsOf,
} from "../store/markdown/document.ts"
import type { LogEntry } from "../store/task/task.ts"
import { oneLine } from "../text.ts"

const ENTRY = /^\s*[-*+] (\d{4}-\d\d-\d\dT\S+) (.{1,300}?>): (.*)$/

const logSections = (document: Document): Array<Section> =>
  sectionsOf(document).filter(({ heading }) => heading === "log")

/** As they stand, so that a line which Ledge did not write is kept too. */
export const logLinesOf = (document: Document): Array<string> =>
  logSections(document).flatMap(({ start, end }) =>
    document.lines.slice(start, end).filter((line) => !isBlank(line)),
  )

export const parseLogLine = (line: string): LogEntry | undefined => {
  const [, at, who, what] = ENTRY.exec(line) ?? []
  return at && who && what !== undefined && !Number.isNaN(Date.parse(at)) ? { at, who, what } : undefined
}

export const formatLogLine = ({ at, who, what }: LogEntry): string => `- ${at} ${who}: ${oneLine(what)}`

export const withoutLog = (text: string): string => {
  const document = readDocument(text)
  const removals = logSections(document).map(({ start, end }) => ({ start: start - 1, end, lines: [] }))
  return applySplices(document, removals).trimEnd()
}

/** The text with these lines as its Log, which always comes last. */
export const withLog = (text: string, lines: ReadonlyArray<string>): string =>
  [withoutLog(text), "", "## Log", "", ...lines, ""].join(text.includes("\r\n") ? "\r\n" : "\n")
