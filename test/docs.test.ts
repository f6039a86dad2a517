import { expect, test } from "bun:test"
import { existsSync, readFileSync } from "node:fs"
import { dirname, join, relative } from "node:path"
import { pathsOf } from "@ledge/core/config/paths.ts"
import { settingNames } from "@ledge/core/config/setting-names.ts"
import { defaultSettings } from "@ledge/core/config/settings.ts"
import { COMMANDS } from "../cli/src/commands/index.ts"
import { ROOT } from "./support/sandbox.ts"
import { commandReference, REFERENCE_FILE } from "./write-docs.ts"

const pages = ["*.md", "docs/*.md", "plugin/**/*.md"].flatMap((pattern) => [
  ...new Bun.Glob(pattern).scanSync(ROOT),
])
const read = (page: string) => readFileSync(join(ROOT, page), "utf8")
const manual = pages.map(read).join("\n")

test("the command reference is what `bun run docs` would write", () => {
  expect(readFileSync(REFERENCE_FILE, "utf8")).toBe(commandReference())
})

test("every command and flag that a page shows exists", () => {
  const shown = pages.flatMap((page) => [...read(page).matchAll(/(?:^|`|^\$ )ledge ([a-z][^`#|\n]*)/gm)])
  const unknown = shown.flatMap(([, line]) => {
    const words = line.replace(/"[^"]*"|'[^']*'/g, "").split(/[\s[\]]+/)
    const command = [2, 1]
      .map((n) => COMMANDS.find(({ name }) => name === words.slice(0, n).join(" ")))
      .find(Boolean)
    const flags = words.flatMap((word) => /^--([a-z-]+)/.exec(word)?.[1] ?? [])
    return words[0] === "hook" ||
      (command && flags.every((flag) => flag === "json" || flag in (command.flags ?? {})))
      ? []
      : line
  })
  expect(shown.length).toBeGreaterThan(100)
  expect(unknown).toEqual([])
})

test("every setting, and every file of the store, is in the manual", () => {
  const settings = settingNames(defaultSettings()).filter(
    (name) => !manual.includes(`\`${name}\``) && !manual.includes(`\`${name.split(".").at(-1)}\``),
  )
  const files = Object.values(pathsOf("/"))
    .map((path) => relative("/", path))
    .filter((name) => /^[^./][^/]*$/.test(name) && !read("docs/files.md").includes(`\`${name}`))
  expect([...settings, ...files]).toEqual([])
})

test("every link between pages leads to a page and heading that exist", () => {
  const anchorsOf = (page: string) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    )
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page
      return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page}: ${link}`
    }),
  )
  expect(broken).toEqual([])
})
