import { expect, test } from "bun:test"
import { isSameRemote, withoutCredentials } from "./remotes.ts"

test("every usual spelling names the same repository", () => {
  const remotes = [
    "https://github.com/Acme/Shop",
    "https://me:pw@www.github.com/acme/shop.git/",
    "git@github.com:acme/shop.git",
    "ssh://git@ssh.github.com:443/acme/shop.git",
    "git://github.com/acme/shop",
  ]
  for (const named of [...remotes, "github.com/acme/shop", "acme/shop"])
    for (const remote of [...remotes, "git@github.com-work:acme/shop", "work:acme/shop"])
      expect([named, remote, isSameRemote(named, remote)]).toEqual([named, remote, true])
  expect(isSameRemote("https://dev.azure.com/o/p/_git/r", "git@ssh.dev.azure.com:v3/o/p/r")).toBe(true)
  expect(isSameRemote("https://git.example.com/scm/p/r.git", "ssh://git@git.example.com:7999/p/r")).toBe(true)
})

test.each(["https://gitlab.com/acme/shop", "acme/shop2", "other/shop", "shop"])("%s is another", (named) =>
  expect(isSameRemote(named, "git@github.com:acme/shop.git")).toBe(false),
)

test("credentials go, and an SSH user stays", () => {
  const urls = ["https://token@host/a", "https://me:p@ss@host/a", "ssh://git:pw@host/a", "git@host:a"]
  expect(urls.map(withoutCredentials)).toEqual([
    "https://host/a",
    "https://host/a",
    "ssh://git@host/a",
    "git@host:a",
  ])
})
