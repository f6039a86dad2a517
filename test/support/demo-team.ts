import { join } from "node:path"
import { type Sandbox, scratch } from "./sandbox.ts"

const [ME, MEI, OMAR] = [
  "Test <test@example.com>",
  "Mei Tanaka <mei@example.com>",
  "Omar Haddad <omar@example.com>",
]

export const SHARED_TASK = "rate-limit-the-public-api-0000demo"

const ago = (days: number) => `${new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 19)}+00:00`

type Entry = [daysAgo: number, who: string, what: string]

const ledgerFile = (title: string, fields: Record<string, string>, log: Entry[], body = "") => {
  const id = `${title.toLowerCase().replaceAll(" ", "-")}-0000demo`
  const all = { id, title, status: fields.owner ? "current" : "backlog", created: ago(log[0][0]), ...fields }
  const lines = Object.entries(all).map(([key, value]) => `${key}: ${value}`)
  const entries = log.map(([days, who, what]) => `- ${ago(days)} ${who}: ${what}`)
  return [
    `ledger/${all.status === "done" ? "archive" : "tasks"}/${id}.md`,
    `---\n${lines.join("\n")}\n---\n\n${body}\n\n## Log\n\n${entries.join("\n")}\n`,
  ]
}

const held = (owner: string, opened: number, claimed: number): Entry[] => [
  [opened, MEI, "opened"],
  [claimed, owner, "claimed"],
]

const closed = (title: string, owner: string, opened: number, at: number, conclusion: string, body = "") =>
  ledgerFile(
    title,
    { status: "done", owner, outcome: "done", conclusion },
    [...held(owner, opened, opened - 1), [at, owner, `finished: ${conclusion}`]],
    body,
  )

/** A bare remote whose ledger holds these files. */
export const remoteWith = (box: Sandbox, files: string[][]) => {
  const remote = join(scratch(), "shop.git")
  box.git(".", "init", "-q", "--bare", remote)
  const entries = files.map(
    ([path, text]) => `M 644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`,
  )
  const stdin = `commit refs/heads/ledge/tasks\ncommitter ${MEI} 0 +0000\ndata 5\nStart\n${entries.join("")}`
  box.must(["git", "fast-import", "--quiet"], { cwd: remote, stdin })
  return remote
}

/** Some weeks of a team's work, with every flag. */
export const fillDemoTeam = (box: Sandbox) => {
  const files = [
    ledgerFile(
      "Rate limit the public API",
      { owner: ME, tags: "[api]", conflict: "[plan]" },
      [...held(ME, 6, 2), [1, OMAR, 'added "Send Retry-After"'], [0.2, ME, 'ticked "Token bucket per key"']],
      `## Requirement\n\nOne merchant's burst never slows another's checkout.\n\n## Plan\n\n1. Count in Redis\n2. Roll out by plan tier\n\n## Checklist\n\n- [x] Token bucket per key\n- [ ] Send Retry-After\n\n## Notes\n\n### ${ago(1).slice(0, 10)}\nConflict over the plan. Omar Haddad had, at the same time:\n> Count at the gateway`,
    ),
    ledgerFile(
      "Split the orders table",
      { owner: MEI, category: "infra" },
      held(MEI, 30, 17),
      "## Checklist\n\n- [x] Choose the key\n- [ ] Backfill in batches\n- [ ] Cut over",
    ),
    ledgerFile("Audit log for refunds", { owner: MEI, tags: "[admin]" }, held(MEI, 9, 1)),
    ledgerFile("Apple Pay at checkout", { owner: OMAR, status: "backlog", parked: "Merchant certificate" }, [
      ...held(OMAR, 16, 8),
      [2, OMAR, "blocked: Merchant certificate"],
    ]),
    ledgerFile("Translate the receipts", { tags: "[email]" }, [[38, OMAR, "opened"]]),
    ledgerFile("Flaky cart test on Safari", { category: "bug" }, [[3, MEI, "opened"]]),
    closed(
      "Rotate the signing keys",
      OMAR,
      12,
      1,
      "Both regions use the new pair",
      "## Checklist\n\n- [x] Publish the new key",
    ),
    closed("Cache product images", MEI, 24, 5, "Pages load in half the time"),
    closed("Retire the v1 endpoints", OMAR, 31, 11, "No traffic since March"),
    closed("Fix rounding on invoices", MEI, 45, 26, "Rounded once for each invoice"),
  ]
  box.json("team", "join", remoteWith(box, files))
}
