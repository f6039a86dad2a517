import { expect, test } from "bun:test"
import { FORMATS } from "@ledge/core/agents/formats.ts"
import { shortenStrings } from "@ledge/core/agents/shorten-strings.ts"
import { parseConfig } from "@ledge/core/config/config-file.ts"
import { NotFound, Refused, Unreadable } from "@ledge/core/errors.ts"
import { makePrivacy } from "@ledge/core/history/privacy.ts"
import { pack, toStored } from "@ledge/core/history/stored-event.ts"
import { PARSERS } from "./support/parsers.ts"
import { IS_SOAK, seeded } from "./support/random.ts"
import { fixtures, linesOf, readLines } from "./support/transcripts.ts"

const SCALE = IS_SOAK ? 100 : 1

const PIECES = [
  ..." \t\n\r\\[]{}#`\"'*&!|>-:,.=0\0\u00a0\u0301\u2028\ufeff",
  ...[
    "\ud83d",
    "😀",
    "漢",
    "\r\n",
    "---\n",
    "```",
    "<!--",
    "\n## ",
    "\n- [ ] ",
    "\n  ",
    ": ",
    "- ",
    "? ",
    "--",
  ],
  ...["null", "__proto__", "constructor", "1e999", "-1", "99999999999999999999", "0000-00-00", "9999-12-31"],
]

/** A parser may refuse its input, but only with one of the errors that a person can act on. */
const faultOf = (parse: (text: string) => unknown, text: string) => {
  try {
    parse(text)
  } catch (error) {
    if (![Refused, Unreadable, NotFound].some((kind) => error instanceof kind))
      return `${error} for ${JSON.stringify(text.slice(0, 600))}`
  }
  return undefined
}

test.each(Object.entries(PARSERS))("%s: mangled input is read or refused", (_, [sample, parse]) => {
  const random = seeded(1)
  const sound = sample.replaceAll("§", "")
  parse(sound)
  for (let round = 0; round < 100 * SCALE; round++) {
    let text = sample.replaceAll("§", () => (random.chance(0.2) ? random.pick(PIECES) : ""))
    for (let edits = random.below(4); edits > 0; edits--) {
      const [at, from] = [random.below(text.length), random.below(sound.length)]
      const added = random.pick(["", random.pick(PIECES), sound.slice(from, from + random.below(40))])
      text = text.slice(0, at) + added + text.slice(at + random.below(8))
    }
    expect(faultOf(parse, text)).toBeUndefined()
  }
})

// Quadratic work on a run this long takes many minutes, which the runner's time limit ends.
test.each([
  ["task", "Retry", " "],
  ["task", "[a]\n", "- "],
  ["task", "Table", "\\"],
  ["week", "Read", " "],
  ["log entries", "meeting", " "],
  ["connector output", "00Z", " "],
  ["search query", "retry", '"'],
])("%s: a long run after %j is read in linear time", (name, place, unit) => {
  const [sample, parse] = PARSERS[name]
  const text = sample.replaceAll("§", "").replace(place, `${place}${unit.repeat(1_000_000)}x`)
  expect(faultOf(parse, text)).toBeUndefined()
})

test("frontmatter is read up to its limit, and refused past it or when nested without end", () => {
  const withField = (value: string) => () => PARSERS.task[1](`---\nx: ${value}\n---\n`)
  expect(withField("a".repeat(127_996))).not.toThrow()
  expect(withField("a".repeat(127_997))).toThrow("over 128,000 characters")
  expect(withField(`\n${"- ".repeat(20_000)}a\nb: c`)).toThrow(Unreadable)
})

test("config.json is read up to its limit, and refused past it or when nested without end", () => {
  const withValue = (value: string) => parseConfig(`{"x":${value}}`, "config.json")
  expect(withValue(`"${"a".repeat(255_992)}"`)).toHaveProperty("settings")
  expect(withValue(`"${"a".repeat(255_993)}"`).cause).toContain("over 256,000")
  expect(withValue("[".repeat(200_000)).cause).toContain("nested too deeply")
})

const ODD_VALUES = [null, 0, -1, 1e300, 0.5, true, "", "\ud83d", "__proto__", "+275760-09-13", [], [null], {}]

test.each(Object.keys(FORMATS))(
  "%s: a row with any value of another type yields storable events",
  (agent) => {
    const random = seeded(2)
    const privacy = makePrivacy(parseConfig("", "").settings.privacy)
    const transcripts = fixtures(`${agent}/**/{session-,rollout-,*-*-*-}*.json*`).map((path) => [
      path,
      linesOf(path),
    ])
    const mangle = (_: string, value: unknown) =>
      random.chance(0.02) ? structuredClone(random.pick(ODD_VALUES)) : value
    for (let round = 0; round < 30 * SCALE; round++) {
      const [path, lines] = random.pick(transcripts)
      const mangled = lines.map((line) => JSON.stringify(JSON.parse(line), mangle))
      for (const event of readLines(FORMATS[agent], path, mangled, { resumes: true }).events) {
        const stored = toStored(agent, event, "planning", privacy)
        expect(
          pack(stored).filter(
            (value) => !(value === null || typeof value === "string" || Number.isFinite(value)),
          ),
        ).toEqual([])
        expect(stored.at).toBeLessThan(Date.UTC(10_000, 0))
      }
    }
  },
)

test("a long run of spaces in a Gemini transcript is read in linear time", () => {
  const [path] = fixtures("gemini/0.72.0/**/*0c34492b.jsonl")
  const lines = linesOf(path)
    .slice(0, 6)
    .map((line) => line.replaceAll('"text":"', `$&a${" ".repeat(500_000)}`))
  expect(readLines(FORMATS.gemini, path, lines).events.map(({ kind }) => kind)).toContain("prompt")
})

test("a shortened line is still JSON, with both ends of each string and all else", () => {
  for (const unit of ["a", '"', "\\", "\u0001", "→\n"]) {
    const long = `start${unit.repeat(1_700_000)}end`
    const json = Buffer.from(JSON.stringify({ before: 'a"\\', long, after: [1, "z"] }))
    const row = JSON.parse(json.toString("utf8", 0, shortenStrings(json)))
    expect([row.before, row.after]).toEqual(['a"\\', [1, "z"]])
    expect([row.long.slice(0, 50_000), row.long.slice(-50_000)]).toEqual([
      long.slice(0, 50_000),
      long.slice(-50_000),
    ])
    expect(row.long.length).toBeLessThan(1_100_000)
  }
})
