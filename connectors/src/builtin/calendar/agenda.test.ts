import { expect, test } from "bun:test"
import { readFileSync } from "node:fs"
import { join } from "node:path"
import { installRoot } from "@ledge/core/install.ts"
import { agendaOf } from "./agenda.ts"
import { unfold } from "./components.ts"

// America's clocks change on 8 March 2026, and Europe's on the 29th.
const WEEK = { from: Date.parse("2026-03-05T00:00+01:00"), to: Date.parse("2026-03-12T00:00+01:00") }

const exported = (name: string) =>
  unfold(readFileSync(join(installRoot, "test/fixtures/calendars", name))).text
const event = (title: string, ...lines: string[]) =>
  ["BEGIN:VEVENT", `SUMMARY:${title}`, ...lines, "END:VEVENT"].join("\n")
const calendar = (...parts: string[]) => ["BEGIN:VCALENDAR", ...parts, "END:VCALENDAR"].join("\n")
const read = (text: string, zone = "UTC", window = WEEK) => {
  const { events, problems } = agendaOf(text, window, zone)
  return [
    ...events.map(({ start, title }) => `${start.replace(/^2026-|:00\+00:00$/g, "")} ${title}`),
    ...problems,
  ]
}

test("Google: a series across a clock change, with an exception, a move and a cancellation", () => {
  const { events, problems } = agendaOf(exported("google.ics"), WEEK, "Europe/Berlin")
  const url = "https://meet.google.com/abc-defg-hij"
  expect(problems).toEqual([])
  expect(events).toEqual([
    { type: "event", title: "Offsite, 東京 🗼", start: "2026-03-03", end: "2026-03-07", allDay: true },
    {
      type: "event",
      title: "Stand-up",
      start: "2026-03-06T15:30:00+01:00",
      end: "2026-03-06T15:45:00+01:00",
      url,
    },
    {
      type: "event",
      title: "Stand-up",
      start: "2026-03-09T14:30:00+01:00",
      end: "2026-03-09T14:45:00+01:00",
      url,
    },
    {
      type: "event",
      title: "Design review",
      start: "2026-03-09T18:00:00+01:00",
      end: "2026-03-09T19:00:00+01:00",
      url: "https://acme.zoom.us/j/123?pwd=x&from=addon",
      location: "Room 4; east wing",
    },
    {
      type: "event",
      title: "Stand-up (moved)",
      start: "2026-03-10T19:00:00+01:00",
      end: "2026-03-10T19:15:00+01:00",
    },
  ])
})

test("Apple: zones with no VTIMEZONE, a birthday and a floating time", () => {
  expect(agendaOf(exported("apple.ics"), WEEK, "America/Los_Angeles")).toEqual({
    problems: [],
    events: [
      {
        type: "event",
        title: "Flight",
        start: "2026-03-06T08:00:00-08:00",
        end: "2026-03-06T22:00:00-08:00",
        url: "https://air.example.com/booking",
        location: "Heathrow Terminal 5",
      },
      { type: "event", title: "Zoë's birthday", start: "2026-03-08", end: "2026-03-09", allDay: true },
      { type: "event", title: "Run", start: "2026-03-10T07:00:00-07:00", end: "2026-03-10T07:30:00-07:00" },
    ],
  })
})

test("Outlook: its own zone, Windows names, all-day exceptions and a Teams link", () => {
  expect(read(exported("outlook.ics"))).toEqual([
    "03-05T12:30 Bengaluru call",
    "03-06T18:00 Sync",
    "03-07 On call (swapped)",
    "03-09T17:00 Sync",
  ])
  expect(agendaOf(exported("outlook.ics"), WEEK, "UTC").events[1]?.url).toBe(
    "https://teams.microsoft.com/l/meetup-join/19%3ameeting_x/0",
  )
})

test("a VTIMEZONE agrees with the IANA zone that it describes, in skipped and repeated hours too", () => {
  const definition = /BEGIN:VTIMEZONE.*END:VTIMEZONE/s.exec(exported("google.ics"))?.[0] ?? ""
  const year = { from: Date.parse("2026-01-01"), to: Date.parse("2027-01-01") }
  const events = ["013000", "020000", "023000", "030000"].map((time) =>
    event(time, `DTSTART;TZID=America/New_York:20260104T${time}`, "RRULE:FREQ=WEEKLY"),
  )
  const named = read(calendar(definition, ...events), "UTC", year)
  expect(named).toContain("03-08T07:30 023000")
  expect(named).toContain("11-01T05:30 013000")
  expect(read(calendar(definition, ...events).replaceAll("America/New_York", "Custom"), "UTC", year)).toEqual(
    named,
  )
})

const DAILY = ["UID:a", "DTSTART:20260301T090000Z", "RRULE:FREQ=DAILY;COUNT=7"]

test.each([
  ["an empty rule", [event("a", "DTSTART:20260305", "RRULE:")], ["03-05 a"]],
  [
    "spaces in a rule",
    [event("a", "DTSTART:20260302", "RRULE:FREQ=WEEKLY;BYDAY=MO, TU")],
    ["03-09 a", "03-10 a"],
  ],
  [
    "the last weekday of a month",
    [event("a", "DTSTART:20260130", "DURATION:P7D", "RRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1")],
    ["02-27 a"],
  ],
  ["a count", [event("a", ...DAILY)], ["03-05T09:00 a", "03-06T09:00 a", "03-07T09:00 a"]],
  [
    "a day as UNTIL, and a stray semicolon",
    [event("a", "DTSTART:20260301T230000Z", "RRULE:FREQ=DAILY;UNTIL=20260305;")],
    ["03-04T23:00 a", "03-05T23:00 a"],
  ],
  [
    "a local UNTIL",
    [event("a", "DTSTART;TZID=Asia/Tokyo:20260301T120000", "RRULE:FREQ=DAILY;UNTIL=20260305T120000")],
    ["03-05T03:00 a"],
  ],
  [
    "exceptions as a day and in another zone",
    [event("a", ...DAILY, "EXDATE;VALUE=DATE:20260305", "EXDATE;TZID=Asia/Tokyo:20260306T180000")],
    ["03-07T09:00 a"],
  ],
  [
    "added dates",
    [
      event(
        "a",
        "DTSTART:20260305T090000Z",
        "RDATE:20260305T090000Z,20260306T100000Z",
        "RDATE;VALUE=PERIOD:20260301T090000Z/P5D",
      ),
    ],
    ["03-01T09:00 a", "03-05T09:00 a", "03-06T10:00 a"],
  ],
  [
    "moves into and out of the window",
    [
      event("a", ...DAILY),
      event("in", "UID:a", "RECURRENCE-ID:20260301T090000Z", "DTSTART:20260310T090000Z"),
      event("out", "UID:a", "RECURRENCE-ID:20260305T090000Z", "DTSTART:20260410T090000Z"),
    ],
    ["03-06T09:00 a", "03-07T09:00 a", "03-10T09:00 in"],
  ],
  [
    "this and future",
    [
      event("a", ...DAILY),
      event("b", "UID:a", "RECURRENCE-ID;RANGE=THISANDFUTURE:20260306T090000Z", "DTSTART:20260306T110000Z"),
    ],
    ["03-05T09:00 a", "03-06T11:00 b", "03-07T11:00 b"],
  ],
  [
    "an invitation to one instance",
    [event("a", "UID:a", "RECURRENCE-ID:20260305T090000Z", "DTSTART:20260305T090000Z")],
    ["03-05T09:00 a"],
  ],
  [
    "a cancelled series",
    [
      event("a", ...DAILY, "STATUS:CANCELLED"),
      event("b", "UID:a", "RECURRENCE-ID:20260305T090000Z", "DTSTART:20260305T100000Z"),
    ],
    [],
  ],
  [
    "the latest revision",
    [event("new", "UID:a", "SEQUENCE:2", "DTSTART:20260306"), event("old", "UID:a", "DTSTART:20260305")],
    ["03-06 new"],
  ],
  [
    "one UID for all",
    [event("a", "UID:a", "DTSTART:20260305"), event("b", "UID:a", "DTSTART:20260306")],
    ["03-05 a", "03-06 b"],
  ],
  [
    "a long instance that began earlier",
    [event("a", "DTSTART:20250220", "DURATION:P2W", "RRULE:FREQ=YEARLY")],
    ["02-20 a"],
  ],
  [
    "the window's edges",
    [event("over", "DTSTART:20260304T220000Z", "DURATION:PT1H"), event("next", "DTSTART:20260311T230000Z")],
    [],
  ],
  [
    "a prefixed zone",
    [event("a", "DTSTART;TZID=/mozilla.org/20050126_1/Europe/Berlin:20260305T090000")],
    ["03-05T08:00 a"],
  ],
  [
    "a rule that never comes true",
    [event("a", "DTSTART:20200101T090000Z", "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30")],
    [],
  ],
  [
    "for ever, from long ago",
    [event("a", "DTSTART:19000101T090000Z", "RRULE:FREQ=WEEKLY")],
    ["03-09T09:00 a"],
  ],
])("%s", (_, events, expected) => expect(read(calendar(...events))).toEqual(expected))

test.each([
  [["DTSTART:20260230T090000Z"], 'DTSTART "20260230T090000Z" is not a date'],
  [["DTSTART:20260305T090000+0100"], "is not a date"],
  [[], "DTSTART is missing"],
  [["DTSTART:20260305T090000Z", "RRULE:FREQ=MONTHLY;BYMONTHDAY=99"], "its RRULE is not valid"],
  [["DTSTART;TZID=Mars:20260305T090000"], 'the time zone "Mars" is unknown'],
  [['DTSTART;TZID="open:20260305T090000'], "is left out"],
  [["DTSTART:20260306T090000Z", "DTEND:20260306T080000Z"], "it ends before it starts"],
  [["DTSTART:20260306T090000Z", "DURATION:1h"], 'DURATION "1h"'],
  [["DTSTART:20260305T090000Z", "RRULE:FREQ=OFTEN"], "its RRULE is not valid"],
  [["DTSTART:19700101T000000Z", "RRULE:FREQ=SECONDLY"], "it repeats too often"],
  [["DTSTART:19700101T000000Z", "RRULE:FREQ=SECONDLY;COUNT=9999999999"], "it repeats too often"],
  [["DTSTART:20260101T000000Z", "RRULE:FREQ=MINUTELY"], "it repeats too often"],
  [["DTSTART:20200305T090000Z", "RRULE FREQ=DAILY"], "a line that is not a property"],
])("%j is named, and hurts only itself", (lines, cause) => {
  const [good, problem, ...rest] = read(calendar(event("bad", ...lines), event("good", "DTSTART:20260305")))
  expect([good, rest]).toEqual(["03-05 good", []])
  expect(problem).toStartWith('"bad"')
  expect(problem).toContain(cause)
})

test("a missing END and a file that was cut short are reported", () => {
  const whole = calendar(event("a", "DTSTART:20260305"), event("b", "DTSTART:20260306"))
  expect(read(whole.replace("END:VEVENT\n", ""))).toEqual([
    "03-05 a",
    "03-06 b",
    '"a": END:VEVENT is missing.',
  ])
  expect(read(whole.slice(0, -30))).toEqual([
    "03-05 a",
    "It ends before END:VCALENDAR, so events may be missing.",
  ])
})

test("a flood of events is cut, and says so", () => {
  const hourly = event("a", "DTSTART:20260101T000000Z", "RRULE:FREQ=HOURLY")
  const { events, problems } = agendaOf(calendar(...Array(6).fill(hourly)), WEEK, "UTC")
  expect([events.length, problems]).toEqual([1000, ["Only the first 1000 of 1008 events are shown."]])
})

test("a fold inside a character is mended", () => {
  const bytes = Buffer.from("\ufeffSUMMARY:東")
  const folded = Buffer.concat([bytes.subarray(0, -1), Buffer.from("\r\n "), bytes.subarray(-1)])
  expect(unfold(folded)).toEqual({ text: "SUMMARY:東", isDamaged: false })
})
