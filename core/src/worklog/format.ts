import { MODEL_MARK } from "../capture/mark.ts"
import { formatJson } from "../files.ts"
import { count, oneLine } from "../text.ts"
import { describeDuration } from "../views/amounts.ts"
import type { Reference, Report, ReportFormat, ReportItem, Wording } from "./records.ts"

/** One way of writing. Only `text` and `link` take what a user wrote; the rest take their results. */
interface Markup {
  readonly text: (text: string) => string
  readonly link: (label: string, url: string) => string
  readonly strong: (inner: string) => string
  readonly heading: (level: number, inner: string) => string
  readonly paragraph: (inner: string) => string
  readonly list: (items: ReadonlyArray<readonly [line: string, points: ReadonlyArray<string>]>) => string
  readonly table: (head: ReadonlyArray<string>, rows: ReadonlyArray<ReadonlyArray<string>>) => string
}

/** One line, with no control characters, and no password in an address that a viewer might link by itself. */
export const cleaned = (text: string): string =>
  oneLine(text)
    .replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, " ")
    .replace(/(?<=:\/\/)[^\s/]+@/g, "")

const markdown: Markup = {
  text: (text) =>
    cleaned(text)
      .replace(
        /[\\`*[\]<|~$]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[>+=-]|^#(?=[#\s])|#$/gu,
        "\\$&",
      )
      .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2"),
  link: (label, url) => `[${markdown.text(label)}](${url.replace(/[()\\]/g, "\\$&")})`,
  strong: (inner) => `**${inner}**`,
  heading: (level, inner) => `${"#".repeat(level)} ${inner}`,
  paragraph: (inner) => inner,
  list: (items) =>
    items.flatMap(([line, points]) => [`- ${line}`, ...points.map((point) => `  - ${point}`)]).join("\n"),
  table: (head, rows) =>
    [head, head.map((_, index) => (index === 0 ? "---" : "--:")), ...rows]
      .map((row) => `| ${row.join(" | ")} |`)
      .join("\n"),
}

const tags = (name: string, inners: ReadonlyArray<string>): string =>
  inners.map((inner) => `<${name}>${inner}</${name}>`).join("")

const html: Markup = {
  text: (text) => Bun.escapeHTML(cleaned(text)),
  link: (label, url) => `<a href="${Bun.escapeHTML(url)}">${html.text(label)}</a>`,
  strong: (inner) => tags("strong", [inner]),
  heading: (level, inner) => tags(`h${level}`, [inner]),
  paragraph: (inner) => tags("p", [inner]),
  list: (items) =>
    tags("ul", [
      tags(
        "li",
        items.map(([line, points]) => line + (points.length > 0 ? tags("ul", [tags("li", points)]) : "")),
      ),
    ]),
  table: (head, rows) =>
    tags("table", [tags("tr", [tags("th", head), ...rows.map((row) => tags("td", row))])]),
}

const STYLE =
  ":root{color-scheme:light dark}body{font:15px/1.5 system-ui,sans-serif;max-width:46rem;margin:2rem auto;padding:0 1rem}h2{margin-top:2rem}h3{font-size:1rem;margin-bottom:0}ul{margin-top:.25rem}li{overflow-wrap:anywhere}table{border-collapse:collapse}th,td{padding:.25rem 0 .25rem 2rem;text-align:right;border-bottom:1px solid #8884}tr>:first-child{padding-left:0;text-align:left}"

const LINKED_COMMITS = 3

export const marked = ({ text, isModelWritten }: Wording): string =>
  isModelWritten ? `${text} ${MODEL_MARK}` : text

/** Pull requests, and a few commits. Ids of tasks and sessions mean nothing to a reader. */
const evidenceOf = (markup: Markup, references: ReadonlyArray<Reference>): Array<string> => {
  const show = ({ label, url }: Reference): string => (url ? markup.link(label, url) : markup.text(label))
  const { pull = [], commit = [] } = Object.groupBy(references, ({ kind }) => kind)
  const linked = commit.find(({ url }) => url)
  if (commit.length <= (linked ? LINKED_COMMITS : 1)) return [...pull, ...commit].map(show)
  const several = count(commit.length, "commit")
  return [
    ...pull.map(show),
    linked ? `${show(linked)} and ${count(commit.length - 1, "more commit")}` : several,
  ]
}

const inBrackets = (parts: ReadonlyArray<string | undefined>): string => {
  const inner = parts.filter(Boolean).join("; ")
  return inner && ` (${inner})`
}

const lineOf = (markup: Markup, item: ReportItem): readonly [string, ReadonlyArray<string>] => {
  const topic = item.topic ? `${markup.strong(markup.text(item.topic))}: ` : ""
  const aside = inBrackets([
    item.status && markup.text(item.status),
    evidenceOf(markup, item.references).join(", "),
  ])
  return [topic + markup.text(marked(item)) + aside, item.points.map((point) => markup.text(marked(point)))]
}

export const sectionsOf = (
  report: Report,
): Array<readonly [title: string, items: ReadonlyArray<ReportItem>]> => [
  ["Shipped", report.shipped],
  ["In progress", report.inProgress],
  ["Decisions", report.decisions],
  ["Blockers", report.blockers],
  ["Also", report.other],
]

const blocksOf = (markup: Markup, report: Report): Array<string> => {
  const { text, heading, paragraph } = markup
  const sections = sectionsOf(report).filter(([, items]) => items.length > 0)
  const projects = new Set(sections.flatMap(([, items]) => items.flatMap(({ project }) => project || [])))
  const listOf = (items: ReadonlyArray<ReportItem>): string =>
    markup.list(items.map((item) => lineOf(markup, item)))
  const bodyOf = (items: ReadonlyArray<ReportItem>): Array<string> => {
    if (projects.size < 2) return [listOf(items)]
    const groups = Map.groupBy(items, ({ project }) => project)
    // A heading over each single line would be more heading than report.
    if (2 * groups.size > items.length) {
      const flat = [...groups.values()].flat()
      return [
        listOf(
          flat.map((item) => ({ ...item, topic: [item.project, item.topic].filter(Boolean).join(", ") })),
        ),
      ]
    }
    return [...groups].flatMap(([project, own]) => [heading(3, text(project || "Other")), listOf(own)])
  }
  const rows = report.time.map(({ project, activeSeconds, sessions, commits }) => [
    text(project || "Other"),
    ...[activeSeconds && describeDuration(activeSeconds), sessions, commits].map((value) =>
      String(value || "–"),
    ),
  ])
  return [
    heading(1, text(report.title)),
    ...(report.summary ? [paragraph(text(report.summary))] : []),
    ...(report.draft?.paragraphs ?? []).map(({ text: prose, references }) =>
      paragraph(
        text(marked({ text: prose, isModelWritten: true })) +
          inBrackets([evidenceOf(markup, references).join(", ")]),
      ),
    ),
    ...sections.flatMap(([title, items]) => [heading(2, title), ...bodyOf(items)]),
    ...(report.activeSeconds > 0
      ? [heading(2, "Time by project"), markup.table(["Project", "Active", "Sessions", "Commits"], rows)]
      : []),
  ]
}

export const formatReport = (report: Report, format: ReportFormat): string => {
  if (format === "json") return formatJson({ ...report, problems: undefined })
  if (format === "md") return `${blocksOf(markdown, report).join("\n\n")}\n`
  return [
    "<!doctype html>",
    '<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">',
    `<title>${html.text(report.title)}</title><style>${STYLE}</style>`,
    ...blocksOf(html, report),
    "</html>\n",
  ].join("\n")
}
