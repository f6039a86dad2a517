import { AgendaEvent, Notice, Pull } from "@ledge/core/outside/items.ts"
import * as Schema from "effect/Schema"

const described = (description: string): Schema.String => Schema.String.annotate({ description })

/** The one document on a connector's stdin. */
export const ConnectorInput = Schema.suspend(() =>
  Schema.Struct({
    version: Schema.Literal(1),
    now: described("An instant with the user's offset, such as 2026-03-02T09:15:00+01:00"),
    from: described("The instant at which today began"),
    to: described("The instant before which events are wanted"),
    repos: Schema.Array(
      Schema.Struct({
        path: described("The main checkout"),
        remoteUrl: Schema.optionalKey(described("Of origin, or else the first remote, without credentials")),
        branches: Schema.Array(Schema.String).annotate({
          description: "Those of open tasks, then the local ones, latest first",
        }),
      }),
    ),
  }),
)
export type ConnectorInput = typeof ConnectorInput.Type

export const ITEM_SCHEMAS = { pull: Pull, event: AgendaEvent, notice: Notice } as const

/** One of the things that a connector prints. */
export type ConnectorItem = Pull | AgendaEvent | Notice
