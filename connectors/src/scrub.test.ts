import { expect, test } from "bun:test"
import { makeScrubber } from "./scrub.ts"

test.each([
  ["curl -u me:swordfish x", "swordfish"],
  ["KEY='open sesame' fetch", "open sesame"],
  ["fetch --api-key swordfish", "swordfish"],
  ['curl -H "X-Thing: a1b2c3d4" x', "a1b2c3d4"],
  ["curl https://example.com/private-abcdef123/basic.ics", "private-abcdef123"],
  ['fetch "$FEED"', "from-the-environment"],
  ["fetch", "inherited-value"],
])("what %s could print is hidden", (command, secret) => {
  const scrub = makeScrubber(command, [], { FEED: "from-the-environment", MY_TOKEN: "inherited-value" })
  expect(scrub(`refused ${secret} today`)).toBe("refused [redacted] today")
})

test("a URL keeps only its host, and plain words stay", () => {
  const scrub = makeScrubber("ledge connectors builtin calendar", [], {})
  expect(scrub("calendar: https://me:pw@example.com/private/basic.ics?k=v gave 404")).toBe(
    "calendar: https://example.com/… gave 404",
  )
})
