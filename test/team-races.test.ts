import { expect, test } from "bun:test"
import * as fc from "fast-check"
import { IS_SOAK } from "./support/random.ts"
import { team } from "./support/team.ts"

const [RACES, SEEDS, STEPS] = IS_SOAK ? [50, [1, 2, 3, 4, 5], 150] : [2, [1], 28]
const TIMEOUT = IS_SOAK ? 900_000 : undefined

test(
  "of eight simultaneous claims exactly one holds, and the others are told whose it is",
  async () => {
    const { members } = team(8)
    const { id } = members[0].json("add", "--team", "Contested")
    for (let race = 0; race < RACES; race++) {
      const results = await Promise.all(members.map((box) => box.runAsync(["ledge", "claim", id, "--json"])))
      const winners = results.filter(({ code }) => code === 0)
      expect(winners).toHaveLength(1)
      const { owner } = JSON.parse(winners[0].stdout).shared
      expect(results.filter(({ stderr }) => stderr === `${owner} has ${id}.\n`)).toHaveLength(7)
      members[results.indexOf(winners[0])].json("release", id)
    }
  },
  TIMEOUT,
)

test.each(SEEDS)(
  "random edits, time offline and kills converge with no note lost (seed %d)",
  async (seed) => {
    const { members, remote } = team(3)
    const ids = ["Alpha", "Beta"].map((title) => members[0].json("add", "--team", title).id)
    for (const box of members) box.json("team", "sync")
    const step = fc.record({
      who: fc.nat(2),
      id: fc.constantFrom(...ids),
      verb: fc.constantFrom("note", "note", "todo", "tick", "plan", "claim", "release", "sync"),
      isOffline: fc.boolean(),
      killAfter: fc.option(fc.integer({ min: 30, max: 160 }), { freq: 2 }),
    })
    const steps = await fc.sample(step, { seed, numRuns: STEPS, unbiased: true })
    const acknowledged: string[] = []
    const play = async (who: number) => {
      for (const [n, { id, verb, isOffline, killAfter }] of [...steps.entries()].filter(
        ([, one]) => one.who === who,
      )) {
        const text = `${verb}-${n}.`
        const args = { tick: [verb, id, "1"], claim: [verb, id], release: [verb, id], sync: ["team", verb] }[
          verb
        ] ?? [verb, id, text]
        const child = members[who].spawn(["ledge", ...args], {
          env: isOffline ? { GIT_ALLOW_PROTOCOL: "none" } : {},
        })
        if (killAfter !== null) setTimeout(() => child.kill("SIGKILL"), killAfter)
        if ((await child.exited) === 0 && (verb === "note" || verb === "todo")) acknowledged.push(text)
      }
    }
    await Promise.all([0, 1, 2].map(play))
    for (const box of [...members, ...members]) box.json("team", "sync")

    const views = members.map((box) =>
      ids.map((id) => {
        const { title, status, plan, checklist, notes, log, shared } = box.json("show", id)
        return { title, status, plan, checklist, notes, log, shared }
      }),
    )
    expect(views.slice(1)).toEqual([views[0], views[0]])
    const kept = JSON.stringify(views[0].map(({ notes, checklist }) => [notes, checklist]))
    expect(acknowledged.length).toBeGreaterThan(3)
    expect(acknowledged.filter((text) => kept.split(text).length !== 2)).toEqual([])
    expect(members[0].git(remote, "log", "-p", "--all")).not.toContain("<<<<<<<")
  },
  TIMEOUT,
)
