import type { Sandbox } from "./sandbox.ts"

export const RETRY_SESSION = "5c903d8a-fc5c-427a-8e63-b81c13d7178c"

type Call = [tool: string, input: object, output?: string]
export type Exchange = [prompt: string, reply: string, ...calls: Call[]]

/** A Claude Code transcript with a row every 40 seconds, the last one `daysAgo`. */
export const writeSession = (
  box: Sandbox,
  id: string,
  cwd: string,
  daysAgo: number,
  exchanges: Exchange[],
) => {
  const rows: object[] = []
  const user = (content: unknown) => rows.push({ type: "user", message: { role: "user", content } })
  const assistant = (block: object) => {
    const usage = { input_tokens: 310, output_tokens: 640, cache_read_input_tokens: 41_000 }
    const model = id.endsWith("1") ? "claude-haiku-4-5" : "claude-opus-4-5"
    rows.push({
      type: "assistant",
      message: { id: `${id}-m${rows.length}`, role: "assistant", model, content: [block], usage },
    })
  }
  for (const [prompt, text, ...calls] of exchanges) {
    user(prompt)
    for (const [name, input, content = ""] of calls) {
      const call = `${id}-t${rows.length}`
      assistant({ type: "tool_use", id: call, name, input })
      user([{ type: "tool_result", tool_use_id: call, content, is_error: content.startsWith("Exit code") }])
    }
    assistant({ type: "text", text })
  }
  const lines = rows.map((row, n) => {
    const timestamp = new Date(Date.now() - daysAgo * 86_400_000 - (rows.length - n) * 40_000).toISOString()
    return `${JSON.stringify({ ...row, uuid: `${id}-${n}`, sessionId: id, cwd, gitBranch: "main", timestamp })}\n`
  })
  box.write(`.claude/projects/demo/${id}.jsonl`, lines.join(""))
}

export const retryExchanges = (repo: string): Exchange[] => [
  [
    "Add backoff with jitter to the webhook worker",
    "Deliveries now wait **2ⁿ seconds** with full jitter, capped at an hour. The first run failed because the test clock never moved, so `nextAttempt` now takes the time.",
    [
      "TodoWrite",
      {
        todos: [
          { content: "Compute the delay", status: "completed" },
          { content: "Cap the attempts", status: "in_progress" },
        ],
      },
    ],
    ["Edit", { file_path: `${repo}/src/webhooks/backoff.ts` }],
    ["Bash", { command: "bun test webhooks" }, "Exit code 1\nexpected 4000, received 0"],
    ["Edit", { file_path: `${repo}/src/webhooks/worker.ts` }],
    ["Bash", { command: "bun test webhooks" }, "14 pass"],
  ],
  [
    "Commit that and open a pull request",
    "The pull request is open. Still to do:\n\n- idempotency keys\n- the dead-letter view",
    [
      "Bash",
      { command: 'git commit -am "Back off with jitter"' },
      "[webhook-retries 9f3c2ab] Back off with jitter",
    ],
    ["Bash", { command: "gh pr create --fill" }, "https://github.com/example/shop/pull/218"],
  ],
]

const PROMPTS = [
  "Why does the checkout total differ by a cent?",
  "Map the tax codes by region",
  "Profile the nightly search index build",
  "Write the migration for the webhook deliveries table",
  "Backfill last quarter's invoices",
  "Fix the broken links in the API guide",
  "修复结账页面在移动端的布局",
]

export const fillDemoHistory = (box: Sandbox, repos: string[]) => {
  writeSession(box, RETRY_SESSION, repos[0], 0.01, retryExchanges(repos[0]))
  for (let n = 0; n < 21; n++) {
    const repo = repos[(n % 7) % 3]
    const exchange: Exchange = [
      PROMPTS[n % 7],
      "Done, and the tests pass.",
      ["Read", { file_path: `${repo}/README.md` }],
      ["Edit", { file_path: `${repo}/src/index.ts` }],
    ]
    writeSession(
      box,
      `0000000${n % 10}-0000-4000-8000-0000000000${10 + n}`,
      repo,
      0.2 + n * 1.3,
      Array(2 + ((n * 7) % 11)).fill(exchange),
    )
  }
}
