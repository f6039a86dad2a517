import { join } from "node:path"
import { type Sandbox, sandbox } from "./sandbox.ts"
import { FIXTURES } from "./transcripts.ts"

export const STORES = join(FIXTURES, "stores")

/** A home that holds the store and nothing else: no repository, transcript or remote that it names. */
export const unpacked = async (version: string) => {
  const box = sandbox()
  await new Bun.Archive(await Bun.file(join(STORES, `${version}.tar.gz`)).bytes()).extract(box.store)
  return box
}

/** What a command answers, with the home's own path taken out. */
export const answerOf = (box: Sandbox, command: string[]) =>
  JSON.parse(box.must(["ledge", ...command, "--json"]).replaceAll(box.home, "~"))
