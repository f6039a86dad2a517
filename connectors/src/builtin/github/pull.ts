import type { Pull } from "@ledge/core/outside/items.ts"
import type { ConnectorInput } from "../../protocol.ts"
import { isSameRemote } from "../../remotes.ts"
import type { PullNode } from "./query.ts"

type Repos = ConnectorInput["repos"]

const CHECKS: Readonly<Record<string, Pull["checks"]>> = {
  SUCCESS: "passing",
  FAILURE: "failing",
  ERROR: "failing",
  PENDING: "pending",
  EXPECTED: "pending",
}

/** GitHub may give no decision where no rule requires a review, so the reviews themselves decide. */
const reviewOf = ({ reviewDecision, latestOpinionatedReviews }: PullNode): string | undefined => {
  const given = latestOpinionatedReviews?.nodes?.map((review) => review?.state) ?? []
  const decision = reviewDecision ?? ["CHANGES_REQUESTED", "APPROVED"].find((state) => given.includes(state))
  return decision?.toLowerCase().replaceAll("_", " ")
}

/** A pull request from a fork belongs with the clone of that fork, when there is one. */
const repoOf = ({ repository, headRepository, headRefName }: PullNode, repos: Repos): string => {
  const clonesOf = (url: string): Repos =>
    repos.filter(({ remoteUrl }) => remoteUrl && isSameRemote(url, remoteUrl))
  const urls = headRepository ? [headRepository.url, repository.url] : [repository.url]
  return (
    urls.find((url) => clonesOf(url).some(({ branches }) => branches.includes(headRefName))) ??
    urls.find((url) => clonesOf(url).length > 0) ??
    repository.url
  )
}

export const pullOf = (node: PullNode, reviewRequested: boolean, repos: Repos): Pull => {
  const review = reviewOf(node)
  const checks = CHECKS[node.commits.nodes?.[0]?.commit.statusCheckRollup?.state ?? ""]
  const states = { OPEN: node.isDraft ? "draft" : "open", MERGED: "merged", CLOSED: "closed" } as const
  return {
    type: "pull",
    repo: reviewRequested ? node.repository.url : repoOf(node, repos),
    branch: node.headRefName,
    title: node.title,
    url: node.url,
    number: node.number,
    state: states[node.state],
    ...(review && { review }),
    ...(checks && { checks }),
    ...(reviewRequested && { reviewRequested }),
  }
}
