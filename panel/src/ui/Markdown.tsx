import DOMPurify from "dompurify"
import { Marked } from "marked"
import type { JSX } from "solid-js"

const asText = (text: string): string =>
  Object.assign(document.createElement("span"), { textContent: text }).innerHTML

/** HTML in a note is shown as typed, and an image becomes a link to it, so nothing remote is loaded. */
const markdown = new Marked({
  breaks: true,
  renderer: {
    html: ({ text }) => asText(text),
    text: (token) => ("escaped" in token && token.escaped ? asText(token.raw) : false),
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
    heading({ tokens }) {
      return `<p><strong>${this.parser.parseInline(tokens)}</strong></p>`
    },
    image({ href, text, raw }) {
      return this.link({
        type: "link",
        raw,
        href,
        text,
        tokens: [{ type: "text", raw: text, text: text || href }],
      })
    },
  },
})

const ALLOWED = {
  ALLOWED_TAGS: "a blockquote br code del em hr li ol p pre strong table tbody td th thead tr ul".split(" "),
  ALLOWED_ATTR: ["href", "start"],
  ADD_URI_SAFE_ATTR: ["start"],
  ALLOWED_URI_REGEXP: /^https?:\/\//i,
}

/** Past this, parsing could freeze the page, and the text is surely a pasted log. */
const MAX_RENDERED_CHARACTERS = 50_000

DOMPurify.addHook("afterSanitizeAttributes", (node) => {
  if (node instanceof HTMLAnchorElement) Object.assign(node, { target: "_blank", rel: "noreferrer" })
})

const toHtml = (text: string): string =>
  text.length > MAX_RENDERED_CHARACTERS
    ? `<pre>${asText(text)}</pre>`
    : DOMPurify.sanitize(markdown.parse(text, { async: false }), ALLOWED)

export const Markdown = (props: { readonly text: string }): JSX.Element => (
  <div class="markdown" innerHTML={toHtml(props.text)} />
)
