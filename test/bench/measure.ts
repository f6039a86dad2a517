import type { RunOptions, Sandbox } from "../support/sandbox.ts"

export interface Subject extends RunOptions {
  command: string[]
  /** Runs before each timing, and is not timed. */
  prepare?: () => void
  /** Runs after each timing, and is not timed. */
  settle?: () => void
  /** Fewer runs, for something slow. */
  runs?: number
}

export interface Timing {
  milliseconds: number
  megabytes: number
}

const RUNS = 31

export const median = (values: number[]) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] as number

/** By GNU time, since a direct child would inherit this process's own peak. */
const peakMegabytes = (box: Sandbox, subject: Subject) => {
  subject.prepare?.()
  box.must(["/usr/bin/time", "-f", "%M", "-o", box.path("peak"), ...subject.command], subject)
  subject.settle?.()
  return Number(box.read("peak")) / 1024
}

/** Whole processes, taken in turn so that noise falls on all alike. The first round only warms up. */
export const measure = <Name extends string>(
  box: Sandbox,
  subjects: Record<Name, Subject>,
): Record<Name, Timing> => {
  const entries = Object.entries<Subject>(subjects).map(([name, subject]) => ({
    name,
    subject,
    samples: [] as number[],
  }))
  for (let round = 0; round <= RUNS; round++) {
    for (const { subject, samples } of entries.filter(({ subject }) => round <= (subject.runs ?? RUNS))) {
      subject.prepare?.()
      const started = performance.now()
      box.must(subject.command, subject)
      if (round > 0) samples.push(performance.now() - started)
      subject.settle?.()
    }
  }
  const timings = entries.map(({ name, subject, samples }) => [
    name,
    { milliseconds: median(samples), megabytes: peakMegabytes(box, subject) },
  ])
  return Object.fromEntries(timings)
}

const time = ({ milliseconds }: Timing) => `${milliseconds.toFixed(milliseconds < 100 ? 1 : 0)} ms`

export const printHeader = (title: string) =>
  console.log(
    `\n## ${title}\n\n| Work | Ledge | Peak memory | Against | Result | Target |\n| --- | --- | --- | --- | --- | --- |`,
  )

const printRow = (work: string, own: Timing, ...rest: [string, string, string]) =>
  console.log(`| ${[work, time(own), `${own.megabytes.toFixed(0)} MB`, ...rest].join(" | ")} |`)

const verdict = (isMet: boolean) => (isMet ? "met" : "**missed**")

export const reportAlone = (work: string, own: Timing) => printRow(work, own, "", "", "")

export const reportWithin = (work: string, own: Timing, name: string, floor: Timing, limit?: number) => {
  const ratio = own.milliseconds / floor.milliseconds
  const target = limit ? `at most ${limit}x: ${verdict(ratio <= limit)}` : ""
  printRow(work, own, `${name}, ${time(floor)}`, `${ratio.toFixed(1)}x its time`, target)
}

export const reportFaster = (work: string, own: Timing, name: string, peer: Timing, least?: number) => {
  const ratio = peer.milliseconds / own.milliseconds
  printRow(
    work,
    own,
    `${name}, ${time(peer)}`,
    `${ratio.toFixed(1)}x faster`,
    least ? `${least}x: ${verdict(ratio >= least)}` : "",
  )
}

export const reportMemory = (work: string, own: Timing, limit: number) =>
  printRow(work, own, "", "", `under ${limit} MB: ${verdict(own.megabytes < limit)}`)

export const reportUnder = (work: string, own: Timing, limit: number) =>
  printRow(work, own, "", "", `under ${limit} ms: ${verdict(own.milliseconds < limit)}`)
