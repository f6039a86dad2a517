import { installedAgents, programOf } from "@ledge/core/agents/installed.ts"
import { checked } from "@ledge/core/agents/launch.ts"
import { folderOf } from "@ledge/core/capture/task-folder.ts"
import { Config } from "@ledge/core/config/config.ts"
import type { CoreServices } from "@ledge/core/core.ts"
import type { Outcome } from "@ledge/core/errors.ts"
import { Store } from "@ledge/core/store/store.ts"
import type { Proposal } from "@ledge/core/suggestions/propose.ts"
import { accept, decline, findProposal, listProposals } from "@ledge/core/suggestions/suggestions.ts"
import * as Effect from "effect/Effect"
import { LiveDesk } from "../live-desk.ts"
import { offerInTerminal } from "../system/terminal.ts"
import type { Handlers } from "./handlers.ts"

const proposals: Outcome<Array<Proposal>, CoreServices | LiveDesk> = LiveDesk.use((desk) =>
  listProposals(desk.lastScan()),
)

const proposalOf = (id: string): Outcome<Proposal, CoreServices | LiveDesk> =>
  Effect.flatMap(proposals, (all) => findProposal(all, id))

export const handoffHandlers: Pick<
  Handlers,
  "agents" | "handoff" | "suggestions" | "acceptSuggestion" | "declineSuggestion"
> = {
  agents: Effect.fnUntraced(function* () {
    const { settings } = yield* (yield* Config).settingsOrDefaults
    return installedAgents(settings).map(({ name, label }) => ({ name, label }))
  }),
  handoff: ({ id, agent, isToClose }) =>
    offerInTerminal(
      ["handoff", "--agent", agent, ...(isToClose ? ["--close"] : [])],
      id,
      Effect.gen(function* () {
        const task = yield* (yield* Store).get(id)
        const program = programOf(agent, yield* (yield* Config).settings)
        yield* checked({ command: [program], folder: folderOf(task) })
      }),
    ),
  suggestions: () => Effect.map(proposals, (all) => all.map(({ suggestion }) => suggestion)),
  acceptSuggestion: ({ id }) => Effect.flatMap(proposalOf(id), (proposal) => accept(proposal)),
  declineSuggestion: ({ id }) => Effect.flatMap(proposalOf(id), decline),
}
