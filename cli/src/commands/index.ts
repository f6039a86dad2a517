import { attempt } from "@ledge/core/errors.ts"
import { version } from "../../../package.json"
import { findCommand } from "../arguments.ts"
import { type Command, type CommandGroup, command } from "../command.ts"
import { commandHelp, everyCommand, overview } from "../render/help.ts"
import { captureCommands } from "./capture.ts"
import { completionCommands } from "./completions.ts"
import { configCommands } from "./config.ts"
import { connectorBuiltin } from "./connector-builtins.ts"
import { connectorCommands } from "./connectors.ts"
import { contentCommands } from "./content.ts"
import { deskCommands } from "./desk.ts"
import { doctor } from "./doctor.ts"
import { edit } from "./edit.ts"
import { exportCommand } from "./export.ts"
import { handoff } from "./handoff.ts"
import { historyCommands } from "./history.ts"
import { lifecycleCommands } from "./lifecycle.ts"
import { needsCommands } from "./needs.ts"
import { panelCommands } from "./panel.ts"
import { pendingCommands } from "./pending.ts"
import { resume } from "./resume.ts"
import { sessionCommands } from "./session.ts"
import { init, setup } from "./setup.ts"
import { sharedTaskCommands } from "./shared-tasks.ts"
import { show } from "./show.ts"
import { snapshotCommands } from "./snapshots.ts"
import { suggest } from "./suggest.ts"
import { summarise } from "./summarise.ts"
import { syncCommands } from "./sync.ts"
import { teamCommands } from "./team.ts"
import { undo } from "./undo.ts"
import { weekCommands } from "./week.ts"
import { workLogCommands } from "./work-log.ts"

const help = command({
  name: "help",
  args: "[command...]",
  summary: "Explain Ledge, or one command",
  flags: { all: { help: "list every command, the internal ones too" } },
  run: ({ args, flags }) =>
    attempt(() => {
      const topic = args.length > 0 ? findCommand(COMMANDS, args)[0] : undefined
      return {
        json: topic ?? GROUPS,
        text: () => (topic ? commandHelp(topic, COMMANDS) : (flags.all ? everyCommand : overview)(GROUPS)),
      }
    }),
})

const showVersion = command({
  name: "version",
  summary: "Print the version",
  run: () => attempt(() => ({ json: { version }, text: () => version })),
})

export const GROUPS: ReadonlyArray<CommandGroup> = [
  { title: "Look", commands: [...deskCommands, show, ...needsCommands, ...weekCommands, ...pendingCommands] },
  { title: "Tasks", commands: [...lifecycleCommands, suggest, edit, undo] },
  { title: "In a task", commands: contentCommands },
  { title: "Agents", commands: [resume, handoff, ...sessionCommands, summarise, ...captureCommands] },
  { title: "Work log", commands: workLogCommands },
  { title: "History", commands: [...historyCommands, exportCommand, ...syncCommands] },
  { title: "Snapshots", commands: snapshotCommands },
  { title: "Team", commands: [...teamCommands, ...sharedTaskCommands] },
  { title: "Panel", commands: panelCommands },
  {
    title: "Set-up",
    commands: [
      setup,
      doctor,
      ...configCommands,
      ...connectorCommands,
      connectorBuiltin,
      init,
      ...completionCommands(() => COMMANDS),
      help,
      showVersion,
    ],
  },
]

export const COMMANDS: ReadonlyArray<Command> = GROUPS.flatMap(({ commands }) => commands)
