import { absolutePath, canonicalPath, isInside } from "../config/locations.ts"
import type { Settings } from "../config/settings.ts"
import { clip } from "../text.ts"
import { makeRedactor } from "./redact.ts"

export type PrivacySettings = Settings["privacy"]

/** The one gate between a transcript's text and anything that Ledge stores or sends. */
export interface Privacy {
  /** Text that is kept even when conversations are not, such as a path. */
  readonly fact: (text: string, limit?: number) => string
  /** Conversation text, from its start. */
  readonly words: (text: string, limit?: number) => string
  /** Conversation text, up to its end. */
  readonly ending: (text: string, limit: number) => string
  readonly excludes: (path: string | undefined) => boolean
}

/** Redaction sees this much past a cut, so that no secret is cut into a form that it would miss. */
const MARGIN_CHARACTERS = 4000

export const excluder = ({ exclude }: PrivacySettings): Privacy["excludes"] => {
  const excluded = exclude
    .map((folder) => absolutePath(folder))
    .flatMap((path) => [path, canonicalPath(path)])
  return (path) => path !== undefined && excluded.some((folder) => isInside(path, folder))
}

export const makePrivacy = (settings: PrivacySettings): Privacy => {
  const redact = makeRedactor(settings)
  const fact = (text: string, limit = Infinity): string =>
    text && clip(redact(text.slice(0, limit + MARGIN_CHARACTERS)), limit).toWellFormed()
  const ending = (text: string, limit: number): string =>
    redact(Bun.stripANSI(text.slice(-limit - MARGIN_CHARACTERS)).trimEnd())
      .slice(-limit)
      .toWellFormed()
  return {
    fact,
    words: settings.capturePrompts ? fact : () => "",
    ending: settings.capturePrompts ? ending : () => "",
    excludes: excluder(settings),
  }
}
