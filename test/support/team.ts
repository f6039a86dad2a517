import { renameSync } from "node:fs"
import { join } from "node:path"
import { sandbox, scratch } from "./sandbox.ts"

const NAMES = ["Ann", "Bob", "Cyd", "Dee", "Eli", "Fay", "Gus", "Hal"]

export const member = (name: string, box = sandbox()) => {
  box.git(".", "config", "--global", "user.name", name)
  box.git(".", "config", "--global", "user.email", `${name.toLowerCase()}@example.com`)
  return box
}

/** Homes that have all joined one ledger, on a real bare remote. */
export const team = (size: number, makeBox = sandbox) => {
  const remote = join(scratch(), "shop.git")
  const members = NAMES.slice(0, size).map((name) => member(name, makeBox()))
  members[0].git(".", "init", "-q", "--bare", remote)
  for (const box of members) box.json("team", "join", remote)
  const offline = (work: () => void) => {
    renameSync(remote, `${remote}.away`)
    work()
    renameSync(`${remote}.away`, remote)
  }
  return { members, remote, offline }
}
