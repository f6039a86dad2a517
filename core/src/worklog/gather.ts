import { existsSync } from "node:fs"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { Config } from "../config/config.ts"
import { Home } from "../config/home.ts"
import { absolutePath } from "../config/locations.ts"
import type { Paths } from "../config/paths.ts"
import { didYouMean } from "../did-you-mean.ts"
import { attempt, NotFound, type Outcome, type Problem } from "../errors.ts"
import { statIfPresent } from "../files.ts"
import { History } from "../history/history.ts"
import { makePrivacy } from "../history/privacy.ts"
import { type ProjectSettings, projectFinder, repositoryOf } from "../history/project.ts"
import { boundsOf } from "../history/range.ts"
import { readOutside } from "../outside/cache.ts"
import { type KnownPull, pullOf } from "../outside/outside.ts"
import { discover } from "../scanner/discover.ts"
import type { OnProgress } from "../scanner/pool.ts"
import { Store } from "../store/store.ts"
import { findTask } from "../store/task/find.ts"
import { standingOfTask, successorOf } from "../store/task/milestone-log.ts"
import type { TaskHead } from "../store/task/task.ts"
import { fold } from "../text.ts"
import { projectName } from "../views/amounts.ts"
import { commitFacts } from "./commit-facts.ts"
import { type Entry, readEntries } from "./entries.ts"
import { type Fact, nextMidnight, type Span } from "./fact.ts"
import { collectCommits } from "./git/collect.ts"
import { taskReference } from "./links.ts"
import type { LogFilter } from "./records.ts"
import { sessionFacts } from "./session-facts.ts"
import { taskFacts } from "./task-facts.ts"

export type Sources = Home | Config | Store | History

export interface Gathered {
  /** Oldest first. */
  readonly facts: ReadonlyArray<Fact>
  /** Those that pass the filter's project and task, by id and in list order. */
  readonly tasks: ReadonlyMap<string, TaskHead & { readonly project: string }>
  readonly pulls: ReadonlyArray<KnownPull & { readonly project: string }>
  readonly end: number
  readonly now: number
  readonly problems: ReadonlyArray<Problem>
}

interface Gathering extends LogFilter {
  /** Also the blockers logged before the range, and what resolved them. */
  readonly withOldBlockers?: boolean
}

interface Places {
  readonly repositoryOf: (folder: string) => string
  readonly projectOf: (folder: string | undefined) => string
}

/** Many tasks share a folder, which is looked up once. */
export const placesOf = (projects: ProjectSettings): Places => {
  const [repositories, find] = [new Map<string, string>(), projectFinder(projects)]
  const repository = (folder: string): string => repositories.getOrInsertComputed(folder, repositoryOf)
  return {
    repositoryOf: repository,
    projectOf: (folder) => (folder ? find({ folder, repository: repository(folder) }) : ""),
  }
}

/** The projects that a name or a path means. */
const projectsMeant = (typed: string, known: ReadonlyArray<string>, { projectOf }: Places): Set<string> => {
  const named = known.filter((project) => project === typed || fold(projectName(project)) === fold(typed))
  const folder = absolutePath(typed, ".")
  if (named.length > 0 || existsSync(folder)) return new Set(named.length > 0 ? named : [projectOf(folder)])
  throw new NotFound({
    message: `There is no project "${typed}".${didYouMean(typed, known.map(projectName))}`,
  })
}

const loggedFacts = (paths: Paths, entry: Entry, tasks: Gathered["tasks"]): Array<Fact> => {
  const { kind, text, tags, fields } = entry
  const task = entry.taskId
    ? (tasks.get(entry.taskId) ?? tasks.get(successorOf(paths, entry.taskId)))
    : undefined
  const [start, end] = [Date.parse(entry.start), Date.parse(entry.end ?? "")]
  const references = task ? [taskReference(task.id)] : []
  const project = entry.project ?? task?.project ?? ""
  const fact = { kind, text, tags, fields, references, project, taskId: task?.id, at: start, isLogged: true }
  const spans: Array<Span> = []
  for (let at = start; at < end; at = nextMidnight(at)) spans.push([at, Math.min(end, nextMidnight(at))])
  return spans.length === 0 ? [fact] : spans.map((span) => ({ ...fact, at: span[0], spans: [span] }))
}

/** Everything that is known of a time, read from where each fact lives. */
export const gather: (filter: Gathering, onProgress?: OnProgress) => Outcome<Gathered, Sources> =
  Effect.fnUntraced(function* ({ from, to, ...filter }, onProgress) {
    const [paths, store, history, now] = [
      yield* Home,
      yield* Store,
      yield* History,
      yield* Clock.currentTimeMillis,
    ]
    // With a broken config.json the excluded folders are unknown, so nothing is read.
    const [settings, listing] = [yield* (yield* Config).settings, yield* store.list]
    const [[start, end], places] = [boundsOf({ from, to }), placesOf(settings.projects)]
    const only = yield* attempt(() =>
      filter.task === undefined ? undefined : findTask(listing, filter.task),
    )
    const tasks = new Map(
      listing.tasks.map((task) => [task.id, { ...task, project: places.projectOf(task.repo) }]),
    )
    const heads = only ? [only] : listing.tasks
    const { pulls } = yield* attempt(() => readOutside(paths))

    const sessions = yield* history.ask({ from, to, task: only?.id }, (scope) =>
      sessionFacts(paths, scope, pulls),
    )

    const { excludes } = makePrivacy(settings.privacy)
    // A task's commits are found through its branch or its sessions, so with neither no repository is read.
    const searched = only && !only.branch ? [] : heads
    const folders = [...searched.flatMap(({ repo }) => repo ?? []), ...sessions.repositories].filter(
      existsSync,
    )
    const { repositories, closed } = yield* attempt(() =>
      discover(only ? [] : settings.roots, folders, settings.scan),
    )
    const begun =
      only && sessions.facts.reduce((first, { at }) => Math.min(first, at), Date.parse(only.created))
    const git = yield* collectCommits(
      paths,
      repositories.filter(({ main }) => !excludes(main.path)),
      { start: Math.max(start, begun || 0), now, timeoutSeconds: settings.scan.timeoutSeconds, onProgress },
    )

    const changed = yield* attempt(() =>
      heads.filter(
        ({ file, updated }) => Math.max(Date.parse(updated), statIfPresent(file)?.mtimeMs ?? 0) >= start,
      ),
    )
    const loaded = yield* store.load(changed)
    return yield* attempt(() => {
      const logged = readEntries(paths, { from: filter.withOldBlockers ? undefined : from, to })
      const facts = [
        ...sessions.facts,
        ...commitFacts(git.clones, { ...places, printed: sessions.printed, tasks: listing.tasks, pulls }),
        ...loaded.flatMap((task) =>
          taskFacts(task, standingOfTask(paths, task), places.projectOf(task.repo)),
        ),
        ...logged.entries.flatMap((entry) => loggedFacts(paths, entry, tasks)),
      ]
      const known = (): Array<string> => [
        ...Object.keys(settings.projects),
        ...repositories.map(({ main }) => places.projectOf(main.path)),
        ...new Set([...facts, ...tasks.values()].map(({ project }) => project).filter(Boolean)),
      ]
      const projects =
        filter.project === undefined ? undefined : projectsMeant(filter.project, known(), places)
      const passes = (project: string, taskId: string | undefined): boolean =>
        (projects?.has(project) ?? true) && (only === undefined || taskId === only.id)
      const isRecent = ({ at, kind }: Fact): boolean =>
        at >= start || (filter.withOldBlockers === true && (kind === "blocker" || kind === "resolved"))
      return {
        facts: facts
          .filter((fact) => isRecent(fact) && fact.at < end && passes(fact.project, fact.taskId))
          .filter(({ kind }) => filter.kinds?.includes(kind) ?? true)
          .sort((left, right) => left.at - right.at),
        tasks: new Map([...tasks].filter(([id, { project }]) => passes(project, id))),
        pulls: pulls
          .filter((pull) => start <= now && (only === undefined || pull === pullOf(only, pulls)))
          .map((pull) => ({ ...pull, project: places.projectOf(pull.path) }))
          .filter(
            (pull) => !pull.reviewRequested && !excludes(pull.path) && (projects?.has(pull.project) ?? true),
          ),
        end,
        now,
        problems: [
          ...(only ? [] : listing.problems),
          ...logged.problems,
          ...git.problems,
          ...[...closed].map(([file, cause]) => ({ file, line: 1, cause })),
        ],
      }
    })
  })
