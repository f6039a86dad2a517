import { rmSync } from "node:fs"
import { join } from "node:path"
import { replaceFile } from "./files.ts"
import { readGitFile } from "./scanner/checkout.ts"

/** Undoes what a kill or a power cut does to a bare repository of Ledge's own, in which nobody else is working. */
export const mendRepository = (gitDir: string): void => {
  for (const name of ["config.lock", "HEAD.lock"]) rmSync(join(gitDir, name), { force: true })
  // Without a sound HEAD git sees no repository. Where it points does not matter.
  if (readGitFile(gitDir, "HEAD")?.startsWith("ref: refs/") === false)
    replaceFile(join(gitDir, "HEAD"), "ref: refs/heads/main\n")
}
