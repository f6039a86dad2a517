import { describe, expect, test } from "bun:test"
import { sandbox } from "./support/sandbox.ts"
import { lacks } from "./support/system.ts"

const HOST = "git.example.test"
const NOW = "2026-03-15T09:00:00+00:00"
const repository = (name: string) => ({ url: `https://${HOST}/${name}` })
const checks = (state: string) => ({ commits: { nodes: [{ commit: { statusCheckRollup: { state } } }] } })

const node = (number: number, more = {}) => ({
  number,
  title: `Change ${number}`,
  url: `https://${HOST}/acme/app/pull/${number}`,
  state: "OPEN",
  isDraft: false,
  headRefName: `branch-${number}`,
  reviewDecision: null,
  repository: repository("acme/app"),
  headRepository: repository("acme/app"),
  latestOpinionatedReviews: { nodes: [] },
  commits: { nodes: [{ commit: { statusCheckRollup: null } }] },
  ...more,
})

/** Answers the searches that the query names, a page at a time. */
const searching =
  (found: Record<string, unknown[]>, errors?: unknown[]) =>
  ({ query, variables }) => {
    const pages = [...query.matchAll(/(\w+): search\(.*first: (\d+)/g)].map(([, name, size]) => {
      const [all, start] = [found[name] ?? [], Number(variables[`${name}After`])]
      const end = start + Number(size)
      return [
        name,
        { nodes: all.slice(start, end), pageInfo: { hasNextPage: end < all.length, endCursor: `${end}` } },
      ]
    })
    return Response.json({ data: Object.fromEntries(pages), errors })
  }

/** The real gh, whose every request goes to our socket. */
const run = async (answer, { hosts = [], signedIn = [HOST], repos = [], env = {}, isDown = false } = {}) => {
  const box = sandbox()
  const requests = []
  const server = Bun.serve({
    unix: box.path("s"),
    fetch: async (request) => {
      requests.push({
        url: request.url,
        token: request.headers.get("authorization"),
        ...(await request.json()),
      })
      return answer(requests.at(-1))
    },
  })
  box.provide("gh")
  box.write(".config/gh/config.yml", `http_unix_socket: ${box.path(isDown ? "absent" : "s")}\n`)
  box.write(
    ".config/gh/hosts.yml",
    signedIn.map((host) => `${host}:\n  user: me\n  oauth_token: for-${host}\n`).join(""),
  )
  const stdin = JSON.stringify({ version: 1, now: NOW, from: NOW, to: NOW, repos })
  const result = await box.runAsync(["ledge", "connectors", "builtin", "github", ...hosts], { stdin, env })
  await server.stop(true)
  return { ...result, requests, items: result.code === 0 ? JSON.parse(result.stdout) : [] }
}

test("without gh it says how to get it", () => {
  const { code, stderr } = sandbox().ledge("connectors", "builtin", "github")
  expect([code, stderr]).toEqual([1, expect.stringContaining("Install it from https://cli.github.com")])
})

describe.skipIf(lacks("github"))("with gh", () => {
  test("one request brings states, reviews, checks and review requests, whatever gh's terminal settings", async () => {
    const found = {
      open: [
        node(1, { reviewDecision: "CHANGES_REQUESTED", ...checks("ERROR") }),
        node(2, { isDraft: true, ...checks("EXPECTED") }),
        node(3, { latestOpinionatedReviews: { nodes: [{ state: "APPROVED" }] }, ...checks("SUCCESS") }),
      ],
      requested: [node(4, { reviewDecision: "REVIEW_REQUIRED" }), node(1), node(7, { state: "MERGED" })],
      closed: [
        node(5, { state: "MERGED", headRepository: null }),
        node(6, { state: "CLOSED", isDraft: true }),
      ],
    }
    const repos = Array.from({ length: 40 }, (_, n) => ({
      path: `/r${n}`,
      remoteUrl: `https://other.test/a/${n}`,
      branches: [],
    }))
    const env = { CLICOLOR_FORCE: "1", GH_FORCE_TTY: "1", GH_DEBUG: "api" }
    const { items, requests } = await run(searching(found), { repos, env })
    const pull = (number: number, more: object) => ({
      type: "pull",
      repo: `https://${HOST}/acme/app`,
      branch: `branch-${number}`,
      title: `Change ${number}`,
      url: node(number).url,
      number,
      ...more,
    })
    expect(items).toEqual([
      pull(1, { state: "open", review: "changes requested", checks: "failing" }),
      pull(2, { state: "draft", checks: "pending" }),
      pull(3, { state: "open", review: "approved", checks: "passing" }),
      pull(4, { state: "open", review: "review required", reviewRequested: true }),
      pull(5, { state: "merged" }),
      pull(6, { state: "closed" }),
    ])
    expect(requests.map(({ url }) => url)).toEqual([`http://${HOST}/api/graphql`])
    expect(requests[0].variables.closed).toContain("author:@me closed:>=2026-03-01")
  })

  test("a fork's pull request goes with the clone that has its branch", async () => {
    const open = [1, 2].map((number) => node(number, { headRepository: repository("me/app") }))
    const repos = [
      { path: "/fork", remoteUrl: `git@${HOST}:Me/app.git`, branches: ["branch-1"] },
      { path: "/upstream", remoteUrl: `https://${HOST}/acme/app`, branches: ["branch-2"] },
    ]
    const { items } = await run(searching({ open }), { repos })
    expect(items.map(({ repo }) => repo)).toEqual([`https://${HOST}/me/app`, `https://${HOST}/acme/app`])
  })

  test("it pages only the searches that have more, and says where it stopped", async () => {
    const many = (length: number, first: number) => Array.from({ length }, (_, n) => node(first + n))
    const { items, requests } = await run(searching({ open: many(70, 1), requested: many(301, 1000) }))
    expect(requests.map(({ query }) => query.match(/search\(/g).length)).toEqual([3, 2, 1, 1, 1, 1])
    expect(items).toHaveLength(371)
    expect(items.at(-1).detail).toBe("Only the 300 most recently updated review requests are shown.")
  })

  test("a partial answer keeps the rest, and names the fix once", async () => {
    const error = { type: "FORBIDDEN", message: "Resource protected by organization SAML enforcement." }
    const { items } = await run(searching({ open: [null, node(1), null] }, [error, error]))
    expect(items.map(({ type }) => type)).toEqual(["pull", "notice"])
    expect(items[1].detail).toBe(
      `${error.message} Run \`gh auth refresh\` and authorise the organisation's single sign-on.`,
    )
  })

  test("each host gets its own token, and one that fails hurts only itself", async () => {
    const answer = (request) =>
      request.token
        ? searching({ open: [node(1)] })(request)
        : Response.json({ message: "Must authenticate" }, { status: 401 })
    const { items, requests } = await run(answer, { hosts: [HOST, "b.test"] })
    expect(requests.map(({ url, token }) => `${url} ${token}`).sort()).toEqual([
      "http://b.test/api/graphql null",
      `http://${HOST}/api/graphql token for-${HOST}`,
    ])
    expect(items).toMatchObject([
      { number: 1 },
      {
        title: "b.test could not be read",
        detail: expect.stringContaining("gh auth login --hostname b.test"),
      },
    ])
  })

  const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1773568800" }
  test.each([
    ["no sign-in", () => new Response(), { signedIn: [] }, "gh is not signed in. Run `gh auth login`"],
    ["no network", () => new Response(), { isDown: true }, "Check the network"],
    ["a URL for a host", () => new Response(), { hosts: [`https://${HOST}`] }, "only host names"],
    [
      "the hourly limit",
      () =>
        Response.json(
          { errors: [{ type: "RATE_LIMITED", message: "API rate limit exceeded" }] },
          { headers: spent },
        ),
      {},
      "Try again at 2026-03-15T10:00:00",
    ],
    [
      "the secondary limit",
      () =>
        Response.json(
          { message: "You have exceeded a secondary rate limit." },
          { status: 403, headers: { "retry-after": "90" } },
        ),
      {},
      "Try again in 90 seconds",
    ],
    [
      "too few scopes",
      () => Response.json({ data: null, errors: [{ type: "INSUFFICIENT_SCOPES", message: "No scope" }] }),
      {},
      "gh auth refresh --scopes repo",
    ],
    ["an outage", () => new Response("<html>", { status: 502 }), {}, "HTTP 502"],
    ["a proxy's page", () => new Response("<html>"), {}, "The answer is not GitHub's"],
  ])("%s fails with its fix", async (_, answer, options, fix) => {
    expect(await run(answer, options)).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(fix),
    })
  })
})
