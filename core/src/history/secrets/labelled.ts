import { keywordSearch, nameStart } from "./scan.ts"
import { anyOf, type Finder, matchAt, type Span, searchFrom } from "./spans.ts"
import { isStandIn, looksGenerated } from "./values.ts"

const KEYWORDS = "pass pwd secret token key auth cookie cred bearer sig".split(" ")
const CHINESE_KEYWORDS = "密码 密碼 密钥 密鑰 秘钥 私钥 口令 令牌".split(" ")
const nextKeyword = keywordSearch([...KEYWORDS, ...CHINESE_KEYWORDS])
const REST_OF_NAME = new RegExp(
  `(?:${KEYWORDS.join("|")})[\\w-]{0,32}\\b|${CHINESE_KEYWORDS.join("|")}`,
  "iy",
)
/** Most keywords stand in a sentence, and this turns them away early. */
const VALUE_AHEAD =
  /[\\"'`\]*]{0,3}[ \t]{0,24}[:=：＝>是为為]|["'],| (?:is|was)\b|[ \t]{1,8}(?:["']|\S{0,15}\d|\S{16})/y
const LONGEST_PREFIX = 48
const SEPARATOR = new RegExp(
  anyOf([
    /[\\"'`\]*]{0,3}[ \t]{0,24}(?::[ ]?(?:string|str|String|&str) = |:[=-]|=>|={1,3}|[:：＝])(?:\*\* )?[ \t]{0,24}/,
    / (?:is|was):? | ?[是为為][:：]? ?|>|["'], ?(?=["'])|[ \t]{1,8}/,
  ]),
  "y",
)

/** Names, in lower case and with words joined by `_`, from the surest sign of a secret to the faintest. */
const PASSWORD =
  /(?:password|passwd|pass_?phrase|pwd|(?:db|user|admin|root|smtp|mail|redis|mysql|pg|ftp|ssh|auth|store|key)_?pass|密[码碼]|口令)_?\d*$/
const SECRET =
  /(?:secret|token|(?:api|access|secret|private|signing|encryption|master|license|account|auth|app)_?key|[密秘私][钥鑰]|令牌)_?\d*$/
const MAYBE_SECRET =
  /(?:^|_)(?:password|secrets?|token|api_?keys?|auth|bearer|creds?|credentials?)(?:_|$)|_pass$/
const ABOUT_A_SECRET = /_(?:ids?|sha|hash|commit|name|file|path|dir|url|uri|type|arn|ref|at|endpoint)$/
const HEADER = /(?:^|_)(?:authorization|cookie)$/
const QUERY_SECRET = /(?:^|_)(?:key|sig|signature|auth|pass|credential)$/

const STRING_PREFIX = /[bfru](?=["'])/y
const OPENING_QUOTE = /\\{0,3}["'`]|[“‘「]/y
const CLOSING_QUOTES: Record<string, string> = { "“": "”", "‘": "’", "「": "」" }
const BARE_END = /[\s"`\u3000-\u303f\uff00-\uffef]|'(?!\w)|\\[nr"]|<\/|[;&,](?:[\w-]{1,32}[=:]|&)/g
/** Chinese prose runs on after a value without a space. */
const PROSE_END = new RegExp(`${BARE_END.source}|[\\u4e00-\\u9fff]`, "g")
const QUERY_END = /[\s"'`&#<>)\\\u3000-\uffef]/g
const HEADER_END = /[\n\r'`]|\\[nr]|\\?"(?![\w/+])/g
const SCHEME = /(?:Bearer|Basic|Token|Digest|Negotiate|Bot|ApiKey|OAuth|AWS4-HMAC-SHA256) /iy
/** The way down to a value that has a later line to itself, past a YAML block sign or into a code fence. */
const TO_OWN_LINE =
  /(?:[|>]-?)?(?:\r?\n[ \t]{0,24}(?:```\w{0,12})?){1,4}(?=(?:"[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s`]{0,2000}[^\s:`]|`[^\s`]{1,200}`)[,;]?[ \t]{0,8}(?:\r?\n|$))(?![\w-]{1,64}=[^=\s])/y
const CODE_AHEAD = /[,;)]| ?[}|=]/y
const MORE_WORDS = /(?: [A-Za-z\d]{1,24}){1,8}(?=\r?\n|$)/y

/** Beyond this a bare value is taken without a second look, which keeps rescanning bounded. */
const LONGEST_JUDGED = 200

const HARMLESS =
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|required|optional|empty|string|str|number|int|bool|boolean|bytes|binary|buffer|\w{1,10}array|redacted|secretstr|any|unknown|text|varchar|await|new|function|async|typeof|value|input|the|an?|is|it|if|in|to|and|or|not|must|should|use|see|same|please|invalid|missing|return|raise|break|continue|pass|[\W_]*)$/i
const PATH = /^(?:~|\.{1,2}|[A-Z]:)[/\\]|^\/[a-z][a-z\d._-]*(?:\/|$)|^\/Users\/|^[a-z]+:\/\//
const EXPRESSION = /^[&*!([{]{0,2}[A-Za-z_][\w.?:]*(?:[([<](?:[A-Za-z_)\]]|\d\d?\b|$)|!?$)|^[([{]/

/** A dotted name that could hold a password, as opposed to being one. */
const PROPERTY = /^(?:this|self)\.|pass|pwd|pw\b|secret|token|key|cred|hash|env|value|text|string/i
/** What makes `pass` a round of work, a test's result or a variable. */
const KIND_OF_PASS =
  /(?:first|second|third|final|last|next|one|single|this|each|all|tests?|checks?|\w+ing|const|let|var|\d|\dst|\dnd|\drd|--) $/i

interface Label {
  /** As written. */
  name: string
  words: string
  before: string
  separator: string
}

const readLabel = (text: string, start: number, end: number, separator: string): Label => {
  const name = text.slice(start, end)
  const before = text.slice(Math.max(0, start - 24), start)
  const qualifier = /\b(?:api|access|secret|private|license) $/i.exec(before)?.[0] ?? ""
  const isShortForm = /^[Pp]ass$/.test(name) && /[:=]/.test(separator) && !KIND_OF_PASS.test(before)
  const words = (isShortForm || (name === "PASS" && separator === "=") ? "password" : qualifier + name)
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[- ]/g, "_")
  return { name, words: words.toLowerCase(), before, separator: separator.trim() }
}

const isCode = (value: string): boolean => {
  if (!EXPRESSION.test(value)) return false
  if (/[([<{]/.test(value)) return true
  const isName = /[._:&*]|[a-z][A-Z]/.test(value) || /pass|pwd|secret|token|key/i.test(value)
  return isName && !/\d/.test(value) && !looksGenerated(value)
}

const isRandom = (value: string): boolean =>
  value.length >= 16 && /^[\w+/=.~%|-]+$/.test(value) && looksGenerated(value) && !isCode(value)

const isSecret = ({ name, words, before, separator }: Label, value: string, isQuoted: boolean): boolean => {
  if (isStandIn(value) || HARMLESS.test(value) || PATH.test(value)) return false
  const isPassword = PASSWORD.test(words)
  if (!isPassword && !SECRET.test(words)) return isRandom(value)

  const isFlag = name.startsWith("--")
  const isUnusual = /[A-Za-z]/.test(value) ? /\d|[!@#%^+]./.test(value) : value.length >= 6
  if (separator === "" && !isFlag) {
    const isSql = name === "PASSWORD" && isQuoted
    return isSql || isRandom(value) || (isPassword && /^[A-Za-z@!#]{4,}\d[^\s(]*$/.test(value))
  }
  if (/^["'],$/.test(separator)) return isRandom(value)
  const isDotted = /^\w+(?:\.\w+)+$/.test(value) && !before.endsWith(".")
  if (isPassword && isDotted && !PROPERTY.test(value)) return true
  if (/^(?:is|was|[是为為])/.test(separator))
    return isQuoted ? isPassword || isUnusual : isUnusual && !isCode(value)
  if (!isPassword && /^[\d.,_]{1,7}[kKmM]?$/.test(value)) return false
  if (isQuoted) return !words.endsWith("token") || isUnusual || value.length >= 16
  if (isFlag) return !value.startsWith("-") && !/^[A-Z_]+$|^(?:flag|option|argument)$/.test(value)
  if (separator === "=" && (name === name.toUpperCase() || /[?&;]$/.test(before))) {
    return !(isCode(value) && /[([]|env\./.test(value))
  }
  if (isCode(value)) return false
  if (isUnusual) return isPassword || value.length >= 6
  return isRandom(value) || (!words.endsWith("token") && /^[\w-]+$/.test(value))
}

const namesASecret = ({ name, words, before, separator }: Label): boolean => {
  if (separator === ">" && !before.endsWith("<")) return false
  if (/\$\{?$/.test(before) && separator === ":") return false
  if (PASSWORD.test(words) || SECRET.test(words) || words === "bearer") return true
  if (separator === "" || ABOUT_A_SECRET.test(words)) return false
  return (
    MAYBE_SECRET.test(words) || name.endsWith("_KEY") || (/[?&]$/.test(before) && QUERY_SECRET.test(words))
  )
}

const quotedEnd = (text: string, start: number, quote: string): number => {
  const closing = CLOSING_QUOTES[quote] ?? quote
  const isEnd = (at: number) => text[at] === "\n" || text[at] === quote || text.startsWith(closing, at)
  let end = start
  while (end < text.length && !isEnd(end)) end += text[end] === "\\" ? 2 : 1
  return Math.min(end, text.length)
}

const bareEnd = (text: string, start: number, { before, separator }: Label): number => {
  const stop = /[?&]$/.test(before) ? QUERY_END : separator === "=" ? BARE_END : PROSE_END
  const end = searchFrom(text, stop, start)
  return start + text.slice(start, end).replace(/(?<![.,;)}\]])[.,;)}\]]{1,2}$/, "").length
}

const labelledValue = (text: string, label: Label, from: number): Span | undefined => {
  const at = from + (/[:=：＝]/.test(label.separator) ? matchAt(text, TO_OWN_LINE, from).length : 0)
  const opening = at + matchAt(text, STRING_PREFIX, at).length
  const quote = matchAt(text, OPENING_QUOTE, opening)
  const start = opening + quote.length
  const end = quote ? quotedEnd(text, start, quote) : bareEnd(text, start, label)
  if (!quote && end - start > LONGEST_JUDGED) return [start, end]
  const value = text.slice(start, end)
  if (/^pass$/i.test(label.name) && /^\d{1,4}$/.test(value)) return undefined
  // In `grep "password: " file`, the quote closes a string instead of opening one.
  if (quote && /^[\s),;]/.test(value)) return undefined
  // A lone name is code when punctuation follows it, and otherwise as likely a password.
  const isLoneName = label.separator === ":" && /^\w+$/.test(value) && matchAt(text, CODE_AHEAD, end) === ""
  const isLonePassword = isLoneName && PASSWORD.test(label.words) && !HARMLESS.test(value)
  if (!(isLonePassword && !isStandIn(value)) && !isSecret(label, value, quote !== "")) return undefined
  const isYamlPhrase = !quote && label.separator === ":" && /(?:^|\n) *$/.test(label.before)
  return [start, end + (isYamlPhrase ? matchAt(text, MORE_WORDS, end).length : 0)]
}

const headerValue = (text: string, label: Label, at: number): Span | undefined => {
  if (!/[:=,]/.test(label.separator)) return undefined
  const opened = at + matchAt(text, OPENING_QUOTE, at).length
  const scheme = matchAt(text, SCHEME, opened)
  const start = opened + scheme.length
  const end = bareEnd(text, start, label)
  const value = text.slice(start, end)
  const pair = /^[\w.-]+=(?!=)(.*)/.exec(value)
  const isList = pair !== null && (label.words.endsWith("cookie") || /^(?:Digest|OAuth|AWS)/i.test(scheme))
  if (isList && !isStandIn(pair[1] ?? "")) return [start, searchFrom(text, HEADER_END, start)]
  if (end - start > LONGEST_JUDGED) return [start, end]
  if (isStandIn(value) || HARMLESS.test(value) || isCode(value)) return undefined
  return isRandom(value) || (scheme !== "" && /\d|=|^.{12}|.[A-Z]/.test(value)) ? [start, end] : undefined
}

const valueAfter = (text: string, start: number, end: number): Span | undefined => {
  const isFlag = text.startsWith("--", start)
  const isChinese = text.charCodeAt(end - 1) > 127
  if (!isFlag && !isChinese && matchAt(text, VALUE_AHEAD, end) === "") return undefined
  const separator = matchAt(text, SEPARATOR, end)
  if (separator === "" && !isChinese) return undefined
  const label = readLabel(text, start, end, separator)
  if (HEADER.test(label.words)) return headerValue(text, label, end + separator.length)
  return namesASecret(label) ? labelledValue(text, label, end + separator.length) : undefined
}

/** Secrets that are known by the name before them: in assignments, flags, headers, queries and prose. */
export const findLabelledSecrets: Finder = (text, spans) => {
  for (let keyword = nextKeyword(text, 0); keyword !== -1; ) {
    const end = keyword + matchAt(text, REST_OF_NAME, keyword).length
    const span = end > keyword && valueAfter(text, nameStart(text, keyword, keyword - LONGEST_PREFIX), end)
    if (span) spans.push(span)
    keyword = nextKeyword(text, span ? span[1] : Math.max(end, keyword + 1))
  }
}
