import { beforeAll, expect, test } from "bun:test"
import { cpSync, existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { messageOf } from "@ledge/core/thrown.ts"
import { busyStore, filesIn, useTheRest } from "./support/busy-store.ts"
import { startPanel } from "./support/panel.ts"
import { ask } from "./support/panel-request.ts"
import { IS_SOAK, seeded } from "./support/random.ts"
import { Sandbox, scratch } from "./support/sandbox.ts"

const RUBBISH = /fault of its own|\n\s+at .*:\d+|is not an? (?:object|function|database)|undefined|NaN/
const rounds = (quick: number, soak: number) => Array.from({ length: IS_SOAK ? soak : quick }, (_, n) => n)

let store: ReturnType<typeof busyStore>
const kept = scratch()

beforeAll(() => {
  store = busyStore()
  if (IS_SOAK) useTheRest(store)
  store.run("sync", "claude")
  cpSync(store.box.store, kept, { recursive: true })
})

const reset = () => {
  store.box.awaitCaptures(store.shop)
  rmSync(store.box.store, { recursive: true, maxRetries: 5 })
  cpSync(kept, store.box.store, { recursive: true })
  return store
}

const payload = (event: string) =>
  JSON.stringify({
    hook_event_name: event,
    session_id: store.session.id,
    cwd: store.shop,
    transcript_path: store.session.path,
  })

const expectQuietHook = ({ code, stdout, stderr }) => {
  expect([code, stderr]).toEqual([0, ""])
  if (stdout !== "") expect(JSON.parse(stdout)).toHaveProperty("hookSpecificOutput")
}

const expectToWork = async (commands: string[], env = {}) => {
  const { box, shop } = store
  const results = await Promise.all(
    commands.map((words) => box.runAsync(["ledge", ...words.split(" ")], { cwd: shop, env })),
  )
  for (const [n, { code, stdout, stderr }] of results.entries()) {
    expect(`${commands[n]}: ${code} ${stderr}`).toStartWith(`${commands[n]}: 0`)
    expect(stdout + stderr).not.toMatch(RUBBISH)
  }
}

const VIEWS = ["list", "status", "next", "sessions", "snapshots"]
const MORE_VIEWS = ["show retry", "log", "report", "handoff --list", "connectors", "team", "stats", "suggest"]

test("nothing acknowledged is lost among kills, a deleted cache and clocks that disagree", async () => {
  const { box, shop, session } = reset()
  await using panel = IS_SOAK ? await startPanel(box) : undefined
  const acknowledged: string[] = []
  const prompts = () => box.json("sessions", session.id).turns.length

  const work = async (worker: number) => {
    const random = seeded(worker)
    for (const round of rounds(5, 150)) {
      const item = `item ${worker}-${round}`
      if (worker === 0) session.prompt(item).reply("Done")
      box.write("code/shop/retry.ts", item)
      if (random.chance(0.2)) {
        const caches = ["tasks.json", "settings.json", "scan.json", "scan-memos", "connectors"]
        for (const name of caches) box.run(["rm", "-rf", join(box.store, "cache", name)])
      }
      if (panel && random.chance(0.2)) {
        await ask(panel, "addItem", { id: "retry", text: `${item} by panel` })
        acknowledged.push(`${item} by panel`)
      }
      const event = random.pick(["SessionStart", "UserPromptSubmit", "Stop"])
      const others = [["sync", "claude"], ["snapshots", "take"], ["search", "item"], ["list"]]
      const args = [["todo", "retry", item], ["hook"], random.pick(others)][(worker + round) % 3]
      const env = {
        TZ: random.pick(["UTC", "Pacific/Kiritimati", "Pacific/Pago_Pago", "Asia/Kathmandu"]),
        BUN_OPTIONS: `--preload=${join(import.meta.dir, "support/shifted-clock.ts")}`,
        SHIFT_DAYS: String(random.pick([0, 0, -400, 3])),
      }
      const child = box.spawn(["ledge", ...args], { cwd: shop, env, stdin: payload(event) })
      const killer = random.chance(0.35) && setTimeout(() => child.kill("SIGKILL"), random.below(400))
      const [code, stdout, stderr] = await Promise.all([
        child.exited,
        child.stdout.text(),
        child.stderr.text(),
      ])
      clearTimeout(killer || undefined)
      if (child.signalCode === "SIGKILL") continue
      if (args[0] === "hook") expectQuietHook({ code, stdout, stderr })
      // The git of a killed snapshot may still be at work, and spoil the next one.
      if (args[0] === "snapshots") expect(stderr).not.toMatch(RUBBISH)
      else expect([args, code, stderr]).toEqual([args, 0, ""])
      if (args[0] === "todo") acknowledged.push(item)
    }
  }
  await Promise.all([0, 1, 2].map(work))
  box.awaitCaptures(shop)

  const items = box.json("show", "retry").checklist.map(({ text }) => text)
  expect(items).toEqual(expect.arrayContaining(acknowledged))
  expect(new Set(items).size).toBe(items.length)
  expect(prompts()).toBe(1 + rounds(5, 150).length)
  await expectToWork(["snapshots take"])
}, 600_000)

test("damage to the files that only Ledge writes stops no command or hook", async () => {
  const hollow = (value, depth) => {
    if (typeof value !== "object" || value === null) return value
    if (depth === 0) return null
    const entries = Object.entries(value).map(([name, inner]) => [name, hollow(inner, depth - 1)])
    return Array.isArray(value) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries)
  }
  const reshaped = (change) => (bytes: Buffer, file: string) => {
    if (!/\.jsonl?$/.test(file)) return Buffer.alloc(4096, 0xfe)
    const rows = file.endsWith("l") ? `${bytes}`.trim().split("\n") : [`${bytes}`]
    return rows.map((row) => JSON.stringify(change(JSON.parse(row)))).join("\n")
  }
  const damages = [
    reshaped((value) => hollow(value, 2)),
    ...[0, 1, 3, 4].map((depth) => reshaped((value) => hollow(value, depth))),
    ...[7, {}, [null]].map((other) => reshaped(() => other)),
    (bytes: Buffer) => bytes.subarray(0, bytes.length / 2),
  ]
  for (const round of rounds(1, damages.length)) {
    const { box } = reset()
    // Damage to these two is reported, since they hold what a person asked for.
    const own = filesIn(box).filter(
      (file) =>
        /\.(?:jsonl?|lock|log)$|\/HEAD$/.test(file) && !["config.json", "forgotten.json"].includes(file),
    )
    for (const file of own)
      writeFileSync(join(box.store, file), damages[round](readFileSync(join(box.store, file)), file))
    expectQuietHook(box.run(["ledge", "hook"], { stdin: payload("SessionStart") }))
    await expectToWork([...VIEWS, "todo retry More", "snapshots take", ...(IS_SOAK ? MORE_VIEWS : [])])
  }
})

test("a history that is damaged anywhere is set aside with its log, and rebuilt", () => {
  const sound = readFileSync(join(kept, "history.db"))
  const PAGE = 8192
  for (const round of rounds(1, sound.length / PAGE)) {
    const { box, session } = reset()
    // The quick form spoils all but the first page, which is the one that opening reads.
    const [from, to] = IS_SOAK ? [round * PAGE, (round + 1) * PAGE] : [PAGE, sound.length]
    const damaged = Buffer.from(sound).fill(0xfe, from, to)
    box.write(".ledge/history.db", damaged)
    box.write(".ledge/history.db-wal", "not a log ".repeat(999))
    for (const args of [["search", "webhooks"], ...(IS_SOAK ? [["stats"], ["sync", "--force"]] : [])]) {
      const { code, stderr } = box.ledge(...args)
      expect(stderr).not.toMatch(RUBBISH)
      if (code !== 0) expect(stderr).toContain("ledge sync")
    }
    box.json("sync", "claude")
    expect(box.json("search", "webhooks")[0].sessionId).toBe(session.id)
    if (IS_SOAK) continue
    const aside = filesIn(box).find((file) => /^history\.db\.damaged-\d+$/.test(file))
    expect(readFileSync(join(box.store, aside))).toEqual(damaged)
    expect(existsSync(join(box.store, `${aside}-wal`))).toBe(true)
  }
})

test("where nothing can be written, a write names the cause and leaves nothing, and a hook still briefs", () => {
  const { box, shop } = reset()
  const limited = (...args: string[]) =>
    box.run(["sh", "-c", `trap '' XFSZ; ulimit -f 0; exec ledge "$@"`, "sh", ...args], {
      cwd: shop,
      stdin: payload("SessionStart"),
    })
  const before = box.snapshot(".ledge/tasks")
  expect(limited("todo", "retry", "Lost")).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/size limit/),
  })
  const hook = limited("hook")
  expectQuietHook(hook)
  expect(hook.stdout).toContain("Retry")
  expect(box.snapshot(".ledge/tasks")).toEqual(before)
  expect(filesIn(box).filter((file) => file.endsWith(".tmp"))).toEqual([])
})

test("a bundle that is empty or cut short is built again, and the command still runs", () => {
  const box = new Sandbox()
  box.must(["ledge", "status"])
  const [bundle] = new Bun.Glob("cache/bundles/*/status.js").scanSync({ cwd: box.store, absolute: true })
  const code = box.read(bundle)
  for (const length of [0, 2000]) {
    box.write(bundle, code.slice(0, length))
    box.must(["ledge", "status"])
    expect(box.read(bundle)).toHaveLength(code.length)
  }
})

test("text on stdin past the limit is refused unread", () => {
  const { stderr } = store.box.run(["ledge", "note", "retry", "-"], {
    stdin: "x".repeat(5 * 1024 * 1024 + 1),
  })
  expect(stderr).toContain("stdin is over the 5 MB limit")
})

test.if(IS_SOAK)("a damaged team.json is reported, and joining again sends what was unsent", () => {
  const { box, run } = reset()
  const { url } = JSON.parse(box.read(".ledge/teams/shop/team.json"))
  const copy = filesIn(box).find((file) => file.startsWith("teams/shop/tasks/"))
  box.write(`.ledge/${copy}`, box.read(`.ledge/${copy}`).replace("title: Shared", "title: Unsent"))
  for (const file of ["team.json", "git/HEAD"]) box.write(`.ledge/teams/shop/${file}`, "")
  expect(box.ledge("doctor").stdout).toContain("team.json is damaged")
  run("team", "join", url)
  run("team", "sync")
  expect(box.git(url, "grep", "Unsent", "ledge/tasks")).toContain("title: Unsent")
})

test("the system's refusals name a fix, and no temporary file", () => {
  const said = (code: string) => messageOf(Object.assign(new Error(code), { code, path: "/s/a.md.12.tmp" }))
  expect(said("EROFS")).toMatch(/\/s\/a\.md is on a read-only .* sandbox/)
  expect(said("EACCES")).toContain("permission denied for /s/a.md;")
  for (const code of ["ENOSPC", "SQLITE_FULL"]) expect(said(code)).toContain("free some space")
})

test("a capture clears what a kill left a day ago, and nothing else", () => {
  const { box } = reset()
  const left = ["tasks/a.md.12.tmp", "journal/3.json.12.tmp", "snapshots/a.git/objects/ab/tmp_obj_abcdef"]
  const others = ["tasks/notes.tmp", "mine/a.md.12.tmp", "reports/staging-server/notes.txt"]
  const fresh = "tasks/b.md.13.tmp"
  for (const file of [...left, ...others]) utimesSync(box.write(`.ledge/${file}`, ""), 1, 1)
  utimesSync(box.path(".ledge/reports/staging-server"), 1, 1)
  box.write(`.ledge/${fresh}`, "")
  utimesSync(box.path(".ledge/cache/swept"), 1, 1)
  box.must(["ledge", "capture"])
  const remaining = [...left, ...others, fresh].filter((file) => existsSync(join(box.store, file)))
  expect(remaining).toEqual([...others, fresh])
})
