import type { SessionEvent } from "../agents/events.ts"

export type Phase = "planning" | "execution"

export const INTENTS = ["coding/frontend", "research", "docs", "sql", "deploy", "incident", "other"] as const
export type Intent = (typeof INTENTS)[number]

export interface Stage {
  phase: Phase
  isPlanMode: boolean
}

const ONLY_LOOKS =
  /^(?:cd|ls|cat|head|tail|wc|rg|grep|find|fd|tree|pwd|echo|nl|sort|uniq|cut|jq|which|stat|file|sed -n|git (?:status|log|diff|show|blame|grep|ls-files|rev-parse|branch$)|gh \w+ (?:view|list|diff)|ledge)(?:\s|$)/
const RUNS_TESTS =
  /(?:^|[\s;&|(/])(?:(?:npm|pnpm|yarn|bun|deno|go|cargo|make|mise|just|mvnw?|gradlew?|dotnet|swift|mix|rake|zig build)(?: run)? (?:test|nextest)|pytest|jest|vitest|mocha|rspec|phpunit|ctest|tox|node --test|playwright test|-m unittest)\b/

/** Enough of a command to judge it by. What follows is mostly a script or a message. */
const openingOf = (command: string): string => command.slice(0, 300).replace(/"[^"]*"|'[^']*'/g, "")

const onlyLooks = (command: string): boolean => {
  const opening = openingOf(command)
  const writesFile = /(?<![\d&])>+\s*(?![&>\s]|\/dev\/null)/.test(opening)
  return !writesFile && opening.split(/&&|\|\|?|;|\n/).every((part) => ONLY_LOOKS.test(part.trim() || "cd"))
}

export const runsTests = (command: string): boolean => RUNS_TESTS.test(openingOf(command))

/** A turn is planning until it first changes something. In plan mode, running commands does not count. */
export const advance = (stage: Stage, event: SessionEvent): void => {
  if (event.kind === "prompt") {
    stage.phase = "planning"
    stage.isPlanMode = event.isPlanMode === true
  } else if (event.kind === "edit") {
    stage.phase = "execution"
  } else if (event.kind === "command" && stage.phase === "planning" && !stage.isPlanMode) {
    if (!onlyLooks(event.text)) stage.phase = "execution"
  }
}

type Signs = ReadonlyArray<readonly [Intent, RegExp]>

const FILE_SIGNS: Signs = [
  ["incident", /(?:incident|post-?mortem)s?\b/i],
  ["sql", /\.(?:sql|prisma)$|[/\\]migrations?[/\\]/i],
  [
    "deploy",
    /Dockerfile[^/\\]*$|compose\.ya?ml$|\.tf(?:vars)?$|[/\\](?:workflows|k8s|helm|deploy)[/\\].*\.ya?ml$/,
  ],
  ["docs", /\.(?:mdx?|rst|adoc|txt|tex)$/i],
]
const COMMAND_SIGNS: Signs = [
  [
    "incident",
    /\b(?:journalctl|dmesg|sentry-cli|(?:kubectl|docker|heroku|fly) logs|rollout undo|aws logs)\b/,
  ],
  ["sql", /\b(?:psql|mysql|sqlite3|duckdb|bq query|dbt|clickhouse-client)\b/],
  [
    "deploy",
    /\b(?:kubectl|helm|terraform|pulumi|ansible-playbook|vercel|docker push|npm publish|\w+ deploy)\b/,
  ],
]

/** What one edit or command suggests that its session is about. */
export const intentOf = ({
  kind,
  text,
}: {
  readonly kind: string
  readonly text: string
}): Intent | undefined => {
  if (kind === "edit") return FILE_SIGNS.find(([, sign]) => sign.test(text))?.[0] ?? "coding/frontend"
  if (kind !== "command") return undefined
  const opening = openingOf(text)
  return COMMAND_SIGNS.find(([, sign]) => sign.test(opening))?.[0]
}
