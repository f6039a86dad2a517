import { timestampAt } from "@ledge/core/calendar.ts"
import { clip, oneLine } from "@ledge/core/text.ts"
import * as Result from "effect/Result"
import * as Schema from "effect/Schema"
import { Answer, type QueryError } from "./query.ts"

/** See `gh help exit-codes`. */
const NEEDS_SIGN_IN = 4

const decodeAnswer = Schema.decodeUnknownResult(Schema.fromJsonString(Answer))

/** Without a host, gh picks its own default. */
const hostFlag = (host: string | undefined): Array<string> => (host ? ["--hostname", host] : [])

const authCommand = (verb: string, host: string | undefined): string =>
  `\`${["gh auth", verb, ...hostFlag(host)].join(" ")}\``

/** What GitHub said, and what to do about it. */
export const explain = ({ type, message }: QueryError, host: string | undefined): string => {
  const said = clip(oneLine(message), 300).replace(/(?<![.…])$/, ".")
  if (/\bSAML\b/.test(message))
    return `${said} Run ${authCommand("refresh", host)} and authorise the organisation's single sign-on.`
  if (type === "INSUFFICIENT_SCOPES" || /not accessible by/.test(message))
    return `${said} Run ${authCommand("refresh --scopes repo,read:org", host)}, or let your token read pull requests, checks and commit statuses.`
  if (type === "FORBIDDEN") return `${said} Ask the organisation's owner for access.`
  return `${said} If this lasts, check ${authCommand("status", host)} and GitHub's status page.`
}

const rateLimitAdvice = (header: (name: string) => string | undefined): string => {
  const [wait, reset] = [header("retry-after"), Number(header("x-ratelimit-reset"))]
  const isSpent = header("x-ratelimit-remaining") === "0" && reset > 0
  const when = wait ? `in ${wait} seconds` : isSpent ? `at ${timestampAt(reset * 1000)}` : "in a minute"
  return `GitHub's rate limit is reached. Try again ${when}; if it recurs, raise this connector's intervalMinutes.`
}

/** Sends one GraphQL request through gh. An answer with any data is returned, errors and all. */
export const askGitHub = async (host: string | undefined, request: unknown): Promise<Answer> => {
  if (Bun.which("gh") === null)
    throw new Error(
      "gh is not on the PATH. Install it from https://cli.github.com, then run `gh auth login`.",
    )
  // A plain child, so that it stays in the process group that the runner kills at the time-out.
  const child = Bun.spawn(["gh", "api", "graphql", ...hostFlag(host), "--include", "--input", "-"], {
    stdin: new Blob([JSON.stringify(request)]),
    stderr: "pipe",
    // The person's terminal settings would colour the JSON, or log the traffic into our errors.
    env: { ...process.env, CLICOLOR_FORCE: "0", GH_FORCE_TTY: "", GH_DEBUG: "0", GH_NO_UPDATE_NOTIFIER: "1" },
    windowsHide: true,
  })
  const [output, complaint, code] = await Promise.all([
    child.stdout.text(),
    child.stderr.text(),
    child.exited,
  ])
  const [, status, headers = "", body = ""] = /^HTTP\/\S+ (\d+)(.*?)\r?\n\r?\n(.*)$/s.exec(output) ?? []
  if (code === NEEDS_SIGN_IN) throw new Error(`gh is not signed in. Run ${authCommand("login", host)}.`)
  if (status === undefined)
    throw new Error(
      `gh got no answer (${clip(oneLine(complaint), 300)}). Check the network and the host's name.`,
    )
  if (status === "401")
    throw new Error(
      `GitHub did not accept gh's sign-in. Run ${authCommand("login", host)}, or renew the token in your environment.`,
    )

  const decoded = decodeAnswer(body)
  const answer: Answer = Result.getOrElse(decoded, () => ({}))
  const errors = answer.errors ?? (answer.message ? [{ message: answer.message }] : [])
  if (status === "429" || errors.some(({ type, message }) => /rate.limit/i.test(`${type} ${message}`)))
    throw new Error(rateLimitAdvice((name) => new RegExp(`^${name}: (\\d+)`, "im").exec(headers)?.[1]))
  if (Object.values(answer.data ?? {}).some(Boolean)) return answer
  if (errors[0]) throw new Error(explain(errors[0], host))
  if (status !== "200") throw new Error(explain({ message: `GitHub answered HTTP ${status}` }, host))
  const detail = Result.isFailure(decoded) ? clip(oneLine(decoded.failure.message), 200) : "it holds no data"
  throw new Error(`The answer is not GitHub's (${detail}). Check the host's name and any proxy.`)
}
