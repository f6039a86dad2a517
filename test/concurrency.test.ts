import { expect, test } from "bun:test"
import { IS_SOAK, seeded } from "./support/random.ts"
import { sandbox } from "./support/sandbox.ts"

test("50 processes writing to one task lose nothing", async () => {
  const box = sandbox()
  box.json("add", "a")
  const texts = Array.from({ length: 50 }, (_, index) => `item ${index}`)
  const results = await Promise.all(texts.map((text) => box.runAsync(["ledge", "todo", "a", text])))
  expect(results.filter(({ code }) => code !== 0)).toEqual([])
  expect(
    box
      .json("show", "a")
      .checklist.map(({ text }) => text)
      .sort(),
  ).toEqual(texts.sort())
})

test("simultaneous adds of one title get distinct ids", async () => {
  const box = sandbox()
  await Promise.all(Array.from({ length: 10 }, () => box.runAsync(["ledge", "add", "same"])))
  expect(new Set(box.json("list", "--ids")).size).toBe(10)
})

test("a kill at any moment leaves whole files and no lock", async () => {
  const box = sandbox()
  const random = seeded(2)
  const padding = "words ".repeat(100_000).trim()
  box.must(["ledge", "add", "a", "--requirement", "-"], { stdin: padding })
  const started = performance.now()
  box.json("todo", "a", "first")
  const usual = performance.now() - started

  const acknowledged = ["first"]
  for (let round = 0; round < (IS_SOAK ? 300 : 24); round++) {
    const args = random.pick([
      ["todo", "a", `item ${round}`],
      ["done", "a"],
      ["start", "a"],
    ])
    const child = box.spawn(["ledge", ...args])
    await Bun.sleep((usual * (40 + random.below(80))) / 100)
    child.kill("SIGKILL")
    if ((await child.exited) === 0 && args[2]) acknowledged.push(args[2])
  }
  const task = box.json("todo", "a", "last")
  expect(task.requirement).toBe(padding)
  expect(task.checklist.map(({ text }) => text)).toEqual(expect.arrayContaining(acknowledged))
  expect(box.json("list").problems).toBeUndefined()
})
