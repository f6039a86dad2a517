import { anyOf } from "./spans.ts"

const STAND_IN = new RegExp(
  `^(?:${anyOf([
    /\$(?:[{(]|[A-Z_][A-Z\d_]*(?![^\s/:@.-])|[a-zA-Z_:]+$|\d$)/,
    /%\w+%$|%[sqv]$|#?\{[{\w.]*\}|\{\{|<[\w -]*(?:>|$)/,
    /(?:[\w-]{0,12}[-_])?(?:[*xX•…]+|\.{3})$/,
    /(?:your|YOUR)[-_ ]/,
  ])})`,
)

/** A variable, a template slot or a mask, which is written where a secret would be. */
export const isStandIn = (value: string): boolean => STAND_IN.test(value)

/** Tells generated text from names, which seldom put digits before letters or change case so often. */
export const looksGenerated = (value: string): boolean =>
  /\d[A-Za-z]|\d{6}|[a-z]{24}|[A-Z]{16}|[a-z](?:[A-Z]{1,4}[a-z]{1,2}){3}[A-Z]/.test(value)
