import { copyFileSync, existsSync } from "node:fs"
import { basename, join } from "node:path"
import { type Fields, fieldsOf } from "../agents/loose.ts"
import { withTilde } from "../config/locations.ts"
import type { Paths } from "../config/paths.ts"
import { Refused } from "../errors.ts"
import { formatJson, hashText, readJson, readText, replaceFile } from "../files.ts"
import { formatReport } from "./format.ts"
import type { Report, ReportFormat, SavedReport } from "./records.ts"

export const reportFile = (paths: Paths, name: string, format: ReportFormat): string =>
  join(paths.reports, `${name}.${format}`)

const hashesFileOf = (paths: Paths): string => join(paths.reports, ".written.json")

const readHashes = (paths: Paths): Fields => fieldsOf(readJson(hashesFileOf(paths)))

const draftKey = (file: string): string => `${basename(file)} draft`

export const holdsDraft = (paths: Paths, file: string): boolean =>
  draftKey(file) in readHashes(paths) && existsSync(file)

/** A file counts as edited unless it is what Ledge last wrote there. Call it under the store's lock. */
export const saveReport = (
  paths: Paths,
  report: Report,
  format: ReportFormat,
  force: boolean,
): SavedReport => {
  const [file, text] = [reportFile(paths, report.name, format), formatReport(report, format)]
  const hashes = readHashes(paths)
  const before = readText(file)
  const isEdited = before !== undefined && before !== text && hashText(before) !== hashes[basename(file)]
  if (isEdited && !force)
    throw new Refused({
      message: `${withTilde(file)} was edited, so it is left as it is. --force overwrites it.`,
    })
  const backup = isEdited ? `${file}.bak` : undefined
  if (backup) copyFileSync(file, backup)
  replaceFile(file, text)
  const written = { [basename(file)]: hashText(text), [draftKey(file)]: report.draft?.model }
  replaceFile(hashesFileOf(paths), formatJson({ ...hashes, ...written }))
  return { file, backup }
}
