import { copyFileSync } from "node:fs"
import { basename, join } from "node:path"
import type { Paths } from "../config/home.ts"
import { withTilde } from "../config/locations.ts"
import { Refused } from "../errors.ts"
import { formatJson, hashText, readJson, readText, replaceFile } from "../files.ts"
import { formatReport } from "./format.ts"
import type { Report, ReportFormat, SavedReport } from "./records.ts"

export const reportFile = (paths: Paths, name: string, format: ReportFormat): string =>
  join(paths.reports, `${name}.${format}`)

/** A file counts as edited unless it is what Ledge last wrote there. Call it under the store's lock. */
export const saveReport = (
  paths: Paths,
  report: Report,
  format: ReportFormat,
  force: boolean,
): SavedReport => {
  const [file, text] = [reportFile(paths, report.name, format), formatReport(report, format)]
  const hashesFile = join(paths.reports, ".written.json")
  const hashes = (readJson(hashesFile) ?? {}) as Readonly<Record<string, string>>
  const before = readText(file)
  const isEdited = before !== undefined && before !== text && hashText(before) !== hashes[basename(file)]
  if (isEdited && !force)
    throw new Refused({
      message: `${withTilde(file)} was edited, so it is left as it is. --force overwrites it.`,
    })
  const backup = isEdited ? `${file}.bak` : undefined
  if (backup) copyFileSync(file, backup)
  replaceFile(file, text)
  replaceFile(hashesFile, formatJson({ ...hashes, [basename(file)]: hashText(text) }))
  return { file, backup }
}
