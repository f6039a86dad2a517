import { authorOf } from "@ledge/core/agents/identity.ts"
import { ledgeHome } from "@ledge/core/config/locations.ts"
import type { CoreServices } from "@ledge/core/core.ts"
import { attempt, type LedgeError, type Outcome } from "@ledge/core/errors.ts"
import { Author } from "@ledge/core/store/journal.ts"
import { messageOf } from "@ledge/core/thrown.ts"
import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import { parseInvocation } from "./arguments.ts"
import type { Command, Reply } from "./command.ts"
import { commandHelp } from "./render/help.ts"
import { print, printJson, printMessage } from "./terminal/output.ts"

const EXIT_CODES: Readonly<Record<LedgeError["_tag"], number>> = {
  Refused: 1,
  SystemFailure: 1,
  NotFound: 2,
  Unreadable: 3,
}

const show = (reply: Reply, asJson: boolean): number => {
  const text = reply.isPrinted ? "" : asJson ? undefined : reply.text?.()
  if (text === undefined) printJson(reply.json)
  else if (text !== "") print(text)
  for (const notice of reply.notices ?? []) printMessage(notice)
  return reply.exitCode ?? 0
}

const run = <Services extends CoreServices>(
  commands: ReadonlyArray<Command<Services>>,
): Outcome<number, Services> =>
  Effect.gen(function* () {
    const { command, wantsHelp, ...input } = yield* attempt(() =>
      parseInvocation(commands, process.argv.slice(2)),
    )
    if (wantsHelp) return show({ json: null, text: () => commandHelp(command, commands) }, false)
    return show(yield* command.run(input), input.flags.json === true)
  })

const fail = (message: string, code: number): number => {
  printMessage(message)
  return code
}

/** Runs the one of these that the command line names, and exits. */
export const runCommandLine = <Services extends CoreServices>(
  commands: ReadonlyArray<Command<Services>>,
  layerAt: (root: string) => Layer.Layer<Services>,
): Promise<never> =>
  Effect.runPromise(
    run(commands).pipe(
      Effect.provide(layerAt(ledgeHome())),
      Effect.provideService(Author, authorOf(process.env)),
      Effect.catch((error) => Effect.sync(() => fail(error.message, EXIT_CODES[error._tag]))),
    ),
  )
    .catch((bug: unknown) => fail(`Ledge hit a fault of its own: ${messageOf(bug)}`, 1))
    // A scan may have left a thread stuck in a repository, which would keep the process alive.
    .then((code) => process.exit(code))
