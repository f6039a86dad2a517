import type { AgendaEvent, Notice } from "@ledge/core/outside/items.ts"
import type { ConnectorInput } from "../../protocol.ts"
import { readSources } from "../sources.ts"
import { agendaOf } from "./agenda.ts"
import { unfold } from "./components.ts"
import { type Feed, feedsOf, withoutAddresses } from "./feeds.ts"

const PROBLEMS_NAMED = 5

const noticeOf = (name: string, problems: ReadonlyArray<string>): Array<Notice> => {
  if (problems.length === 0) return []
  const more = problems.length > PROBLEMS_NAMED ? [`And ${problems.length - PROBLEMS_NAMED} more.`] : []
  const detail = [...problems.slice(0, PROBLEMS_NAMED), ...more].join(" ")
  return [{ type: "notice", title: `${name} was read only in part`, detail }]
}

export const calendar = async (
  args: ReadonlyArray<string>,
  input: ConnectorInput,
): Promise<Array<AgendaEvent | Notice>> => {
  if (args.length === 0)
    throw new Error("Name a calendar: an .ics file, a URL, env:VARIABLE or @file-with-urls.")
  const window = { from: Date.parse(input.from), to: Date.parse(input.to) }
  const feeds = args.flatMap((argument, index) => feedsOf(argument, index + 1))
  const read = async ({ name, load }: Feed): Promise<Array<AgendaEvent | Notice>> => {
    const { text, isDamaged } = unfold(await load())
    const { events, problems } = agendaOf(withoutAddresses(text, feeds), window, Temporal.Now.timeZoneId())
    const damage = isDamaged ? ["Some of its text is not UTF-8; export it again as UTF-8."] : []
    return [...events, ...noticeOf(name, [...damage, ...problems])]
  }
  const items = await readSources(feeds.map((feed) => ({ name: feed.name, read: () => read(feed) })))
  // An invitation often lies in two of a person's calendars.
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()]
}
