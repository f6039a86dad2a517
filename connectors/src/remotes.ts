interface Address {
  /** Empty for a bare `owner/name`. */
  readonly host: string
  readonly path: string
}

const WITH_SCHEME = /^[a-z+]+:\/\/(?:[^/]*@)?([^/:]*)(?::\d*)?[/:](.+)$/
const LIKE_SCP = /^(?:[^/]*@)?([^/:]{2,}):(.+)$/
const HOST_FIRST = /^([^/]+\.[^/]+)\/(.+\/.+)$/

const addressOf = (remote: string): Address => {
  const text = remote
    .trim()
    .toLowerCase()
    .replace(/(?:\.git)?\/*$/, "")
  const [, host = "", path = text] =
    WITH_SCHEME.exec(text) ?? LIKE_SCP.exec(text) ?? HOST_FIRST.exec(text) ?? []
  return {
    host: host.replace(/^(?:www|ssh|altssh)\./, ""),
    // Azure DevOps and Bitbucket Server spell one repository differently over SSH and HTTPS.
    path: path.replace(/^\/?(?:(?:v3|scm)\/(?=.+\/))?/, "").replace("/_git/", "/"),
  }
}

/** `work` or `github.com-work`, as people name hosts in their SSH config. */
const mayBeAlias = (alias: string, host: string): boolean =>
  !alias.includes(".") || alias.startsWith(`${host}-`)

/** Whether a repository as a connector names it is the one that a checkout's remote names. */
export const isSameRemote = (named: string, remote: string): boolean => {
  const [wanted, own] = [addressOf(named), addressOf(remote)]
  return (
    wanted.path === own.path &&
    (wanted.host === "" || wanted.host === own.host || mayBeAlias(own.host, wanted.host))
  )
}

/** An SSH user's name is no secret, and is needed. Over HTTP the name may itself be a token. */
export const withoutCredentials = (url: string): string =>
  url.replace(/^(https?:\/\/)[^/]*@/i, "$1").replace(/^([a-z+]+:\/\/[^/:@]*):[^/]*@/i, "$1@")
