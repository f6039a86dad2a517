import { fieldsOf } from "../agents/loose.ts"
import { hashText, readJson } from "../files.ts"
import type { Finding } from "./pending.ts"

/** The fingerprints of dismissed findings, by checkout. */
export type Dismissed = Readonly<Record<string, ReadonlyArray<string>>>

/** Any change to a finding gives it a new fingerprint, which brings it back. */
export const fingerprintOf = (finding: Finding): string => hashText(JSON.stringify(finding))

export const readDismissed = (file: string): Dismissed =>
  Object.fromEntries(
    Object.entries(fieldsOf(readJson(file))).filter(([, prints]) => Array.isArray(prints)),
  ) as Dismissed
