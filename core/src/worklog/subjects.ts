import type { Fact } from "./fact.ts"
import type { Wording } from "./records.ts"

const CONVENTIONAL =
  /^(feat|fix|perf|refactor|revert|docs?|tests?|chore|ci|build|style)(?:\(([^)]+)\))?!?: +(.+)/i
const UPKEEP_TYPE = /^(?:docs?|tests?|chore|ci|build|style)$/i
const UPKEEP_WORDS =
  /^(?:(?:fixup|squash|amend)!|(?:wip|test|document|add tests?|update (?:the )?docs?|bump|lint|fmt|reformat|tidy|clean ?up|checkpoint|address (?:review|comments|feedback))\b|(?:fix|update|format)\w*(?: (?:the |a )?(?:tests?|lint\w*|ci|build|readme(?:\.md)?|changelog|deps|dependencies|lock ?file))?\.?$)|\btypos?\b/i

export const wordingOf = ({ text, isModelWritten, agent }: Wording): Wording => ({
  text,
  isModelWritten,
  agent,
})

/** A commit that a colleague would count, and not name. */
export const isUpkeep = ({ text }: Fact): boolean =>
  UPKEEP_TYPE.test(CONVENTIONAL.exec(text)?.[1] ?? "") || UPKEEP_WORDS.test(text)

/** What a commit is about: the scope that its subject gives, or else the folder that it changed most. */
export const topicOf = ({ text, area }: Fact): string | undefined => CONVENTIONAL.exec(text)?.[2] ?? area

const FIXING = /^(?:fix|correct|repair|resolve|prevent|avoid|handle|stop|guard|don't|do not)/i

/** A subject as a sentence, without its `feat(scope):`. */
export const sentenceOf = (fact: Wording): Wording => {
  const [, type, , rest] = CONVENTIONAL.exec(fact.text) ?? []
  const text =
    rest === undefined
      ? fact.text
      : type?.toLowerCase() === "fix" && !FIXING.test(rest)
        ? `Fix: ${rest}`
        : rest
  // A name such as iOS or retry_worker keeps its case.
  const capital = text.replace(/^[a-z](?=[a-z]*(?: |$))/, (letter) => letter.toUpperCase())
  return { ...wordingOf(fact), text: capital.replace(/(?<!\.)\.$/, "") }
}

const PLEASANTRY =
  /^(?:(?:hi|hey|ok(?:ay)?|please|now|so|plan|(?:can|could|would|will) you|let's|I(?:'d| would| do)? (?:like|want|need)(?: you)? to)[\s,:!]+)+/i

/** A session's title is often its first prompt, cut short. This keeps the request, up to a whole word. */
export const gistOf = (title: string): string => {
  const request = title.replace(PLEASANTRY, "") || title
  const [clause] = /^.{20,}?(?=[.?!] |[。？！]|, I\b)/u.exec(request) ?? []
  return sentenceOf({ text: clause ?? request.replace(/,? \S{0,24}…$/u, "…") }).text
}

/** The commits that most deserve a mention come first. */
export const byWeight = (left: Fact, right: Fact): number =>
  Number(isUpkeep(left)) - Number(isUpkeep(right)) ||
  (right.size ?? 0) - (left.size ?? 0) ||
  left.at - right.at
