import { afterEach, beforeEach, expect, test } from "bun:test"
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import * as Effect from "effect/Effect"
import { storeLayer } from "../store-layer.ts"
import { Journal } from "./journal.ts"

let root: string
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "ledge-journal-"))
})
afterEach(() => rmSync(root, { recursive: true }))

const run = (use) => Effect.runPromise(Effect.provide(Journal.use(use), storeLayer(root)))

const append =
  (text: string, meanwhile = () => {}) =>
  () => {
    const file = join(root, "a.md")
    const before = readFileSync(file, "utf8")
    meanwhile()
    return { summary: "append", changes: [{ file, before, after: before + text }], result: undefined }
  }

test("an editor's save between our read and our rename is kept", async () => {
  const file = join(root, "a.md")
  writeFileSync(file, "one ")
  const saves = ["editor "]
  await run((journal) =>
    journal.commit(append("ours", () => saves.length && writeFileSync(file, saves.pop()))),
  )
  expect(readFileSync(file, "utf8")).toBe("editor ours")
  expect(await run((journal) => journal.recent(10))).toHaveLength(1)
})

test("the journal is bounded in entries and in bytes", async () => {
  const entries = () =>
    readdirSync(join(root, "journal")).map((name) => Bun.file(join(root, "journal", name)).size)
  writeFileSync(join(root, "a.md"), "")
  await run((journal) => Effect.replicateEffect(journal.commit(append("x")), 260))
  expect(entries()).toHaveLength(200)
  writeFileSync(join(root, "a.md"), "x".repeat(4_000_000))
  await run((journal) => Effect.replicateEffect(journal.commit(append("x")), 10))
  expect(entries().reduce((sum, size) => sum + size)).toBeWithin(28_000_000, 32 * 2 ** 20)
})
