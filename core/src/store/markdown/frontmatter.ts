import type * as Yaml from "yaml"
import { Unreadable } from "../../errors.ts"
import { lineAt } from "../../files.ts"
import { entryFile } from "../../install.ts"
import { ifPossible } from "../../thrown.ts"
import type { Document, Splice } from "./document.ts"
import type * as Library from "./yaml.ts"

let library: typeof Library | undefined

/** Loaded on first use, since a run that finds every task cached has no need of it. */
const yaml = (): typeof Library => {
  library ??= require(entryFile("core/src/store/markdown/yaml.ts")) as typeof Library
  return library
}

export type FieldValue = string | number | ReadonlyArray<string>

export interface Field {
  readonly key: string
  /** 1-based, in the file. */
  readonly line: number
  /** Scalars as typed, so `071729e1` stays text. `undefined` stands for null, `null` for a nested value. */
  readonly text: string | undefined | null
  /** The scalars of a list. */
  readonly items: ReadonlyArray<string> | undefined
  readonly value: () => unknown
  readonly pair: Yaml.Pair<Yaml.ParsedNode, Yaml.ParsedNode | null>
}

export interface Frontmatter {
  readonly source: string
  /** By lower-cased key. */
  readonly fields: ReadonlyMap<string, Field>
}

/** `Fix #12 crash`: YAML sees a comment, but a `#` that touches a word is part of what the person typed. */
const HASH_IN_TEXT = /^[ \t]*#[^\s#][^\n]*/

const scalarEnd = (source: string, node: Yaml.Scalar.Parsed, isProse: boolean): number => {
  const end = node.range[1]
  const tail = isProse && node.type === "PLAIN" ? HASH_IN_TEXT.exec(source.slice(end))?.[0] : undefined
  return end + (tail?.split(/\s#\s/)[0]?.trimEnd().length ?? 0)
}

const PROSE_KEYS: ReadonlySet<string> = new Set(["title", "parked"])

const scalarText = (source: string, node: Yaml.Scalar.Parsed, isProse: boolean): string | undefined => {
  const tail = source.slice(node.range[1], scalarEnd(source, node, isProse))
  if (node.value === null && tail === "" && !(isProse && /^null$/i.test(node.source))) return undefined
  return (node.source + tail).trim() || undefined
}

/** The library needs a hundred times the text's size in memory, and resolves aliases in quadratic time. */
const MAX_CHARACTERS = 128_000

let last: { readonly source: string; readonly parsed: Yaml.Document.Parsed | undefined } | undefined

/** One write reads the same frontmatter several times over. The library throws only when its stack overflows. */
const parseYaml = (source: string): Yaml.Document.Parsed | undefined => {
  if (last?.source !== source)
    last = {
      source,
      parsed: ifPossible(() => yaml().parseDocument(source, { prettyErrors: false, uniqueKeys: false })),
    }
  return last.parsed
}

export const readFrontmatter = (document: Document, file: string): Frontmatter => {
  const { isAlias, isMap, isScalar, isSeq } = yaml()
  const { start, end } = document.frontmatter ?? { start: 0, end: 0 }
  const source = document.lines
    .slice(start, end)
    .map((line) => `${line}\n`)
    .join("")
  const unreadable = (offset: number, cause: string): Unreadable =>
    Unreadable.at({ file, line: Math.min(start + lineAt(source, offset), end), cause })

  if (source.length > MAX_CHARACTERS)
    throw unreadable(0, "the frontmatter is over 128,000 characters; move long text into a section")
  const parsed = parseYaml(source)
  if (parsed === undefined) throw unreadable(0, "the frontmatter is nested too deeply")
  const [error] = parsed.errors
  if (error) throw unreadable(error.pos[0], `invalid YAML: ${error.message}; text with : or [ needs quotes`)
  const fields = new Map<string, Field>()
  if (parsed.contents === null) return { source, fields }
  if (!isMap(parsed.contents)) throw unreadable(0, "the frontmatter must be `key: value` lines")

  let line = start + 1
  let counted = 0
  for (const pair of parsed.contents.items) {
    const key = String(pair.key)
    const name = key.toLowerCase()
    const offset = pair.key.range[0]
    line += lineAt(source.slice(counted, offset), Infinity) - 1
    counted = offset
    if (fields.has(name)) throw unreadable(offset, `"${key}" is given twice; keep one`)
    const node = (isAlias(pair.value) ? pair.value.resolve(parsed) : pair.value) as Yaml.ParsedNode | null
    const text = isScalar(node) ? scalarText(source, node, PROSE_KEYS.has(name)) : node ? null : undefined
    const items =
      isSeq(node) && node.items.every(isScalar)
        ? node.items.flatMap((item) => scalarText(source, item as Yaml.Scalar.Parsed, false) ?? [])
        : undefined
    const value = (): unknown => {
      try {
        // The round trip rejects an alias that contains itself, which no output could hold.
        return JSON.parse(JSON.stringify(node?.toJS(parsed) ?? null))
      } catch {
        throw unreadable(
          offset,
          `"${key}" has an alias that cannot be resolved; quote text that starts with *`,
        )
      }
    }
    fields.set(name, { key, line, text, items, value, pair })
  }
  return { source, fields }
}

const formatScalar = (value: string | number): string =>
  yaml().stringify(value, { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true }).slice(0, -1)

/** What follows the colon. */
const formatValue = (value: FieldValue, indent = "  "): string => {
  if (typeof value !== "object") return ` ${formatScalar(value)}`
  return value.length === 0 ? " []" : value.map((item) => `\n${indent}- ${formatScalar(item)}`).join("")
}

export const formatField = (key: string, value: FieldValue): string => `${key}:${formatValue(value)}`

const lineStart = (source: string, offset: number): number => source.lastIndexOf("\n", offset - 1) + 1

const valueEnd = (source: string, { key, pair }: Field): number => {
  const node = pair.value
  if (node === null) return pair.key.range[1]
  const end = yaml().isScalar(node)
    ? scalarEnd(source, node, PROSE_KEYS.has(key.toLowerCase()))
    : node.range[1]
  return source.slice(0, end).trimEnd().length
}

/** The offset after the field's last line. */
const fieldEnd = (source: string, field: Field): number => source.indexOf("\n", valueEnd(source, field)) + 1

interface TextEdit {
  readonly from: number
  readonly to: number
  readonly text: string
}

const replaceValue = (source: string, field: Field, value: FieldValue): TextEdit => {
  const node = field.pair.value
  const afterColon = source.indexOf(":", field.pair.key.range[1]) + 1
  const end = Math.max(valueEnd(source, field), afterColon)
  if (typeof value !== "object") {
    const from = node && node.range[0] < end ? node.range[0] : afterColon
    const isOnKeyLine = from > afterColon && !source.slice(afterColon, from).includes("\n")
    return isOnKeyLine
      ? { from, to: end, text: formatScalar(value) }
      : { from: afterColon, to: end, text: formatValue(value) }
  }
  const kept = field.items ?? []
  const lineEnd = fieldEnd(source, field) - 1
  if (yaml().isSeq(node) && !node.flow && kept.every((item, index) => item === value[index])) {
    const indent = source.slice(lineStart(source, node.range[0]), node.range[0])
    return { from: lineEnd, to: lineEnd, text: formatValue(value.slice(kept.length), indent) }
  }
  const comment = source.slice(end, lineEnd)
  return {
    from: afterColon,
    to: lineEnd,
    text: value.length ? comment + formatValue(value) : ` []${comment}`,
  }
}

/**
 * Sets fields, or removes those given as `undefined`, touching nothing else. A new key goes after the
 * nearest one that precedes it in `keyOrder`.
 */
export const patchFrontmatter = (
  document: Document,
  { source, fields }: Frontmatter,
  values: Readonly<Record<string, FieldValue | undefined>>,
  keyOrder: ReadonlyArray<string>,
): Splice => {
  const indent = /^ *(?=[^\s#])/m.exec(source)?.[0] ?? ""
  const edits = keyOrder.flatMap((key, position): Array<TextEdit> => {
    if (!(key in values)) return []
    const field = fields.get(key)
    const value = values[key]
    if (field && value !== undefined) return [replaceValue(source, field, value)]
    if (field)
      return [{ from: lineStart(source, field.pair.key.range[0]), to: fieldEnd(source, field), text: "" }]
    if (value === undefined) return []
    const previous = fields.get(keyOrder.slice(0, position).findLast((name) => fields.has(name)) ?? "")
    const at = previous ? fieldEnd(source, previous) : 0
    return [{ from: at, to: at, text: `${formatField(key, value).replace(/^|\n/g, `$&${indent}`)}\n` }]
  })
  const patched = edits
    .sort((a, b) => a.from - b.from || a.to - b.to)
    .reduceRight((text, edit) => text.slice(0, edit.from) + edit.text + text.slice(edit.to), source)
  const { start, end } = document.frontmatter ?? { start: 0, end: 0 }
  return { start, end, lines: patched.split("\n").slice(0, -1) }
}
