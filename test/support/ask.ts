// Puts one question to the summariser and prints the outcome. It runs in a sandbox, as capture does.
import { ledgeHome } from "@ledge/core/config/locations.ts"
import { coreLayer } from "@ledge/core/core.ts"
import { Summariser } from "@ledge/core/summariser/summariser.ts"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"

const question = {
  agents: ["claude"],
  system: "Name the work.",
  prompt: "Webhooks are retried now.",
  schema: Schema.Struct({
    title: Schema.String.check(Schema.isMaxLength(40)),
    note: Schema.optionalKey(Schema.String),
    ticks: Schema.optional(Schema.Array(Schema.Int)),
  }),
  faultIn: ({ title }) => (title === "Invented" ? "no such commit" : undefined),
  ...JSON.parse(process.argv[2] ?? "{}"),
}

const outcome = await Summariser.use((summariser) => summariser.ask(question)).pipe(
  Effect.catch(({ _tag, message }) => Effect.succeed({ [_tag]: message })),
  Effect.provide(coreLayer(ledgeHome())),
  Effect.runPromise,
)
console.log(JSON.stringify(outcome))
