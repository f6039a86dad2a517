import { withTilde } from "@ledge/core/config/locations.ts"
import { describePull } from "@ledge/core/outside/outside.ts"
import type { Finding, MergedBranch } from "@ledge/core/scanner/pending.ts"
import { count, joinParagraphs } from "@ledge/core/text.ts"
import { describeFinding, summariseFindings } from "@ledge/core/views/findings.ts"
import { isPending, type PendingRow } from "@ledge/core/views/pending.ts"
import { describeAge } from "@ledge/core/views/time.ts"
import { amber, bold, dim, red } from "../terminal/output.ts"
import { cell, type Row, table } from "../terminal/table.ts"
import { pullCell } from "./outside.ts"

const FILES_SHOWN = 8

const isUnreadable = (finding: Finding): boolean => finding.kind === "unreadable"

const summaryRow = (row: PendingRow): Row => ({
  cells: [
    withTilde(row.repo),
    cell(row.branch, dim),
    cell(
      summariseFindings(
        row.findings.filter((finding) => !isUnreadable(finding)),
        row.branch,
      ).join(", "),
      amber,
    ),
    pullCell(row.pull),
    cell(describeAge(row.lastActivity, Date.now()), dim),
    cell(row.task?.id, dim),
  ],
  details: row.findings.filter(isUnreadable).map((finding) => cell(describeFinding(finding), red)),
})

/** One line a checkout, newest first, with older and dismissed work folded into a count. */
export const pendingTable = (rows: ReadonlyArray<PendingRow>): string => {
  const pending = rows.filter(isPending)
  const recent = pending
    .filter(({ older }) => !older)
    .sort((a, b) => Date.parse(b.lastActivity) - Date.parse(a.lastActivity))
  const folded = [
    pending.length > recent.length && `${pending.length - recent.length} older`,
    rows.length > pending.length && `${rows.length - pending.length} dismissed`,
  ].filter(Boolean)
  const foldLine = folded.length > 0 && dim(`  ${folded.join(", ")}: see \`ledge pending --all\``)
  return [table(recent.map(summaryRow)), foldLine].filter(Boolean).join("\n")
}

const evidenceOf = (finding: Finding, row: PendingRow): Array<string> => {
  const rest = (total: number, shown: number): Array<string> =>
    total > shown ? [`and ${total - shown} more`] : []
  if (finding.kind === "dirty") {
    const files = row.dirty.slice(0, FILES_SHOWN).map(({ code, path }) => `${code} ${path}`)
    return [...files, ...rest(finding.count, files.length)]
  }
  if ("commits" in finding) {
    const commits = finding.commits.map(({ sha, subject }) => `${sha.slice(0, 7)} ${subject}`)
    return [...commits, ...rest(finding.count, commits.length)]
  }
  return finding.kind === "stash" ? [finding.subject] : []
}

const findingLines = (finding: Finding, row: PendingRow, isDismissed: boolean): Array<string> => {
  const remarks = [
    "at" in finding && describeAge(finding.at, Date.now()),
    finding.kind === "unpushed" && finding.upstream === "gone" && "its upstream is gone",
    isDismissed && "dismissed",
  ].filter(Boolean)
  const colour = isDismissed ? dim : isUnreadable(finding) ? red : amber
  return [
    `  ${colour(describeFinding(finding))}  ${dim(remarks.join(", "))}`.trimEnd(),
    ...evidenceOf(finding, row).map((line) => `    ${line}`),
  ]
}

export const pendingDetails = (rows: ReadonlyArray<PendingRow>): string =>
  joinParagraphs(
    ...rows.map((row) =>
      [
        `${bold(withTilde(row.repo))}  ${dim([row.branch, row.pull && describePull(row.pull), row.task?.id].filter(Boolean).join(" · "))}`.trimEnd(),
        ...row.findings.flatMap((finding) => findingLines(finding, row, false)),
        ...(row.dismissed ?? []).flatMap((finding) => findingLines(finding, row, true)),
      ].join("\n"),
    ),
  )

/** Valid as a shell script: everything but the commands is a comment. */
export const mergedScript = (branches: ReadonlyArray<MergedBranch>): string =>
  joinParagraphs(
    ...branches.map(({ branch, into, how, ignored = [], commands }) => {
      const named = ignored
        .slice(0, FILES_SHOWN)
        .map((path) => JSON.stringify(path))
        .join(", ")
      return [
        dim(`# ${branch} reached ${into} by ${how}`),
        ...(named
          ? [amber(`# Its worktree also holds ${count(ignored.length, "ignored path")}: ${named}`)]
          : []),
        ...commands,
      ].join("\n")
    }),
  )
