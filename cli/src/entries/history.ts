import { configuredLayer } from "@ledge/core/configured-layer.ts"
import { History } from "@ledge/core/history/history.ts"
import * as Layer from "effect/Layer"
import { runCommandLine } from "../command-line.ts"
import { historyCommands } from "../commands/history.ts"

void runCommandLine(historyCommands, (root) => Layer.provideMerge(History.layer, configuredLayer(root)))
