import type { Timestamp } from "../calendar.ts"
import { appendLog, readLogLines, replaceFile } from "../files.ts"
import { clip, oneLine } from "../text.ts"

export interface CaptureResult {
  /** `captured` and `failed` concern the model. The facts that need none are recorded in every case that can be. */
  readonly outcome: "captured" | "skipped" | "failed"
  readonly sessionId: string
  readonly taskId?: string | undefined
  readonly lines?: number | undefined
  readonly created?: boolean | undefined
  readonly reason: string
}

export const describeCapture = ({
  outcome,
  sessionId,
  taskId,
  lines,
  created,
  reason,
}: CaptureResult): string =>
  [
    outcome,
    `session=${sessionId}`,
    `task=${taskId ?? "-"}`,
    lines && `lines=${lines}`,
    created && "created",
    clip(oneLine(reason), 300),
  ]
    .filter(Boolean)
    .join(" ")

export const logCapture = (file: string, at: Timestamp, result: CaptureResult): void =>
  appendLog(file, `${at} ${describeCapture(result)}`)

export const dropFromLog = (file: string, sessionIds: ReadonlyArray<string>): void => {
  const dropped = new Set(sessionIds.map((id) => `session=${id}`))
  for (const generation of [file, `${file}.1`]) {
    const lines = readLogLines(generation)
    const kept = lines.filter((line) => !dropped.has(line.split(" ")[2] ?? ""))
    if (kept.length < lines.length) replaceFile(generation, kept.join("\n"))
  }
}
