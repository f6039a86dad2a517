import type { Tokens } from "../agents/events.ts"
import { timestampAt } from "../calendar.ts"
import { joinParagraphs, oneLine } from "../text.ts"
import type { Call, Result, SessionExport, Step, Trajectory } from "./trajectory.ts"

const inline = (text: string): string => oneLine(text).replace(/[\\`*_[\]<>&#~|$]/g, "\\$&")

/** In a fence longer than any inside it, no text can become a heading, a link or HTML. */
const fenced = (text: string, language = "text"): string => {
  let longest = 2
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length)
  const fence = "`".repeat(longest + 1)
  return text && `${fence}${language}\n${text}\n${fence}`
}

const labelled = (label: string, text: string): string => text && `${label}:\n\n${fenced(text)}`

const describeTokens = ({ input, output, cacheRead, cacheWrite }: Tokens): string =>
  `${input} input, ${output} output, ${cacheRead} cache read, ${cacheWrite} cache write`

const resultText = ({ text, isError, exitCode }: Result): string => {
  const label = `${isError ? "Error" : "Result"}${exitCode === undefined ? "" : `, exit code ${exitCode}`}`
  return labelled(label, text) || `${label}.`
}

const callText = ({ tool, input, results, children }: Call): string =>
  joinParagraphs(
    `#### ${inline(tool)}`,
    Object.keys(input).length > 0 ? fenced(JSON.stringify(input, null, 2), "json") : "",
    ...results.map(resultText),
    ...children.map((child) => `Started sub-agent ${inline(child)}.`),
  )

const stepText = (step: Step): string => {
  const { kind, turn, usage, snapshot } = step
  const name = { prompt: "Prompt", response: "Response", compaction: "Compaction" }[kind]
  const facts = [
    timestampAt(step.at),
    usage && inline(usage.model),
    step.isCopied && "copied from an earlier session",
    step.isAbridged && "abridged",
    snapshot?.before && `snapshot before ${snapshot.before}`,
    snapshot?.after && `snapshot after ${snapshot.after}`,
  ]
  return joinParagraphs(
    turn === undefined ? "" : `## Turn ${turn}`,
    `### ${name}`,
    facts.filter(Boolean).join(" · "),
    labelled("Reasoning", step.reasoning),
    step.reasoning ? labelled("Reply", step.text) : fenced(step.text),
    ...step.calls.map(callText),
  )
}

function* trajectoryText({ steps, children }: Trajectory): Generator<string> {
  for (const step of steps()) yield `\n${stepText(step)}\n`
  for (const child of children) {
    yield `\n## Sub-agent ${inline(child.id)}\n\nTokens: ${describeTokens(child.tokens)}\n`
    yield* trajectoryText(child)
  }
}

export function* markdownOf(session: SessionExport): Generator<string> {
  const { title, agent, version, folder, branch, usd, notes, root } = session
  const facts = {
    Session: root.id,
    Agent: `${agent} ${version ?? ""}`,
    Folder: folder,
    Branch: branch,
    Tokens: describeTokens(root.tokens),
    Cost: usd === undefined ? undefined : `${usd.toFixed(2)} USD`,
  }
  const list = Object.entries(facts).flatMap(([name, value]) => (value ? `- ${name}: ${inline(value)}` : []))
  yield `${joinParagraphs(`# ${inline(title || "Untitled")}`, list.join("\n"), ...notes.map(inline))}\n`
  yield* trajectoryText(root)
}
