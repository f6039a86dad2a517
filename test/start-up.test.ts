import { expect, test } from "bun:test"
import { readdirSync, rmSync, statSync, utimesSync } from "node:fs"
import { COMMANDS } from "../cli/src/commands/index.ts"
import { commandHelp } from "../cli/src/render/help.ts"
import { Sandbox, sandbox } from "./support/sandbox.ts"

const bundlesOf = (box: Sandbox) =>
  readdirSync(box.path(".ledge/cache/bundles"))
    .flatMap((key) => readdirSync(box.path(".ledge/cache/bundles", key)))
    .filter((name) => !name.endsWith(".jsc"))
    .sort()

test("a first run builds its own entry and the parts that it names, and no more", () => {
  const box = new Sandbox()
  box.must(["ledge", "memory"])
  expect(bundlesOf(box)).toEqual(["config-file.js", "desk.js", "scan-worker.js", "yaml.js"])
  const desk = Object.entries(box.snapshot(".ledge/cache/bundles")).find(([file]) => file.endsWith("desk.js"))
  expect(desk?.[1]).not.toContain("effect/Schema")
})

test("a command in an entry of its own has the same flags and subcommands as in the full list", () => {
  const box = sandbox()
  const apart = "capture list today memory todo tick untick plan note ref when sessions search stats".split(
    " ",
  )
  const commands = COMMANDS.filter(({ name }) => apart.includes(name))
  expect(commands.map(({ name }) => box.must(["ledge", name, "--help"]))).toEqual(
    commands.map((command) => `${commandHelp(command, COMMANDS).replace(/\udfff\d+m/gu, "")}\n`),
  )
})

test("cached settings follow every edit, and a damaged cache is only slower", () => {
  const box = sandbox()
  const missingRoots = () => box.json("list").pending.map(({ repo }) => repo)
  const config = box.write(".ledge/config.json", '{ "roots": ["~/aaa"] }')
  expect(missingRoots()).toEqual([box.path("aaa")])

  const { atime, mtime } = statSync(config)
  box.write(config, '{ "roots": ["~/bbb"] }')
  utimesSync(config, atime, mtime)
  expect(missingRoots()).toEqual([box.path("bbb")])

  box.write(".ledge/cache/settings.json", '{"key":')
  expect(missingRoots()).toEqual([box.path("bbb")])

  box.write(config, '{ "roots": 7 }')
  expect(box.json("list").problems).toMatchObject([{ file: config, line: 1 }])

  rmSync(config)
  expect(missingRoots()).toEqual([])
})
