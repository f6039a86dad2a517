import type { CoreServices } from "@ledge/core/core.ts"
import type { Outcome } from "@ledge/core/errors.ts"

export interface Flag {
  readonly help: string
  /** The name of its value. A flag without one is a switch. */
  readonly value?: string
  readonly repeats?: true
  /** Another name for it. */
  readonly alias?: string
}

export type Flags = Readonly<Record<string, Flag>>

type FlagValue<F extends Flag> = F extends { readonly repeats: true }
  ? ReadonlyArray<string>
  : F extends { readonly value: string }
    ? string
    : boolean

export interface Input<F extends Flags> {
  readonly args: ReadonlyArray<string>
  readonly flags: { readonly [Name in keyof F]?: FlagValue<F[Name]> } & { readonly json?: boolean }
}

/** What a command has to say, in both forms. Only the one that was asked for is built. */
export interface Reply {
  readonly json: unknown
  /** Absent when the command always prints JSON. */
  readonly text?: () => string
  /** Set when the command has streamed its output, which leaves only the notices. */
  readonly isPrinted?: boolean
  /** Messages for stderr, which keep the output fit for scripts. */
  readonly notices?: ReadonlyArray<string>
  readonly exitCode?: number
}

export interface Command<Services = CoreServices, F extends Flags = Flags> {
  /** One word, or two for a subcommand. */
  readonly name: string
  /** As in `<id> [reason...]`. How many arguments are allowed is read from this. */
  readonly args?: string
  readonly summary: string
  readonly details?: string
  readonly flags?: F
  /** For hooks and scripts, so only `help --all` lists it. */
  readonly isInternal?: true
  run(input: Input<F>): Outcome<Reply, Services>
}

export interface CommandGroup {
  readonly title: string
  readonly commands: ReadonlyArray<Command>
}

/** Lets `run` see the types of its own flags. */
export const command = <const F extends Flags, Services>(
  definition: Command<Services, F>,
): Command<Services> => definition as Command<Services>
