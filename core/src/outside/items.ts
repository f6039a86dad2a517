import * as Schema from "effect/Schema"

// What a connector prints. Core knows these three shapes, and no service.

const text = (description: string): Schema.optionalKey<Schema.String> =>
  Schema.optionalKey(Schema.String.annotate({ description }))

const LINK = "Kept only if it is http or https"
const TIME = "An ISO 8601 day or time. A time with no offset is local"

export const Pull = Schema.suspend(() =>
  Schema.Struct({
    type: Schema.Literal("pull"),
    repo: Schema.NonEmptyString.annotate({ description: "A local path, a remote URL or owner/name" }),
    branch: Schema.String,
    title: Schema.String,
    url: Schema.String.annotate({ description: LINK }),
    number: Schema.optionalKey(Schema.Int),
    state: Schema.Literals(["open", "draft", "merged", "closed"]),
    review: text('Such as "approved" or "changes requested"'),
    checks: Schema.optionalKey(Schema.Literals(["passing", "failing", "pending"])),
    reviewRequested: Schema.optionalKey(
      Schema.Boolean.annotate({ description: "It is someone else's, and waits for the user's review" }),
    ),
  }),
)
export type Pull = typeof Pull.Type

export const AgendaEvent = Schema.suspend(() =>
  Schema.Struct({
    type: Schema.Literal("event"),
    title: Schema.String,
    start: Schema.String.annotate({ description: TIME }),
    end: text(`${TIME}. It is not part of the event`),
    allDay: Schema.optionalKey(Schema.Boolean.annotate({ description: "Implied when start is a day" })),
    url: text(LINK),
    location: Schema.optionalKey(Schema.String),
  }),
)
export type AgendaEvent = typeof AgendaEvent.Type

export const Notice = Schema.suspend(() =>
  Schema.Struct({
    type: Schema.Literal("notice"),
    title: Schema.String,
    url: text(LINK),
    detail: Schema.optionalKey(Schema.String),
  }),
)
export type Notice = typeof Notice.Type
