/** A value that a connector printed, or the place where what it printed is not JSON. */
export type Printed = { readonly line: number } & ({ readonly value: unknown } | { readonly isBroken: true })

const endOfValue = (text: string, start: number): number => {
  const token = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[{}[\]]/g
  token.lastIndex = start
  for (let depth = 0, match = token.exec(text); match; match = token.exec(text)) {
    if (match[0] === "{" || match[0] === "[") depth++
    else if ((match[0] === "}" || match[0] === "]") && --depth === 0) return token.lastIndex
  }
  return text.length
}

const search = (text: string, pattern: RegExp, from: number): number => {
  pattern.lastIndex = from
  return pattern.exec(text)?.index ?? text.length
}

/** Objects and arrays, one after another, however they are laid out. A broken one costs only itself. */
export function* jsonValues(text: string): Generator<Printed> {
  let [line, counted] = [1, 0]
  for (let at = search(text, /[^\s,]/g, 0); at < text.length; ) {
    for (; counted < at; counted++) if (text[counted] === "\n") line++
    const opens = text[at] === "{" || text[at] === "["
    let end = opens ? endOfValue(text, at) : search(text, /\n/g, at)
    try {
      yield { line, value: JSON.parse(text.slice(at, end)) }
    } catch {
      yield { line, isBroken: true }
      // Lines that are indented further belong to the broken value.
      const indent = at - text.lastIndexOf("\n", at) - 1
      if (opens) end = search(text, new RegExp(`\\n[ \\t]{0,${indent}}[{[]`, "g"), at)
    }
    at = search(text, /[^\s,]/g, end)
  }
}
