import { expect, test } from "bun:test"
import { titleOf } from "@ledge/core/suggestions/title.ts"
import { ClaudeTranscript } from "./support/claude-transcript.ts"
import { eventually, launchBrowser, NARROW, startPanel } from "./support/panel.ts"
import { type Sandbox, sandbox } from "./support/sandbox.ts"
import { lacks } from "./support/system.ts"

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString()

/** A branch with the session that made it, two sessions on the same files, a question, and old work. */
const prepared = () => {
  const box = sandbox()
  const repo = box.repo("code/shop")
  box.json("config", "set", "roots", JSON.stringify([box.path("code")]))
  box.git(repo, "switch", "-qc", "ana/12-retry-webhooks")
  box.commit(repo, { "queue.ts": "" }, "feat: add a queue for webhooks")
  const sha = box.git(repo, "rev-parse", "--short", "HEAD")
  const session = (days: number, prompt: string) =>
    new ClaudeTranscript(box, repo, daysAgo(days)).prompt(prompt)
  const queue = session(0.5, "Deliveries get lost").edit("queue.ts")
  queue.run("git commit -m queue", `[ana/12-retry-webhooks ${sha}] feat: add a queue for webhooks`)
  const cart = [
    session(2, "Can you round the cart's total? It is off by a cent.").edit("cart.ts").edit("money.ts"),
    session(1, "still wrong").edit("cart.ts"),
  ]
  session(1, "What does this repository do?").reply("It sells things.")
  session(60, "Translate the footer").edit("en.json").edit("de.json")
  box.json("sync")
  return { box, repo, queue, cart: cart.map(({ id }) => id) }
}

const titles = (box: Sandbox, ...flags: string[]) => box.json("suggest", ...flags).map(({ title }) => title)

test("the same work is one suggestion, and accepting it makes a linked task that one undo takes back", () => {
  const { box, repo, queue, cart } = prepared()
  const branch = "ana/12-retry-webhooks"
  const found = box.json("suggest")
  expect(found).toMatchObject([
    { title: "Add a queue for webhooks", repo, branch, evidence: "1 session, 1 file, 1 commit, 1 unpushed" },
    { title: "Round the cart's total", repo, sessions: cart },
  ])
  expect(titles(box, "--since", "all").at(-1)).toBe("Translate the footer")
  expect(box.ledge("suggest", "--accept", found[0].id, "--accept", "ghost").code).toBe(2)

  const { accepted } = box.json("suggest", "--accept", found[0].id)
  expect(accepted).toMatchObject([{ repo, branch, sessions: [queue.id], requirement: "Deliveries get lost" }])
  expect(box.json("handoff", accepted[0].id).sessions).toEqual([queue.id])
  expect(box.json("suggest")).toEqual([found[1]])
  box.json("undo")
  expect(box.json("suggest")).toEqual(found)
})

test("a declined suggestion stays away when its work grows", () => {
  const { box, repo } = prepared()
  const [branch] = box.json("suggest")
  expect(box.json("suggest", "--decline", branch.id, "--yes")).toMatchObject({
    declined: [branch.id],
    accepted: [{ title: "Round the cart's total" }],
  })
  box.commit(repo, { "worker.ts": "" })
  expect(titles(box)).toEqual([])
  box.git(repo, "switch", "-qc", "dark-mode", "main")
  box.write(`${repo}/theme.css`, "")
  box.json("delete", "round", "--yes")
  expect(titles(box)).toEqual(["Dark mode"])
})

test("on a terminal it asks about each", async () => {
  const { box } = prepared()
  const shown: string[] = []
  const terminal = { data: (_, bytes) => shown.push(Buffer.from(bytes).toString()) }
  const child = Bun.spawn(["ledge", "suggest", "--since", "all"], { cwd: box.home, env: box.env, terminal })
  for (const [question, answer] of [
    ["1/3", "r"],
    ["Title:", "Webhooks"],
    ["2/3", "n"],
    ["3/3", ""],
  ]) {
    await eventually(() => shown.join("").includes(question), question)
    child.terminal.write(`${answer}\n`)
  }
  expect(await child.exited).toBe(0)
  child.terminal.close()
  expect(box.json("list").current).toMatchObject([{ title: "Webhooks" }])
  expect(titles(box, "--since", "all")).toEqual(["Translate the footer"])
})

test.each([
  ["Fix the parser", { title: "Plan: Fix the parser", opening: "Implement the following plan: …" }, "a-b"],
  ["Retry webhooks", { title: "hi", opening: "hi" }, "ana/eng-12-retry-webhooks"],
  ["修复购物车的金额", { title: "修复购物车的金额。差一分", opening: "修复购物车的金额。差一分" }, undefined],
  ["src/app.ts crashes", { title: "src/app.ts", opening: "src/app.ts crashes, can you look?" }, undefined],
  [
    "Round the total",
    { title: "can you round the total? It…", opening: "can you round the total? It is off" },
    "x",
  ],
  ["Work on cart.ts", { title: "", opening: "" }, undefined],
])("a title: %s", (title, session, branch) => {
  expect(titleOf({ sessions: [session], subjects: ["wip"], branch, files: ["src/cart.ts"] })).toBe(title)
})

test.skipIf(lacks("browser"))(
  "an empty panel offers the same, and keeps the rest after one is added",
  async () => {
    const { box, cart } = prepared()
    await using panel = await startPanel(box)
    await using browser = await launchBrowser()
    const page = await browser.newPage({ viewport: NARROW })
    await page.goto(panel.url.href)
    await page.getByText("1 unpushed").first().waitFor()
    await page.getByRole("button", { name: "Add Round the cart's total" }).click()
    await page.getByRole("link", { name: "Round the cart's total" }).waitFor()
    await page.getByRole("button", { name: "Decline Add a queue" }).click()
    await page.getByText("Suggested from recent work").waitFor({ state: "detached" })
    expect(box.json("list").current).toMatchObject([{ sessions: cart }])
    expect(titles(box)).toEqual([])
  },
)
