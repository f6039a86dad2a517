import { configuredLayer } from "@ledge/core/configured-layer.ts"
import { Dismissals } from "@ledge/core/scanner/dismissals.ts"
import { Scanner } from "@ledge/core/scanner/scanner.ts"
import * as Layer from "effect/Layer"
import { runCommandLine } from "../command-line.ts"
import { deskCommands } from "../commands/desk.ts"

void runCommandLine(deskCommands, (root) =>
  Scanner.layer.pipe(Layer.provideMerge(Dismissals.layer), Layer.provideMerge(configuredLayer(root))),
)
