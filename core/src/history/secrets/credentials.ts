import { anyOf, type Finder, finderOf } from "./spans.ts"
import { isStandIn } from "./values.ts"

const WEBHOOKS = [
  /hooks\.slack\.com\/(?:services|workflows|triggers)\//,
  /discord(?:app)?\.com\/api\/webhooks\//,
  /\.office\.com\/webhook(?:b2)?\//,
  /hooks\.zapier\.com\/hooks\/catch\//,
  /open\.(?:feishu\.cn|larksuite\.com)\/open-apis\/bot\/v2\/hook\//,
]

/** The rest of a command up to a flag, across continued lines. */
const UP_TO_FLAG = /(?:[^\n|;&]|\\\n){0,400}?\s/.source
const ARGUMENT = /["']?(?<secret>(?<=")[^"\n]+|(?<=')[^'\n]+|[^\s"'`]+)/.source

/** A cue is a cheap test for whether the pattern could match. */
const PLACES: ReadonlyArray<readonly [cue: string, pattern: string]> = [
  [
    "://",
    /:\/\/[^\s/:"'<>]{0,128}:(?!\d+[/?,])(?<secret>(?:(?!:\/\/)[^\s"'<>]){1,256}?)(?=@[^\s@/]{1,253}(?![^\s/]))/
      .source,
  ],
  ["://", /:\/\/(?<secret>[A-Za-z\d]{20,256})(?=@)/.source],
  ["://", `(?:${anyOf(WEBHOOKS)})(?<secret>[\\w/@-]{16,})`],
  [
    "curl",
    `\\bcurl\\b${UP_TO_FLAG}(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])(?=(["']?))\\1[^\\s:]{0,128}:(?<secret>(?<="[^\\s:]*:)[^"\\n]+|(?<='[^\\s:]*:)[^'\\n]+|[^\\s"'\`]+)`,
  ],
  ["curl", `\\bcurl\\b${UP_TO_FLAG}(?:-b|--cookie) (?=\\S{1,64}=)${ARGUMENT}`],
  ["mysql", `\\bmysql(?:dump|admin)?\\b${UP_TO_FLAG}-p${ARGUMENT}`],
  ["sshpass", `\\bsshpass -p ?${ARGUMENT}`],
  ["docker login", `\\bdocker login${UP_TO_FLAG}-p ${ARGUMENT}`],
  ["redis-cli", `\\bredis-cli${UP_TO_FLAG}-a ${ARGUMENT}`],
  ["IDENTIFIED", /IDENTIFIED (?:WITH \w{1,40} )?BY '(?<secret>[^'\n]+)/.source],
]

const FINDERS = PLACES.map(([cue, pattern]) => ({
  cue,
  find: finderOf(new RegExp(pattern, "g"), (value) => !isStandIn(value)),
}))

/** Secrets that are known by their place in a URL or a command. */
export const findCredentials: Finder = (text, spans) => {
  for (const { cue, find } of FINDERS) if (text.includes(cue)) find(text, spans)
}
