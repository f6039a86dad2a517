import { expect, test } from "bun:test"
import { turnsFrom } from "./turns.ts"

/** One letter a moment: `[` and `]` are hooks, `P` a prompt in history, `a` an action, `x` a Stop that ran out of time. */
const turns = (story: string) => {
  const timesOf = (letter: string) => [...story].flatMap((each, at) => (each === letter ? [at + 1] : []))
  const marks = [...story].flatMap((letter, at) => {
    const mark = { at: at + 1, folder: "/r", repository: "/r", commit: letter === "x" ? undefined : `${at}` }
    return "[]x".includes(letter) ? [{ ...mark, moment: letter === "[" ? "before" : "after" } as const] : []
  })
  return turnsFrom(marks, { prompts: timesOf("P"), actions: timesOf("a") })
    .map(({ turn, before = "?", after = "?", spans }) => {
      const parts = spans.map(
        ({ from, to, isLoose }) => `${from?.commit ?? "?"}${isLoose ? "~" : "-"}${to?.commit ?? "?"}`,
      )
      return `${turn}: ${before}..${after} (${parts.join(" ")})`
    })
    .join(", ")
}

test.each([
  ["a hook before its prompt is written", "[Pa][Pa]", "1: 0..3 (0-3), 2: 4..7 (4-7)"],
  ["a hook after its prompt is written", "P[a]P[a]", "1: 1..3 (1-3), 2: 5..7 (5-7)"],
  ["a turn that nobody typed", "[Pa][a][Pa]", "1: 0..6 (0-3 4-6), 2: 7..10 (7-10)"],
  ["a bare slash command first", "[a][Pa]", "0: 0..2 (0-2), 1: 3..6 (3-6)"],
  ["Esc", "[Pa[Pa]", "1: 0..? (0~3), 2: 3..6 (3-6)"],
  ["Esc before any answer", "[P  [Pa]", "1: 0..? (0~4), 2: 4..7 (4-7)"],
  ["a queued prompt whose hook runs later", "[PaPa[a]", "1: 0..? (0~5), 2: 5..7 (5-7)"],
  ["two queued prompts", "[PaPPa[[a]", "1: 0..? (0~6), 2: 6..? (6~7), 3: 7..9 (7-9)"],
  ["a queued prompt with no hook", "[PaPa]", "1: 0..? (0~5), 2: ?..5 (?-5)"],
  ["a Stop that another hook overrules", "[Pa]a]", "1: 0..5 (0-3 3-5)"],
  ["snapshots turned on half-way", "PaPa][Pa]", "2: ?..4 (?-4), 3: 5..8 (5-8)"],
  ["a later hook is never a turn's own", "Pa[a]", "1: ?..4 (?-2 2-4)"],
  ["snapshots off for a while", "[PaPa[Pa]", "1: 0..? (0~?), 3: 5..8 (5-8)"],
  ["a missed snapshot", "[Pax[Pa]", "1: 0..? (0-?), 2: 4..7 (4-7)"],
  ["history that lags", "[Pa][]", "1: 0..3 (0-3), 2: 4..5 (4-5)"],
  ["no history", "[][]", "1: 0..1 (0-1), 2: 2..3 (2-3)"],
])("turns are history's, with %s", (_, story, expected) => expect(turns(story)).toBe(expected))
