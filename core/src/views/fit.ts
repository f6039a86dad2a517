import { clip, count } from "../text.ts"

const MAX_BRIEF_LINES = 40
const MAX_BRIEF_CHARACTERS = 4000
/** Room for the line that says what was cut. */
const NOTICE_CHARACTERS = 60

export const fitsBrief = (lines: ReadonlyArray<string>): boolean =>
  lines.length <= MAX_BRIEF_LINES && lines.join("\n").length < MAX_BRIEF_CHARACTERS

/** Long paragraphs become several lines, so that shortening can keep part of one. */
export const briefLines = (text: string): Array<string> =>
  text
    .split("\n")
    .flatMap((line) =>
      line.trim() === ""
        ? []
        : line.length <= 400
          ? line
          : (line.match(/.{1,400}(?=\s|$)|.{1,400}/gsu) ?? []),
    )

export const briefLine = (text: string): string => clip(text, 300)

/** The first result that fits, as `build` keeps fewer and fewer of `total` lines. */
export const shrinkUntilFits = (
  total: number,
  build: (kept: number) => Array<string>,
  least = 0,
): Array<string> => {
  let kept = Math.min(total, MAX_BRIEF_LINES)
  while (kept > least && !fitsBrief(build(kept))) kept--
  return build(kept)
}

export const keepFirst = (lines: ReadonlyArray<string>, kept: number): Array<string> =>
  kept >= lines.length
    ? [...lines]
    : [
        ...lines.slice(0, kept),
        clip(`(${count(lines.length - kept, "more line")} left out)`, NOTICE_CHARACTERS),
      ]

export const keepLast = (lines: ReadonlyArray<string>, kept: number): Array<string> =>
  kept >= lines.length
    ? [...lines]
    : [`(${count(lines.length - kept, "older line")} left out)`, ...lines.slice(lines.length - kept)]
