import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"

const orElse = <S extends Schema.Top>(schema: S, fallback: S["Encoded"]): Schema.withDecodingDefaultKey<S> =>
  schema.pipe(Schema.withDecodingDefaultKey(Effect.succeed(fallback)))

const Positive = Schema.Finite.check(Schema.isGreaterThan(0))
const Words = Schema.Array(Schema.String)

export const defaultTerminal = (platform: NodeJS.Platform): string =>
  platform === "darwin" ? "Terminal.app" : platform === "win32" ? "wt" : "x-terminal-emulator"

/** config.json. Decoding `{}` gives the defaults. It is built on first use, as most commands never read it. */
export const Settings = Schema.suspend(() =>
  Schema.Struct({
    roots: orElse(Words, ["~/code"]),
    scan: orElse(
      Schema.Struct({
        intervalMinutes: orElse(Positive, 5),
        maxDepth: orElse(Schema.Natural, 4),
        ignore: orElse(Words, ["node_modules", ".git", "dist", "target"]),
        staleDays: orElse(Schema.Natural, 30),
        timeoutSeconds: orElse(Positive, 10),
      }),
      {},
    ),
    terminal: orElse(Schema.String, defaultTerminal(process.platform)),
    claude: orElse(
      Schema.Struct({
        command: orElse(Schema.NonEmptyString, "claude"),
        resumeFlag: orElse(Schema.NonEmptyString, "--resume"),
      }),
      {},
    ),
    ui: orElse(
      Schema.Struct({
        edge: orElse(Schema.Literals(["right", "left"]), "right"),
        theme: orElse(Schema.Literals(["system", "light", "dark"]), "system"),
      }),
      {},
    ),
  }),
)

export type Settings = typeof Settings.Type

export const defaultSettings = (): Settings => Schema.decodeSync(Settings)({})
