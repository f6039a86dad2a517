import { isatty } from "node:tty"
import type * as Builtins from "@ledge/connectors/builtin/builtin-main.ts"
import { Refused } from "@ledge/core/errors.ts"
import { entryFile } from "@ledge/core/install.ts"
import { messageOf } from "@ledge/core/thrown.ts"
import * as Effect from "effect/Effect"
import { type Command, command } from "../command.ts"

const readStdin = async (): Promise<string> => (isatty(0) ? "" : Bun.stdin.text())

/** The built-ins are loaded only here, so that no other command pays for their libraries. */
const loadBuiltins = (): typeof Builtins => require(entryFile("connectors/src/builtin/builtin-main.ts"))

export const connectorBuiltin: Command = command({
  name: "connectors builtin",
  isInternal: true,
  args: "<name> [args...]",
  summary: "Run a built-in connector, github or calendar, and print its items",
  details: [
    "github [host...]      your pull requests and review requests, through gh",
    "calendar <source...>  events from .ics files, URLs, env:VARIABLE or @file-with-urls",
  ].join("\n"),
  run: ({ args }) =>
    Effect.tryPromise({
      try: async () => ({ json: await loadBuiltins().runBuiltin(args, readStdin) }),
      catch: (error) => new Refused({ message: messageOf(error) }),
    }),
})
