import { configuredLayer } from "@ledge/core/configured-layer.ts"
import { Teams } from "@ledge/core/team/teams.ts"
import * as Layer from "effect/Layer"
import { runCommandLine } from "../command-line.ts"
import { sharedTaskCommands } from "../commands/shared-tasks.ts"
import { teamCommands } from "../commands/team.ts"

void runCommandLine([...teamCommands, ...sharedTaskCommands], (root) =>
  Layer.provideMerge(Teams.layer, configuredLayer(root)),
)
