import type { Checkout } from "../checkout.ts"
import type { CommitLine } from "../pending.ts"
import { type History, shortRef, type TimeLeft } from "./history.ts"
import { runGit } from "./run.ts"

export const gitHistory = (checkout: Checkout, timeLeft: TimeLeft): History => {
  const linesOf = (...args: Array<string>): Array<string> =>
    runGit(checkout, args, { timeoutMilliseconds: timeLeft(), failOnWarning: /ignoring broken ref.*/ })
      .split("\n")
      .filter(Boolean)

  const refs = new Map(
    linesOf(
      "for-each-ref",
      "--format=%(refname) %(objectname) %(upstream) %(symref)",
      "refs/heads",
      "refs/remotes",
      "refs/stash",
    ).map((line) => {
      const [name = "", tip = "", upstream, target] = line.split(" ")
      return [name, { tip, upstream: upstream || undefined, target: target || undefined }]
    }),
  )

  const describe = (shas: ReadonlyArray<string>): Array<CommitLine> =>
    linesOf("log", "--no-show-signature", "--no-walk=unsorted", "--format=%H %ct %s", ...shas, "--").map(
      (line) => {
        const [sha = "", seconds, ...words] = line.split(" ")
        return { sha, subject: words.join(" "), at: new Date(Number(seconds) * 1000).toISOString() }
      },
    )

  return {
    remotes: linesOf("remote"),
    branches: [...refs]
      .filter(([name]) => name.startsWith("refs/heads/"))
      .map(([name, { tip, upstream }]) => ({ name: shortRef(name), tip, upstream })),
    remoteTip: (ref) => refs.get(ref)?.tip,
    remoteHead: (remote) => refs.get(`refs/remotes/${remote}/HEAD`)?.target,
    commitsOf: (tip, hidden, hiddenRefs = []) =>
      linesOf(
        "rev-list",
        tip,
        "--not",
        ...hidden,
        ...hiddenRefs.map((name) => `--glob=refs/${name}/*`),
        "--",
      ),
    describe,
    stashes: () => {
      const stash = refs.get("refs/stash")
      const [newest] = stash ? describe([stash.tip]) : []
      return (
        newest && {
          count: Math.max(1, linesOf("rev-list", "--walk-reflogs", "refs/stash", "--").length),
          newest,
        }
      )
    },
  }
}
