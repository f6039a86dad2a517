import { addDays, dayOf } from "@ledge/core/calendar.ts"
import type { Notice, Pull } from "@ledge/core/outside/items.ts"
import type { ConnectorInput } from "../../protocol.ts"
import { readSources } from "../sources.ts"
import { askGitHub, explain } from "./gh.ts"
import { pullOf } from "./pull.ts"
import { PAGE_SIZE, queryFor, SEARCHES, type Search, searchTerms } from "./query.ts"

const RECENT_DAYS = 14
const MAX_PAGES = 6

const NOUNS: Readonly<Record<Search, string>> = {
  open: "open pull requests",
  requested: "review requests",
  closed: "closed pull requests",
}

const readHost = async (host: string | undefined, input: ConnectorInput): Promise<Array<Pull | Notice>> => {
  const terms = searchTerms(addDays(dayOf(input.now), -RECENT_DAYS))
  const cursors = new Map<Search, string | null>(SEARCHES.map((search) => [search, null]))
  // By address, because one that changes between two pages comes twice.
  const pulls = new Map<string, Pull>()
  const problems = new Set<string>()
  for (let page = 0; page < MAX_PAGES && cursors.size > 0; page++) {
    const searches = [...cursors.keys()]
    const variables = searches.flatMap((search) => [
      [search, terms[search]],
      [`${search}After`, cursors.get(search)],
    ])
    const answer = await askGitHub(host, {
      query: queryFor(searches),
      variables: Object.fromEntries(variables),
    })
    for (const error of answer.errors ?? []) problems.add(explain(error, host))
    for (const search of searches) {
      const found = answer.data?.[search]
      for (const node of found?.nodes ?? []) {
        // The search index lags, so a request may be listed for what is already closed.
        if (node === null || (search === "requested" && node.state !== "OPEN")) continue
        const isOwn = search !== "requested"
        if (isOwn || !pulls.has(node.url)) pulls.set(node.url, pullOf(node, !isOwn, input.repos))
      }
      if (found?.pageInfo.hasNextPage) cursors.set(search, found.pageInfo.endCursor)
      else cursors.delete(search)
    }
  }
  for (const search of cursors.keys())
    problems.add(`Only the ${MAX_PAGES * PAGE_SIZE} most recently updated ${NOUNS[search]} are shown.`)
  const title = `Some pull requests or checks on ${host ?? "GitHub"} are missing`
  const notices: Array<Notice> =
    problems.size > 0 ? [{ type: "notice", title, detail: [...problems].join(" ") }] : []
  return [...pulls.values(), ...notices]
}

/** Hosts never come from a repository's remote, since gh would send an Enterprise token to any of them. */
export const github = async (
  hosts: ReadonlyArray<string>,
  input: ConnectorInput,
): Promise<Array<Pull | Notice>> => {
  if (hosts.some((host) => !/^[a-z\d][a-z\d.-]*$/i.test(host)))
    throw new Error("github takes only host names, such as github.com or git.example.com.")
  const asked = hosts.length > 0 ? [...new Set(hosts)] : [undefined]
  return readSources(asked.map((host) => ({ name: host ?? "GitHub", read: () => readHost(host, input) })))
}
