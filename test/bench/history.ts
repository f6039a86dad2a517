import { deepStrictEqual } from "node:assert"
import { rmSync } from "node:fs"
import { ccusage } from "../support/packages.ts"
import type { Sandbox } from "../support/sandbox.ts"
import { QUERIES } from "./language.ts"
import {
  measure,
  printHeader,
  reportAlone,
  reportFaster,
  reportMemory,
  reportWithin,
  type Subject,
  type Timing,
} from "./measure.ts"
import { type Corpus, writeTranscripts } from "./transcripts.ts"

const SYNC = ["ledge", "sync", "claude"]
const STATS = ["stats", "--range", "all"]
const MEMORY_LIMIT = 300

const firstSync = (box: Sandbox, runs: number): Subject => ({
  command: SYNC,
  runs,
  prepare: () => {
    for (const name of new Bun.Glob("history.db*").scanSync(box.store)) rmSync(box.path(box.store, name))
  },
})

const withCorpus = (installed: () => Sandbox, megabytes: number, sessions?: number) => {
  const box = installed()
  const corpus = writeTranscripts(box.path(".claude"), { megabytes, seed: 1, ...(sessions && { sessions }) })
  box.must(SYNC)
  assertCounted(box, corpus)
  return { box, corpus }
}

/** A time means nothing unless the answer is right. */
const assertCounted = (box: Sandbox, corpus: Corpus) => {
  const { sessions, tokens } = box.json(...STATS)
  deepStrictEqual({ sessions, tokens }, corpus)
}

const assertPeerAgrees = (box: Sandbox, command: string[], { tokens }: Corpus) => {
  const { totals } = JSON.parse(box.must([...command, "--json"]))
  const { inputTokens, outputTokens, cacheReadTokens, cacheCreationTokens } = totals
  deepStrictEqual(
    { input: inputTokens, output: outputTokens, cacheRead: cacheReadTokens, cacheWrite: cacheCreationTokens },
    tokens,
  )
}

export const benchHistory = async (installed: () => Sandbox) => {
  const { box, corpus } = withCorpus(installed, 300)
  const peer: Subject = { command: [ccusage(), "claude", "daily", "--offline"], runs: 11 }
  assertPeerAgrees(box, peer.command, corpus)
  box.provide("rg")
  printHeader(`History: ${corpus.sessions} sessions, 300 MB`)

  const first = measure(box, { own: firstSync(box, 11), peer })
  const { megabytes } = await measureWithChildren(box, firstSync(box, 1))
  reportWithin("First `sync`", { ...first.own, megabytes }, "ccusage", first.peer, 1.5)

  const later = measure(box, {
    stats: { command: ["ledge", ...STATS] },
    sessions: { command: ["ledge", "sessions"] },
    sync: { command: SYNC },
    peer,
  })
  reportAlone("`sync`, nothing new", later.sync)
  reportFaster("`stats --range all`", later.stats, "ccusage", later.peer, 10)
  reportAlone("`sessions`", later.sessions)

  for (const [kind, query] of Object.entries(QUERIES)) {
    if (box.json("search", query).length === 0) throw new Error(`The search for "${query}" found nothing`)
    const { own, rg } = measure(box, {
      own: { command: ["ledge", "search", query] },
      rg: { command: ["rg", "-c", "-i", query, box.path(".claude/projects")] },
    })
    reportFaster(`\`search ${query}\` (${kind})`, own, "`rg -c -i`", rg, 1)
  }
}

const procText = (path: string) =>
  Bun.file(`/proc/${path}`)
    .text()
    .catch(() => "")

/** A sync reads in a child process, and GNU time would report only the larger. This adds up each one's peak. */
const measureWithChildren = async (box: Sandbox, { command, prepare }: Subject): Promise<Timing> => {
  prepare?.()
  const [started, peaks] = [performance.now(), new Map<string, number>()]
  const child = box.spawn(command)
  while (child.exitCode === null && child.signalCode === null) {
    const children = (await procText(`${child.pid}/task/${child.pid}/children`)).match(/\d+/g) ?? []
    for (const pid of [String(child.pid), ...children]) {
      const kilobytes = /VmHWM:\s*(\d+)/.exec(await procText(`${pid}/status`))?.[1]
      if (kilobytes) peaks.set(pid, Number(kilobytes))
    }
    await Bun.sleep(10)
  }
  deepStrictEqual(child.exitCode, 0)
  const megabytes = peaks.values().reduce((sum, kilobytes) => sum + kilobytes / 1024, 0)
  return { milliseconds: performance.now() - started, megabytes }
}

export const benchLargeHistory = async (installed: () => Sandbox) => {
  printHeader("History: large")
  const cases = [
    { work: "First `sync`, 3 GB in all", megabytes: 3000 },
    { work: "First `sync`, one 2 GB file", megabytes: 2200, sessions: 1 },
  ]
  for (const { work, megabytes, sessions } of cases) {
    const { box } = withCorpus(installed, megabytes, sessions)
    reportMemory(work, await measureWithChildren(box, firstSync(box, 1)), MEMORY_LIMIT)
    rmSync(box.path(".claude"), { recursive: true })
  }
}
