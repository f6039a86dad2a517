import { join } from "node:path"
import * as Schema from "effect/Schema"
import { compile } from "json-schema-to-typescript"
import { ConnectorInput, ITEM_SCHEMAS } from "../connectors/src/protocol.ts"

export const SCHEMA_FOLDER = join(import.meta.dir, "..", "connectors", "schemas")

const DIALECT = "https://json-schema.org/draft/2020-12/schema"
const BANNER = "// Generated from the Effect schemas by `bun run schemas`."

const titled = (title: string, schema: Schema.Top) => ({
  title,
  ...Schema.toJsonSchemaDocument(schema).schema,
})

/** What is published for the authors of connectors, by file name. */
export const publishedFiles = async () => {
  const input = titled("ConnectorInput", ConnectorInput)
  const item = {
    title: "ConnectorItem",
    anyOf: Object.entries(ITEM_SCHEMAS).map(([type, schema]) =>
      titled(`${type[0]?.toUpperCase()}${type.slice(1)}Item`, schema),
    ),
  }
  // Unknown fields are allowed, but a type that allowed them would let a misspelt one through.
  const closed = (schema: object) =>
    JSON.parse(JSON.stringify(schema, (key, value) => (key === "additionalProperties" ? false : value)))
  const types = await Promise.all(
    [input, item].map((schema) =>
      compile(closed(schema), schema.title, { bannerComment: "", style: { semi: false, printWidth: 110 } }),
    ),
  )
  const json = (schema: object) => `${JSON.stringify({ $schema: DIALECT, ...schema }, null, 2)}\n`
  return {
    "input.schema.json": json(input),
    "item.schema.json": json(item),
    "types.d.ts": [`${BANNER}\n`, ...types].join("\n"),
  }
}

if (import.meta.main) {
  for (const [name, text] of Object.entries(await publishedFiles()))
    await Bun.write(join(SCHEMA_FOLDER, name), text)
}
