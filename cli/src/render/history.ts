import { relative } from "node:path"
import { totalOf } from "@ledge/core/agents/tokens.ts"
import { isInside, withTilde } from "@ledge/core/config/locations.ts"
import type { Hit, SessionPage, SessionSummary, Step, Turn } from "@ledge/core/history/records.ts"
import { clip, count, joinParagraphs, oneLine } from "@ledge/core/text.ts"
import {
  describeAmount,
  describeDuration,
  describeLeft,
  projectName,
  shortId,
} from "@ledge/core/views/amounts.ts"
import { shownSteps } from "@ledge/core/views/steps.ts"
import { describeAge, describeMoment } from "@ledge/core/views/time.ts"
import { accent, bold, dim, green, red } from "../terminal/output.ts"
import { cell, table } from "../terminal/table.ts"
import { checkbox, indent } from "./tasks.ts"

export const sessionTable = (sessions: ReadonlyArray<SessionSummary>, now: number): string =>
  table(
    sessions.map((session) => ({
      cells: [
        session.title || "(untitled)",
        cell(describeAge(session.lastActivity, now), dim),
        session.turns + session.activeSeconds > 0 ? describeDuration(session.activeSeconds) : "",
        describeLeft(session),
        cell(projectName(session.project), dim),
        cell(session.agent, dim),
        cell(shortId(session.id), dim),
      ],
    })),
  )

const stepLines = (step: Step, folder: string): Array<string> => {
  const line = clip(oneLine(step.text), 160)
  switch (step.kind) {
    case "reply":
      return [step.text]
    case "edit":
      return [
        `${green("±")} ${isInside(step.text, folder) ? relative(folder, step.text) : withTilde(step.text)}`,
      ]
    case "command":
      return [dim(`$ ${line}`) + (step.exitCode ? red(`  exit ${step.exitCode}`) : "")]
    case "commit":
      return [`${accent(`commit ${step.name}`)} ${line}`]
    case "pull":
      return [accent(step.text)]
    case "plan":
      return [
        step.text,
        ...(step.items ?? []).map(({ text, status }) => dim(`${checkbox(status === "done")} ${text}`)),
      ].filter(Boolean)
    case "subagent":
      return [dim(`sub-agent: ${line}`)]
    case "compaction":
      return [dim("(the conversation was compacted)")]
    case "tool-call":
      return []
  }
}

const turnText = ({ n, at, prompt, steps }: Turn, folder: string): string => {
  const lines = shownSteps(steps).flatMap((step) => stepLines(step, folder))
  const calls = steps.filter(({ kind }) => kind === "tool-call").length
  const facts = [describeMoment(at), calls > 0 && count(calls, "tool call")]
  return [
    `${bold(`Turn ${n}`)}  ${dim(facts.filter(Boolean).join(" · "))}`,
    indent(prompt.replace(/^/gm, "> ")),
    indent(lines.join("\n")),
  ]
    .filter(Boolean)
    .join("\n")
}

export const sessionText = (session: SessionPage): string => {
  const facts = [
    session.id,
    session.agent,
    session.folder && withTilde(session.folder),
    session.branch,
    session.taskId,
    ...(session.turns.length > 0
      ? [
          `${describeDuration(session.activeSeconds)} active`,
          `${describeAmount(totalOf(session.tokens))} tokens`,
        ]
      : ["no transcript was read"]),
    describeLeft(session),
  ]
  return joinParagraphs(
    `${bold(session.title || "(untitled)")}\n${dim(facts.filter(Boolean).join(" · "))}`,
    session.summary && `${dim("(model-written)")} ${session.summary}`,
    session.summary ?? "",
    ...session.turns.map((turn) => turnText(turn, session.folder ?? "")),
  )
}

const marked = ({ snippet, marks }: Hit): string =>
  marks.reduceRight(
    (text, [start, end]) => text.slice(0, start) + accent(text.slice(start, end)) + text.slice(end),
    snippet,
  )

export const hitList = (hits: ReadonlyArray<Hit>): string =>
  hits
    .map((hit) => {
      const source = hit.sessionId
        ? `${hit.agent} ${shortId(hit.sessionId)}${hit.turn ? ` turn ${hit.turn}` : ""}`
        : `${hit.kind} ${hit.taskId}`
      const facts = [hit.day, hit.project && projectName(hit.project), source].filter(Boolean).join(" · ")
      return `${bold(clip(hit.title || "(untitled)", 70))}  ${dim(facts)}\n  ${marked(hit)}`
    })
    .join("\n\n")
