import * as Effect from "effect/Effect"
import { attempt, type Outcome } from "../errors.ts"
import { Store } from "../store/store.ts"
import { assign } from "./moves.ts"
import { findPerson } from "./people.ts"
import { isSamePerson } from "./person.ts"
import { notShared } from "./shared-edit.ts"
import { type Sent, Teams } from "./teams.ts"

/** Assigning a task to oneself is a claim, and like one it holds only once it is pushed. */
export const assignTask: (typedId: string, who: string) => Outcome<Sent, Store | Teams> = Effect.fnUntraced(
  function* (typedId, who) {
    const [store, teams] = [yield* Store, yield* Teams]
    const [{ id, shared, log = [] }, listing] = [yield* store.get(typedId), yield* store.list]
    const team = listing.teams.find(({ name }) => name === shared?.team)
    if (team === undefined) return yield* notShared(id)
    const known = new Set([
      ...log.map((entry) => entry.who),
      ...listing.others.flatMap((other) => other.shared?.owner ?? []),
    ])
    const person = yield* attempt(() => findPerson(who, team.me, [...known]))
    if (isSamePerson(person, team.me)) return { task: yield* teams.commit(id, assign(team.me)), notices: [] }
    return yield* teams.send(yield* store.edit(id, assign(person)))
  },
)
