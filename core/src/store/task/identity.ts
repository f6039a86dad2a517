import { basename } from "node:path"
import { Refused } from "../../errors.ts"

const MAX_SLUG_CHARACTERS = 60
/** Leaves room for the date, a suffix and a temporary ending within a 255-byte file name. */
const MAX_SLUG_BYTES = 200
/** Windows keeps these for devices, whatever ending follows, and a store or a ledger may be opened there. */
const DEVICE_NAME = /^(?:con|prn|aux|nul|com\d|lpt\d)$/
const DATED_NAME = /^(\d{4}-\d\d-\d\d)-(.+)$/s

/** Letters and digits of any script joined by hyphens. Latin letters lose their accents. */
export const slugify = (title: string): string => {
  const words = title
    .normalize("NFKD")
    .replace(/(?<=\p{Script=Latin})[\u0300-\u036f]+/gu, "")
    .normalize("NFC")
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu)
  const characters = [...(words ?? []).join("-")].slice(0, MAX_SLUG_CHARACTERS)
  while (Buffer.byteLength(characters.join("")) > MAX_SLUG_BYTES) characters.pop()
  return characters.join("").replace(/-$/, "") || "task"
}

export const freeId = (title: string, isTaken: (id: string) => boolean): string => {
  const slug = slugify(title)
  let id = slug
  for (let suffix = 2; DEVICE_NAME.test(id) || isTaken(id); suffix++) id = `${slug}-${suffix}`
  return id
}

export const parseFileName = (file: string): { readonly id: string; readonly day: string | undefined } => {
  const name = basename(file).replace(/\.md$/i, "").normalize("NFC")
  const [, day, id] = DATED_NAME.exec(name) ?? []
  return { id: id ?? name, day }
}

/** Whether an id can name a file of its own, as session and insight files do. */
export const isSafeFileId = (id: string): boolean =>
  /^[a-z0-9\xa1-\uffff][\w.\xa1-\uffff-]{0,199}$/i.test(id) && !id.includes("..")

export const checkSessionId = (id: string): string => {
  if (isSafeFileId(id)) return id
  throw new Refused({ message: `"${id}" is not a session id. One holds only letters, digits, ., _ and -.` })
}
