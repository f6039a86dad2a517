import type { Reference } from "./records.ts"

/** The address as it may be linked to: http or https, with no credentials. */
const safeUrl = (text: string | undefined): string | undefined => {
  const url = URL.parse(text ?? "")
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url.href : undefined
}

const SCP_LIKE = /^(?:[^@/]+@)?([^:/]{2,}):(?!\/\/)\/?(.+)$/

const parseRemote = (remote: string): URL | null => URL.parse(remote.replace(SCP_LIKE, "ssh://$1/$2"))

const withoutEnding = (path: string): string => path.replace(/\/?(?:\.git)?\/*$/, "")

/** The same for every way of reaching one repository, and free of credentials. */
export const remoteIdentity = (remote: string): string => {
  const url = parseRemote(remote)
  return withoutEnding(url ? url.hostname + url.pathname : remote).toLowerCase()
}

/** A repository's page. A host with no dot is an SSH alias, and Azure's SSH paths are not those of its pages. */
export const pageOfRemote = (remote: string): string | undefined => {
  const url = parseRemote(remote)
  if (!url?.hostname.includes(".") || url.pathname.startsWith("/v3/")) return undefined
  const isSsh = url.protocol === "ssh:" || url.protocol === "git:"
  if (url.password || url.search || !(isSsh || safeUrl(remote))) return undefined
  return safeUrl(`${isSsh ? `https://${url.hostname}` : url.origin}${withoutEnding(url.pathname)}`)
}

export const commitReference = (sha: string, page?: string): Reference => ({
  kind: "commit",
  id: sha,
  label: sha.slice(0, 7),
  url: page && `${page}/${page.startsWith("https://bitbucket.org/") ? "commits" : "commit"}/${sha}`,
})

export const pullReference = (address: string): Reference => {
  const id = address.replace(/\/\/[^/]*@/, "//")
  return { kind: "pull", id, label: `#${/\d+$/.exec(id)?.[0] ?? "PR"}`, url: safeUrl(address) }
}

/** `(#12)` in a subject is GitHub's way, and elsewhere may mean an issue. */
export const numberedPull = (number: string, project: string, page: string | undefined): Reference =>
  page?.startsWith("https://github.")
    ? pullReference(`${page}/pull/${number}`)
    : { kind: "pull", id: `${project}#${number}`, label: `#${number}` }

export const taskReference = (id: string): Reference => ({ kind: "task", id, label: id })
