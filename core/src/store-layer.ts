import * as Layer from "effect/Layer"
import { Sessions } from "./capture/sessions.ts"
import { Home } from "./config/home.ts"
import { Journal } from "./store/journal.ts"
import { Store } from "./store/store.ts"
import { Weeks } from "./store/week/weeks.ts"

export type StoreServices = Home | Journal | Store | Weeks | Sessions

/** What a hook needs. It is apart from the rest so that a hook loads no more. */
export const storeLayer = (root: string): Layer.Layer<StoreServices> =>
  Sessions.layer.pipe(
    Layer.provideMerge(Store.layer),
    Layer.provideMerge(Weeks.layer),
    Layer.provideMerge(Journal.layer),
    Layer.provideMerge(Home.layer(root)),
  )
