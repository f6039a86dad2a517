import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs"

/** Every file outside .git with its mode and bytes, by the bytes of its name. */
export const workingTree = (folder: string, within = ""): Record<string, string> => {
  const full = (name: string) => Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(name, "latin1")])
  const names = readdirSync(full(within), "latin1").filter((name) => name !== ".git")
  return Object.assign(
    {},
    ...names.map((child) => {
      const name = within + child
      const stats = lstatSync(full(name))
      if (stats.isDirectory()) return workingTree(folder, `${name}/`)
      if (stats.isSymbolicLink()) return { [name]: `-> ${readlinkSync(full(name))}` }
      return { [name]: `${stats.mode.toString(8)} ${readFileSync(full(name), "latin1")}` }
    }),
  )
}

export const changesIn = ({ files }) => files.map(({ kind, path }) => `${kind} ${path}`)
