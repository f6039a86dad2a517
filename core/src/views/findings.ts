import type { Finding } from "../scanner/pending.ts"
import { count } from "../text.ts"

/** A finding in a few words. `checkedOut` is left unnamed, since the row already shows it. */
export const describeFinding = (finding: Finding, checkedOut?: string): string => {
  const within = "within" in finding && finding.within ? ` in ${finding.within}` : ""
  switch (finding.kind) {
    case "dirty":
      return `${finding.count} uncommitted`
    case "unpushed":
      return `${finding.count} unpushed${finding.branch === checkedOut && !within ? "" : ` on ${finding.branch}`}${within}`
    case "unmerged":
      return `${finding.count} not in ${finding.base}`
    case "stash":
      return count(finding.count, "stash", "stashes") + within
    case "operation":
      return `${finding.operation} in progress`
    case "no-remote":
      return "no remote"
    case "unreadable":
      return `unreadable: ${finding.cause}`
  }
}

const MAX_BRANCHES_NAMED = 2

/** One phrase for each finding, except that a crowd of unpushed branches shares one. */
export const summariseFindings = (findings: ReadonlyArray<Finding>, checkedOut: string): Array<string> => {
  const elsewhere = findings.filter((finding) => finding.kind === "unpushed" && finding.branch !== checkedOut)
  if (elsewhere.length <= MAX_BRANCHES_NAMED)
    return findings.map((finding) => describeFinding(finding, checkedOut))
  return [
    ...findings
      .filter((finding) => !elsewhere.includes(finding))
      .map((finding) => describeFinding(finding, checkedOut)),
    `${elsewhere.length} unpushed branches`,
  ]
}
