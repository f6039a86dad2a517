import * as Layer from "effect/Layer"
import { Capture } from "./capture/capture.ts"
import type { Config } from "./config/config.ts"
import { configuredLayer } from "./configured-layer.ts"
import { History } from "./history/history.ts"
import { Dismissals } from "./scanner/dismissals.ts"
import { Scanner } from "./scanner/scanner.ts"
import type { StoreServices } from "./store-layer.ts"
import { Summariser } from "./summariser/summariser.ts"
import { Teams } from "./team/teams.ts"
import { WorkLog } from "./worklog/work-log.ts"

export type CoreServices =
  StoreServices | Config | Scanner | Dismissals | History | Summariser | Capture | WorkLog | Teams

/** Every service, over the store at `root`. Building it reads nothing. */
export const coreLayer = (root: string): Layer.Layer<CoreServices> =>
  Capture.layer.pipe(
    Layer.provideMerge(Teams.layer),
    Layer.provideMerge(WorkLog.layer),
    Layer.provideMerge(Scanner.layer),
    Layer.provideMerge(History.layer),
    Layer.provideMerge(Summariser.layer),
    Layer.provideMerge(Dismissals.layer),
    Layer.provideMerge(configuredLayer(root)),
  )
