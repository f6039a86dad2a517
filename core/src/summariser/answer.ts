import * as Effect from "effect/Effect"
import type { JsonSchema } from "effect/JsonSchema"
import * as Schema from "effect/Schema"
import { type Outcome, SystemFailure } from "../errors.ts"
import type { Dialect } from "./provider.ts"

/** A schema as one provider is shown it, and the codec for an answer in that shape. */
export interface AnswerForm<A> {
  readonly jsonSchema: JsonSchema
  readonly codec: Schema.ConstraintCodec<A, unknown>
}

/** The converters are loaded on use, because they build schemas of their own. */
export const formOf = async <A>(
  schema: Schema.Codec<A, unknown>,
  dialect: Dialect,
): Promise<AnswerForm<A>> => {
  if (dialect === "openai") return (await import("effect/ai/OpenAiStructuredOutput")).toCodecOpenAI(schema)
  if (dialect === "anthropic")
    return (await import("effect/ai/AnthropicStructuredOutput")).toCodecAnthropic(schema)
  const { schema: root, definitions } = Schema.toJsonSchemaDocument(schema, {
    referencePolicy: () => undefined,
  })
  return { jsonSchema: { ...root, $defs: definitions }, codec: Schema.toCodecJson(schema) }
}

const rejected = (cause: string): SystemFailure => new SystemFailure({ message: `The answer ${cause}` })

/** Not every server enforces the form, so an optional field may be null in one place and absent in another. */
export const decodeAnswer = <A>(
  text: string,
  schema: Schema.Codec<A, unknown>,
  { codec }: AnswerForm<A>,
): Outcome<A> => {
  const json = text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1)
  const decode = Schema.decodeUnknownEffect(schema, { errors: "all" })
  const withoutNulls = (): unknown => JSON.parse(json, (_, value: unknown) => value ?? undefined)
  return Effect.try({ try: (): unknown => JSON.parse(json), catch: () => rejected("is not JSON.") }).pipe(
    // The last attempt gives the error, so it is the one on the answer as it came.
    Effect.flatMap((value) =>
      Effect.firstSuccessOf([
        Schema.decodeUnknownEffect(codec)(value),
        decode(withoutNulls()),
        decode(value),
      ]),
    ),
    Effect.catchTag("SchemaError", ({ message }) => rejected(`does not fit its schema: ${message}`)),
  )
}
