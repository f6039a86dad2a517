import { basename } from "node:path"
import { clip, oneLine } from "../text.ts"

export interface TitleClues {
  /** Oldest first, as are the subjects of commits. */
  readonly sessions: ReadonlyArray<{ readonly title: string; readonly opening: string }>
  readonly subjects: ReadonlyArray<string>
  readonly branch: string | undefined
  readonly files: ReadonlyArray<string>
}

const TITLE_CHARACTERS = 72
const PLEASANTRIES =
  /^(?:(?:hi|hey|ok|okay|so|now|please|let'?s|(?:can|could|would) you|i (?:do |would |'d )?(?:want|need|like)(?: you)? to|i think we (?:can|should)(?: also)?)[,\s]+)+/i
const LABEL = /^(?:plan|feat|fix|chore|docs|refactor|test|perf|build|ci|style)(?:\([^)]*\))?!?:\s*/i
const EMPTY_SUBJECT = /^(?:wip\b|fixup!|squash!|merge )/i

const isTelling = (text: string): boolean => /\S\s+\S/.test(text) || /[^\p{ASCII}]{4}/u.test(text)

/** `ana/eng-12-retry-webhooks` says "retry webhooks". Generated names end in a run of hex or digits. */
const wordsOfBranch = (branch: string): string =>
  (branch.split("/").at(-1) ?? "")
    .replace(/^(?:[a-z]+-)?\d+[-_]|[-_](?=[a-f]*\d)[\da-f]{4,}$/gi, "")
    .replace(/[-_]+/g, " ")

const requestOf = (prompt: string): string => {
  const [sentence = ""] = prompt.trim().split(/(?<=[.?!])\s|[\n。？！]/)
  const request = sentence.replace(PLEASANTRIES, "").replace(/,? (?:(?:can|could) you\b.*|please\W*)$/i, "")
  // A long sentence usually makes its point in its first clause.
  return request.length > TITLE_CHARACTERS ? (/^.{24,}?(?=[,;] )/.exec(request)?.[0] ?? request) : request
}

/** A session that no one named goes by the start of its first prompt. */
const isNamed = ({ title, opening }: TitleClues["sessions"][number]): boolean =>
  !oneLine(opening).startsWith(title.replace(/…$/, ""))

const tidy = (text: string): string => {
  const bare = oneLine(text).replace(/(?<![.?!:\s])[.?!:\s]+$/, "")
  const short =
    bare.length > TITLE_CHARACTERS ? clip(bare, TITLE_CHARACTERS).replace(/(?<=.{40})\s\S*…$/, "…") : bare
  // A path or an identifier keeps its case.
  return short.replace(/^\p{Ll}(?=\p{Ll}*(?:\s|$))/u, (letter) => letter.toUpperCase())
}

/** The best of what someone already called this work. A prompt comes late, as it is rarely written as a name. */
export const titleOf = ({ sessions, subjects, branch, files }: TitleClues): string => {
  const said = [...new Set(subjects)].filter((subject) => !EMPTY_SUBJECT.test(subject))
  const candidates = [
    ...sessions.filter(isNamed).map(({ title }) => title),
    ...(said.length === 1 ? said : []),
    wordsOfBranch(branch ?? ""),
    ...said,
    ...sessions.map(({ opening }) => requestOf(opening)),
  ].map((candidate) => tidy(candidate.replace(LABEL, "")))
  return candidates.find(isTelling) ?? tidy(`Work on ${branch ?? basename(files[0] ?? "unpushed commits")}`)
}
