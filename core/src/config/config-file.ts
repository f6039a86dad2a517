import * as Predicate from "effect/Predicate"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import * as SchemaIssue from "effect/SchemaIssue"
import {
  applyEdits,
  findNodeAtLocation,
  getLocation,
  modify,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser"
import type { Problem } from "../errors.ts"
import { lineAt } from "../files.ts"
import { BOM, clip, oneLine } from "../text.ts"
import { ifPossible } from "../thrown.ts"
import type { JsonObject } from "./setting-names.ts"
import { Settings } from "./settings.ts"

// Bundled apart, since Schema and the parser are needed only when the file has changed.

export interface ConfigFile {
  readonly settings: Settings
  /** The settings over everything else that the file holds. */
  readonly merged: JsonObject
}

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true }

const merge = (base: JsonObject, over: JsonObject): JsonObject => ({
  ...base,
  ...Object.fromEntries(
    Object.entries(over).map(([key, value]) => {
      const under = base[key]
      return [key, Predicate.isObject(value) && Predicate.isObject(under) ? merge(under, value) : value]
    }),
  ),
})

/** Patching takes some hundred times the text's size in memory. */
const MAX_CHARACTERS = 256_000

/** A problem is returned, because an error class from this bundle would be a stranger to the caller's. */
export const parseConfig = (source: string, file: string): ConfigFile | Problem => {
  const text = source.replace(BOM, "")
  if (text.length > MAX_CHARACTERS) return { file, line: 1, cause: "the file is over 256,000 characters" }
  const errors: Array<ParseError> = []
  // The library throws only when its stack overflows.
  const parsed = ifPossible((): { readonly written: unknown } => ({
    written: parse(text, errors, LENIENT) ?? {},
  }))
  if (parsed === undefined) return { file, line: 1, cause: "the file is nested too deeply" }
  const { written } = parsed
  if (errors[0]) {
    const { error, offset, length } = errors[0]
    // A command may hold a secret, and this message reaches the page and agents' briefs.
    const isInConnector = getLocation(text, offset).path[0] === "connectors"
    const found = isInConnector ? "a connector" : clip(oneLine(text.slice(offset, offset + length)), 40)
    const cause = `invalid JSON (${printParseErrorCode(error)}) at ${found || "the end"}`
    return { file, line: lineAt(text, offset), cause }
  }
  const decoded = Schema.decodeUnknownResult(Settings)(written)
  if (Result.isSuccess(decoded)) {
    return { settings: decoded.success, merged: merge(written as JsonObject, decoded.success) }
  }
  const [issue] = SchemaIssue.makeFormatterStandardSchemaV1()(decoded.failure.issue).issues
  const path = (issue?.path ?? []) as Array<string | number>
  const tree = parseTree(text, [], LENIENT)
  const offset = (tree && findNodeAtLocation(tree, path)?.offset) ?? 0
  return {
    file,
    line: lineAt(text, offset),
    cause: `${path.join(".") || "settings"}: ${issue?.message}`,
  }
}

/** Sets one value, or removes it for `undefined`, keeping comments and layout. */
export const patchConfig = (source: string, path: ReadonlyArray<string>, value: unknown): string => {
  const text = source.replace(BOM, "")
  const tree = parseTree(text, [], LENIENT)
  // The library refuses to remove a key whose parent is not there.
  if (value === undefined && !(tree && findNodeAtLocation(tree, [...path]))) return source
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  "
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: "\n" }
  const patched = applyEdits(text, modify(text, [...path], value, { formattingOptions }))
  return source.startsWith(BOM) ? BOM + patched : patched
}
