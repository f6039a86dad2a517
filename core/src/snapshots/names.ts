import { sep } from "node:path"
import type { Omission } from "./records.ts"

// A file's name need not be UTF-8. So names stay as git gives them, one character to a byte, until they are shown.

export const nameOf = (text: string): string => Buffer.from(text.replaceAll(sep, "/")).toString("latin1")

export const shown = (bytes: string): string => Buffer.from(bytes, "latin1").toString()

export const withShownPath = <A extends { readonly path: string }>(item: A): A => ({
  ...item,
  path: shown(item.path),
})

export const onDisk = (folder: string, name: string): Buffer =>
  Buffer.concat([Buffer.from(folder + sep), Buffer.from(name, "latin1")])

export const namesIn = (output: string): Array<string> => output.split("\0").slice(0, -1)

export const nameList = (names: ReadonlyArray<string>): string => names.map((name) => `${name}\0`).join("")

/** Outermost first. */
export const parentsOf = (name: string): Array<string> =>
  [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index))

/** The empty name stands for the whole checkout. */
export const isUnder = (name: string, folder: string): boolean =>
  folder === "" || name === folder || name.startsWith(`${folder}/`)

/** Finds why a file is left out, by itself or with a folder around it. */
export const reasonFinder = (omissions: ReadonlyArray<Omission>): ((name: string) => string | undefined) => {
  const reasons = new Map(omissions.map(({ path, reason }) => [path, reason]))
  return (name) => [...parentsOf(name), name].map((part) => reasons.get(part)).find(Boolean)
}
