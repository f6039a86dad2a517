import { existsSync } from "node:fs"
import { absolutePath } from "@ledge/core/config/locations.ts"
import { makeRedactor } from "@ledge/core/history/redact.ts"

const SECRET_NAME = /token|secret|pass|key|auth|credential|cookie/i
const LABELLED =
  /(?:\b[A-Za-z_]\w*=|(?:\s-[pu]|\s--(?:user|[\w-]*(?:token|secret|pass|key|auth)[\w-]*)|\bBearer|\bBasic)[\s=]+)(?:'([^']*)'|"([^"]*)"|([^\s'"&;|]+))/gi
const URL_TAIL = /\b([a-z][a-z\d+.-]{0,20}:\/\/)(?:[^\s/'"]*@)?([^\s/?#'"]*)([^\s'"]*)/gi

/** Not a word, a flag or a file, so it may be a key that no pattern knows. */
const looksOpaque = (word: string): boolean =>
  (word.length >= 20 || (word.length >= 6 && /\d/.test(word))) && !word.startsWith("--")

const secretsOf = (command: string, env: NodeJS.ProcessEnv): Array<string> => {
  const labelled = [...command.matchAll(LABELLED)].flatMap(([, ...forms]) => {
    const value = forms.join("")
    return [value, value.slice(value.indexOf(":") + 1)]
  })
  const opaque = command
    .replace(URL_TAIL, (url: string, _, host: string) => url.replace(host, "").replaceAll("/", " "))
    .split(/[\s'"`=:;,&|?@<>(){}]+/)
    .filter(looksOpaque)
  const named = new Set([...command.matchAll(/\$\{?(\w+)/g)].map(([, name]) => name))
  const inherited = Object.entries(env).flatMap(([name, value = ""]) =>
    value.length >= 6 && (named.has(name) || SECRET_NAME.test(name)) ? value : [],
  )
  const isPath = (word: string): boolean => /^[~./]/.test(word) && existsSync(absolutePath(word))
  return [...labelled, ...opaque, ...inherited]
    .filter((word) => word.length >= 4 && !isPath(word))
    .sort((left, right) => right.length - left.length)
}

/**
 * For what a command complains of. It hides known kinds of secret, all of a URL but its host, and whatever
 * in the command or its environment could be a secret, whatever the privacy settings say.
 */
export const makeScrubber = (
  command: string,
  patterns: ReadonlyArray<string>,
  env: NodeJS.ProcessEnv = process.env,
): ((text: string) => string) => {
  const redact = makeRedactor({
    redactSecrets: true,
    redactEmails: false,
    patterns: [...patterns, ...secretsOf(command, env).map(RegExp.escape)],
  })
  return (text) =>
    redact(
      Bun.stripANSI(text).replace(URL_TAIL, (_, scheme, host, tail) => `${scheme}${host}${tail && "/…"}`),
    )
}
