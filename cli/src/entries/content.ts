import { configuredLayer } from "@ledge/core/configured-layer.ts"
import { Teams } from "@ledge/core/team/teams.ts"
import * as Layer from "effect/Layer"
import { runCommandLine } from "../command-line.ts"
import { contentCommands } from "../commands/content.ts"

void runCommandLine(contentCommands, (root) => Layer.provideMerge(Teams.layer, configuredLayer(root)))
