import { expect, test } from "bun:test"
import { parseQuery, proseOf, snippetOf } from "./query.ts"

const snippet = (markdown: string, query: string) =>
  snippetOf(proseOf(markdown, parseQuery(query)), parseQuery(query)).snippet

test("a snippet drops Markdown's marks, but never a name's underscores or a match", () => {
  const reply =
    "## Done\n\n**Moved** `a*b` to __init__.py\n\n- see [docs](https://example.com/retry)\n  - twice"
  expect(snippet(reply, "moved")).toBe("Done Moved a*b to __init__.py see docs twice")
  expect(snippet(reply, "retry")).toContain("example.com/retry")
})
