import { Home } from "@ledge/core/config/home.ts"
import { ledgeCommand } from "@ledge/core/install.ts"
import type * as Effect from "effect/Effect"

/** A command that another program will start: a terminal or a login session, with an environment of its own. */
export interface Job {
  readonly command: ReadonlyArray<string>
  readonly variables: Readonly<Record<string, string>>
}

export const ledgeJob = (args: ReadonlyArray<string>): Effect.Effect<Job, never, Home> =>
  Home.useSync(({ root }) => ({
    command: ledgeCommand(...args),
    variables: { LEDGE_HOME: root, PATH: process.env.PATH ?? "" },
  }))

/** The job as one command line, on systems that have `env`. */
export const withVariables = ({ command, variables }: Job): Array<string> => [
  "env",
  ...Object.entries(variables).map(([name, value]) => `${name}=${value}`),
  ...command,
]
