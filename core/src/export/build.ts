import type { Database } from "bun:sqlite"
import type { Tokens } from "../agents/events.ts"
import { addTokens } from "../agents/tokens.ts"
import type { Privacy } from "../history/privacy.ts"
import { detailOf } from "../history/stored-event.ts"
import { joinParagraphs } from "../text.ts"
import { bodyOf, MAIN, type Part, partsUnder } from "./spool.ts"
import type { Call, Result, Snapshot, Step, Trajectory } from "./trajectory.ts"

export interface Building {
  readonly spool: Database
  readonly sessionId: string
  /** History's text passes the present rules too, which may be stricter than those it was stored under. */
  readonly words: Privacy["words"]
  /** The turn that a prompt's key begins. */
  readonly turns: ReadonlyMap<number, number>
  readonly snapshots: ReadonlyMap<number, Snapshot>
}

const SPOKEN = "('prompt', 'reply', 'tool-call', 'compaction')"

/** Whether history had to stand in for a transcript, or has only the tokens of a sub-agent. */
export const isAbridged = (spool: Database): boolean =>
  spool
    .query(
      `SELECT 1 FROM parts WHERE kind IN ${SPOKEN} AND key NOT IN (SELECT key FROM bodies)
       UNION ALL SELECT 1 FROM parts WHERE kind = 'command' AND -parent NOT IN (SELECT key FROM bodies)
       UNION ALL SELECT 1 FROM parts WHERE agent <> '${MAIN}' GROUP BY agent HAVING min(kind = 'usage') LIMIT 1`,
    )
    .get() !== null

/** A format without usage does not say where a response ends. There, speech after a call begins the next. */
const responsesAmong = (parts: ReadonlyArray<Part>): Array<ReadonlyArray<Part>> => {
  if (parts.some(({ kind }) => kind === "usage")) return [parts]
  const responses: Array<Array<Part>> = []
  parts.forEach((part, index) => {
    if (index === 0 || (part.kind !== "tool-call" && parts[index - 1]?.kind === "tool-call"))
      responses.push([])
    responses.at(-1)?.push(part)
  })
  return responses
}

const callOf = ({ spool, words }: Building, call: Part, embedded: ReadonlyMap<string, string>): Call => {
  const [input, result] = [bodyOf(spool, call.key), bodyOf(spool, -call.key)]
  const outcomes = partsUnder(spool, call.key)
  const commands = outcomes.filter(({ kind }) => kind === "command")
  const recalled = (command: Part): Result => {
    const { output = "", exitCode } = detailOf(command)
    return { text: words(output), isError: Boolean(exitCode), exitCode }
  }
  const summary = (): object => {
    const plan = outcomes.find(({ kind }) => kind === "plan")
    const items = plan && detailOf(plan).items?.map(({ text, status }) => `[${status}] ${text}`)
    const texts = {
      target: commands.length > 0 ? "" : call.text,
      command: commands
        .map(({ text }) => text)
        .join("\n")
        .trim(),
      plan: joinParagraphs(plan?.text ?? "", items?.join("\n")),
    }
    const shown = Object.entries(texts).map(([name, text]) => [name, words(text ?? "")])
    return Object.fromEntries(shown.filter(([, text]) => text))
  }
  const exitCode = commands.length === 1 ? detailOf(commands[0] as Part).exitCode : undefined
  return {
    id: `call_${call.key.toString(36)}`,
    tool: call.name || "unknown",
    input: input ? JSON.parse(input.body) : summary(),
    results: result
      ? [{ text: result.body, isError: result.isError === 1, exitCode }]
      : commands.map(recalled),
    children: outcomes.flatMap(({ kind, name }) => (kind === "subagent" && name && embedded.get(name)) || []),
  }
}

const stepOf = (
  building: Building,
  parts: ReadonlyArray<Part>,
  embedded: ReadonlyMap<string, string>,
): Step | undefined => {
  const { spool, words, turns, snapshots } = building
  // Reasoning is shown only beside something that history holds.
  const held = parts.filter(({ kind }) => kind !== "reasoning")
  const [first] = held
  if (first === undefined) return undefined
  const kind = first.kind === "prompt" || first.kind === "compaction" ? first.kind : "response"
  const textOf = (wanted: Part["kind"]): string =>
    parts
      .filter((part) => part.kind === wanted)
      .map(({ key, text }) => bodyOf(spool, key)?.body ?? words(text ?? ""))
      .filter(Boolean)
      .join("\n\n")
  const usage = held.find((part) => part.kind === "usage")
  const turn = turns.get(first.key)
  const hasBody = spool.query("SELECT 1 FROM bodies WHERE key = ?")
  const isRecalled = ({ key, kind }: Part): boolean =>
    !hasBody.get(key) ||
    (kind === "tool-call" &&
      !hasBody.get(-key) &&
      partsUnder(spool, key).some((part) => part.kind === "command"))
  return {
    kind,
    at: first.at,
    text: textOf(kind === "response" ? "reply" : kind),
    reasoning: textOf("reasoning"),
    calls: held.filter((part) => part.kind === "tool-call").map((call) => callOf(building, call, embedded)),
    usage: usage && { model: usage.name ?? "", tokens: usage },
    turn,
    snapshot: turn === undefined ? undefined : snapshots.get(turn),
    isCopied: held.every(({ isCopied }) => isCopied),
    isAbridged: held.some((part) => part !== usage && isRecalled(part)),
  }
}

function* stepsOf(building: Building, agent: string, embedded: ReadonlyMap<string, string>): Generator<Step> {
  const { spool } = building
  const order = spool
    .query<unknown, [string]>(
      `SELECT parent FROM parts WHERE agent = ? AND (kind IN ${SPOKEN} OR kind = 'usage')
       GROUP BY parent ORDER BY min(at), min(place)`,
    )
    .values(agent)
  for (const [key] of order) {
    // A call that names no response is its own step, and its outcomes then share its parent.
    const parts = partsUnder(spool, Number(key)).filter(
      ({ kind }) => kind !== "command" && kind !== "plan" && kind !== "subagent",
    )
    for (const response of responsesAmong(parts)) {
      const step = stepOf(building, response, embedded)
      if (step) yield step
    }
  }
}

/** Each sub-agent goes inside the one that started it, or else inside the session. */
export const buildTrajectory = (building: Building): Trajectory => {
  const { spool, sessionId } = building
  const agents = spool
    .query<{ agent: string }, []>(
      `SELECT agent FROM parts WHERE agent <> '${MAIN}' AND (kind IN ${SPOKEN} OR kind = 'usage')
       GROUP BY agent ORDER BY min(at), agent`,
    )
    .all()
    .map(({ agent }) => agent)
  const spawns = spool
    .query<Pick<Part, "agent" | "name">, []>(
      "SELECT agent, name FROM parts WHERE kind = 'subagent' ORDER BY at DESC, place DESC",
    )
    .all()
  const starters = new Map(spawns.map(({ name, agent }) => [name, agent]))
  const rank = new Map(agents.map((agent, index) => [agent, index]))
  // A starter began before what it started, which also rules out a circle.
  const families = Map.groupBy(agents, (agent, index) => {
    const starter = starters.get(agent) ?? MAIN
    return (rank.get(starter) ?? Infinity) < index ? starter : MAIN
  })
  const idOf = (agent: string): string => (agent === MAIN ? sessionId : `${sessionId}/${agent}`)

  const build = (agent: string): Trajectory => {
    const family = families.get(agent) ?? []
    const children = family.map(build)
    const tokens = spool
      .query<Tokens, [string]>(
        `SELECT total(input) AS input, total(output) AS output, total(cacheRead) AS cacheRead,
           total(cacheWrite) AS cacheWrite FROM parts WHERE agent = ? AND kind = 'usage'`,
      )
      .get(agent) as Tokens
    for (const child of children) addTokens(tokens, child.tokens)
    const first = spool
      .query<Pick<Part, "name">, [string]>(
        "SELECT name FROM parts WHERE agent = ? AND kind = 'usage' ORDER BY at, place LIMIT 1",
      )
      .get(agent)
    const embedded = new Map(family.map((child) => [child, idOf(child)]))
    const steps = (): Iterable<Step> => stepsOf(building, agent, embedded)
    return { id: idOf(agent), model: first?.name || undefined, tokens, steps, children }
  }
  return build(MAIN)
}
