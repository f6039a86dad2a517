import type { SessionSummary } from "../history/records.ts"
import { count } from "../text.ts"

/** `45s`, `12m`, `3h 05m`. */
export const describeDuration = (seconds: number): string => {
  const minutes = Math.round(seconds / 60)
  if (minutes < 60) return seconds < 60 ? `${Math.round(seconds)}s` : `${minutes}m`
  return `${Math.floor(minutes / 60)}h ${String(minutes % 60).padStart(2, "0")}m`
}

/** `950`, `12.3k`, `4.56M`. `Intl` would add a third to a command's run time. */
export const describeAmount = (amount: number): string => {
  const rounded = Number(amount.toPrecision(3))
  const scale = Math.max(0, Math.min(4, Math.floor(Math.log10(rounded) / 3)))
  return `${Number((rounded / 1000 ** scale).toPrecision(3))}${["", "k", "M", "B", "T"][scale]}`
}

/** What a session left behind, in a few words. */
export const describeLeft = ({
  files,
  commits,
  pulls,
}: Pick<SessionSummary, "files" | "commits" | "pulls">): string =>
  [[files, "file"] as const, [commits, "commit"] as const, [pulls, "PR"] as const]
    .flatMap(([things, noun]) => (things.length > 0 ? count(things.length, noun) : []))
    .join(", ")

/** A project is named in the config, or else is a path. */
export const projectName = (project: string): string =>
  /^(?:[A-Z]:)?[/\\]/i.test(project) ? (project.split(/[/\\]/).findLast(Boolean) ?? project) : project

/** Codex's ids open with the time, so sessions of the same minute share their first eight digits. */
export const shortId = (sessionId: string): string => sessionId.slice(0, sessionId[14] === "7" ? 13 : 8)
