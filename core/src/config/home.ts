import * as Context from "effect/Context"
import * as Layer from "effect/Layer"
import { type Paths, pathsOf } from "./paths.ts"

/** Where each kind of data lives. */
export class Home extends Context.Service<Home, Paths>()("ledge/core/Home") {
  static readonly layer = (root: string): Layer.Layer<Home> => Layer.succeed(Home, pathsOf(root))
}
