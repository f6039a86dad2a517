import { withTilde } from "@ledge/core/config/locations.ts"
import type { CoreServices } from "@ledge/core/core.ts"
import { type Outcome, Refused } from "@ledge/core/errors.ts"
import { foldersOf } from "@ledge/core/scanner/pending-work.ts"
import { Scanner } from "@ledge/core/scanner/scanner.ts"
import { Store } from "@ledge/core/store/store.ts"
import type { Task } from "@ledge/core/store/task/task.ts"
import type { Proposal } from "@ledge/core/suggestions/propose.ts"
import { accept, decline, findProposal, listProposals, RECENT } from "@ledge/core/suggestions/suggestions.ts"
import { count } from "@ledge/core/text.ts"
import { describeAge } from "@ledge/core/views/time.ts"
import * as Effect from "effect/Effect"
import { type Command, command, type Reply } from "../command.ts"
import { bold, canAsk, dim, print, progressLine } from "../terminal/output.ts"
import { freshHistory } from "./filters.ts"

const describe = ({ suggestion: { id, title, repo, branch, evidence, lastActivity } }: Proposal): string => {
  const place = [repo && withTilde(repo), branch].filter(Boolean).join(" on ")
  const facts = [place, evidence, describeAge(lastActivity, Date.now())].filter(Boolean)
  return `${dim(id)}  ${bold(title)}\n${" ".repeat(id.length)}  ${dim(facts.join(" · "))}`
}

const outcomeOf = (accepted: ReadonlyArray<Task>, declined: ReadonlyArray<Proposal>): Reply => ({
  json: { accepted, declined: declined.map(({ suggestion }) => suggestion.id) },
  text: () =>
    [
      ...accepted.map(({ id, sessions }) => `Added ${id}, with ${count(sessions.length, "session")}.`),
      ...(declined.length > 0 ? [`Declined ${count(declined.length, "suggestion")}.`] : []),
    ].join("\n") || "Nothing was changed.",
})

const askAbout: (proposals: ReadonlyArray<Proposal>) => Outcome<Reply, CoreServices> = Effect.fnUntraced(
  function* (proposals) {
    const accepted: Array<Task> = []
    const declined: Array<Proposal> = []
    for (const [index, proposal] of proposals.entries()) {
      print(`\n${describe(proposal)}`)
      const question = `${index + 1}/${proposals.length} Add it? [y]es, [r]ename, [n]ever, [s]kip, [q]uit`
      // At the end of input there is no answer at all.
      const answer = (prompt(question, "s") ?? "q").trim().toLowerCase()[0]
      if (answer === "q") break
      if (answer === "y") accepted.push(yield* accept(proposal))
      if (answer === "r") accepted.push(yield* accept(proposal, prompt("Title:")?.trim() || undefined))
      if (answer === "n") {
        yield* decline(proposal)
        declined.push(proposal)
      }
    }
    return outcomeOf(accepted, declined)
  },
)

export const suggest: Command = command({
  name: "suggest",
  summary: "Propose tasks from recent sessions and pending branches",
  details: "On a terminal it asks about each. Elsewhere it lists them with their ids. No model is called.",
  flags: {
    since: { value: "day", help: `work from this day on, or all; ${RECENT} by default` },
    accept: { value: "suggestion", repeats: true, help: "make this one a task" },
    decline: { value: "suggestion", repeats: true, help: "never suggest this one again" },
    yes: { help: "accept every one that is not declined" },
  },
  run: Effect.fnUntraced(function* ({ flags }) {
    const history = yield* freshHistory
    const folders = foldersOf((yield* (yield* Store).list).tasks)
    const scan = yield* (yield* Scanner).scan(folders, progressLine("Scanning repositories"))
    const proposals = yield* listProposals(scan, flags.since)

    if (flags.yes || flags.accept || flags.decline) {
      const named = (ids: ReadonlyArray<string> = []): Outcome<Array<Proposal>> =>
        Effect.forEach(new Set(ids), (id) => findProposal(proposals, id))
      const [wanted, unwanted] = [yield* named(flags.accept), yield* named(flags.decline)]
      if (wanted.some((proposal) => unwanted.includes(proposal))) {
        return yield* new Refused({ message: "A suggestion cannot be both accepted and declined." })
      }
      yield* Effect.forEach(unwanted, decline)
      const chosen = flags.yes ? proposals.filter((proposal) => !unwanted.includes(proposal)) : wanted
      return outcomeOf(yield* Effect.forEach(chosen, (proposal) => accept(proposal)), unwanted)
    }
    if (proposals.length > 0 && canAsk() && !flags.json) return yield* askAbout(proposals)

    const advice =
      (yield* history.health).sessions === 0
        ? " `ledge sync` reads your past sessions."
        : flags.since === "all"
          ? ""
          : " `--since all` looks further back."
    return {
      json: proposals.map(({ suggestion }) => suggestion),
      text: () => proposals.map(describe).join("\n") || `Nothing to suggest.${advice}`,
      notices: proposals.length > 0 && !flags.json ? ["Add --accept <id>, --decline <id> or --yes."] : [],
    }
  }),
})
