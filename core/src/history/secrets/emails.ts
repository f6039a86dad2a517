import { type Finder, matchAt } from "./spans.ts"

const DOMAIN = /@(?!\dx\.)(?:[a-z\dÀ-ɏ-]{1,63}\.){1,8}[a-z]{2,24}/iy
const MAILBOX_CHARACTER = /[\w.%+À-ɏ-]/

/** Leaves git remotes and image names such as `logo@2x.png`. */
export const findEmails: Finder = (text, spans) => {
  for (let at = text.indexOf("@"); at !== -1; at = text.indexOf("@", at + 1)) {
    const domain = matchAt(text, DOMAIN, at)
    if (domain === "") continue
    let start = at
    while (MAILBOX_CHARACTER.test(text.charAt(start - 1))) start--
    if (start < at && text.slice(start, at) !== "git") spans.push([start, at + domain.length])
  }
}
