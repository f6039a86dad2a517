import * as Layer from "effect/Layer"
import { Config } from "./config/config.ts"
import { type StoreServices, storeLayer } from "./store-layer.ts"

/** The store and its settings, on which every other service stands. */
export const configuredLayer = (root: string): Layer.Layer<StoreServices | Config> =>
  Layer.provideMerge(Config.layer, storeLayer(root))
