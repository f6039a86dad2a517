import * as Schema from "effect/Schema"

export const SEARCHES = ["open", "requested", "closed"] as const
export type Search = (typeof SEARCHES)[number]

/** Half of GitHub's maximum, because it ends any request that takes over ten seconds. */
export const PAGE_SIZE = 50

export const searchTerms = (closedSince: string): Record<Search, string> => ({
  open: "is:pr is:open author:@me archived:false sort:updated-desc",
  requested: "is:pr is:open review-requested:@me archived:false sort:updated-desc",
  closed: `is:pr is:closed author:@me closed:>=${closedSince} sort:updated-desc`,
})

const FRAGMENT = `fragment page on SearchResultItemConnection {
  pageInfo { hasNextPage endCursor }
  nodes {
    ... on PullRequest {
      number title url state isDraft headRefName reviewDecision
      repository { url }
      headRepository { url }
      latestOpinionatedReviews(last: 20, writersOnly: true) { nodes { state } }
      commits(last: 1) { nodes { commit { statusCheckRollup { state } } } }
    }
  }
}`

/** One request for the next page of each search. Its variables are `<search>` and `<search>After`. */
export const queryFor = (searches: ReadonlyArray<Search>): string => {
  const variables = searches.map((name) => `$${name}: String!, $${name}After: String`)
  const fields = searches.map(
    (name) =>
      `${name}: search(type: ISSUE, query: $${name}, first: ${PAGE_SIZE}, after: $${name}After) { ...page }`,
  )
  return `query Pulls(${variables.join(", ")}) {\n${fields.join("\n")}\n}\n${FRAGMENT}`
}

/** GitHub puts null wherever the token may not look. */
const nodesOf = <S extends Schema.Top>(node: S) => Schema.NullOr(Schema.Array(Schema.NullOr(node)))

const HasState = Schema.Struct({ state: Schema.String })
const Repository = Schema.Struct({ url: Schema.String })
const Commit = Schema.Struct({ commit: Schema.Struct({ statusCheckRollup: Schema.NullOr(HasState) }) })

const PullNode = Schema.Struct({
  number: Schema.Int,
  title: Schema.String,
  url: Schema.String,
  state: Schema.Literals(["OPEN", "MERGED", "CLOSED"]),
  isDraft: Schema.Boolean,
  headRefName: Schema.String,
  reviewDecision: Schema.NullOr(Schema.String),
  repository: Repository,
  headRepository: Schema.NullOr(Repository),
  latestOpinionatedReviews: Schema.NullOr(Schema.Struct({ nodes: nodesOf(HasState) })),
  commits: Schema.Struct({ nodes: nodesOf(Commit) }),
})
export type PullNode = typeof PullNode.Type

const Page = Schema.Struct({
  pageInfo: Schema.Struct({ hasNextPage: Schema.Boolean, endCursor: Schema.NullOr(Schema.String) }),
  nodes: nodesOf(PullNode),
})

const QueryError = Schema.Struct({ type: Schema.optionalKey(Schema.String), message: Schema.String })
export type QueryError = typeof QueryError.Type

export const Answer = Schema.Struct({
  data: Schema.optionalKey(Schema.NullOr(Schema.Record(Schema.String, Schema.NullOr(Page)))),
  errors: Schema.optionalKey(Schema.Array(QueryError)),
  /** Of a refusal that came before the query ran. */
  message: Schema.optionalKey(Schema.String),
})
export type Answer = typeof Answer.Type
