import { expect, test } from "bun:test"
import { readdirSync } from "node:fs"
import { join } from "node:path"
import { version } from "../package.json"
import { answerOf, STORES, unpacked } from "./support/released-store.ts"

const versions = readdirSync(STORES).flatMap((name) => /^(.*)\.json$/.exec(name)?.[1] ?? [])

test("this version's own store is among them", () => {
  expect(versions).toContain(version)
})

test.each(versions)("a store of %s opens whole, and can be worked in", async (released) => {
  const box = await unpacked(released)
  for (const { command, answer } of await Bun.file(join(STORES, `${released}.json`)).json()) {
    expect({ command, answer: answerOf(box, command) }).toMatchObject({ command, answer })
  }
  const checks = JSON.parse(box.ledge("doctor", "--json").stdout)
  expect(checks.filter(({ state }) => state === "broken")).toEqual([])
  expect(box.json("next").snoozed).toMatchObject([{ title: "Renew the certificate" }])
  expect(box.json("brief", "retry").brief).toMatch(/Only alerts are left.*The worker drains the queue/s)
  expect(box.json("undo").summary).toStartWith("note renew")
  expect(box.json("tick", "retry", "3").checklist.map(({ done }) => done)).toEqual([true, true, true])
})
