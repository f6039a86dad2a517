import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { AGENT_NAMES } from "../agents/agent.ts"
import { CONNECTOR_DEFAULTS, CONNECTOR_NAME, CONNECTOR_NAME_RULE } from "../outside/connector.ts"
import { SNAPSHOT_DEFAULTS } from "../snapshots/defaults.ts"
import { WEEKDAYS } from "../weekdays.ts"
import { REPORT_FORMATS } from "../worklog/records.ts"
import { DEFAULT_ROOT } from "./locations.ts"

const orElse = <S extends Schema.Top>(schema: S, fallback: S["Encoded"]): Schema.withDecodingDefaultKey<S> =>
  schema.pipe(Schema.withDecodingDefaultKey(Effect.succeed(fallback)))

const Positive = Schema.Finite.check(Schema.isGreaterThan(0))
const Words = Schema.Array(Schema.String)

const isPattern = (source: string): boolean => {
  try {
    return !new RegExp(source).test("")
  } catch {
    return false
  }
}

const isBaseUrl = (text: string): boolean => {
  const url = URL.parse(text)
  return text === "" || (url !== null && /^https?:$/.test(url.protocol) && !url.username && !url.password)
}

const defaultTerminal = (platform: NodeJS.Platform): string =>
  platform === "darwin" ? "Terminal.app" : platform === "win32" ? "wt" : "x-terminal-emulator"

/** config.json. Decoding `{}` gives the defaults. It is built on first use, as most commands never read it. */
export const Settings = Schema.suspend(() =>
  Schema.Struct({
    roots: orElse(Words, [DEFAULT_ROOT]),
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
    history: orElse(Schema.Struct({ agents: orElse(Schema.Array(Schema.Literals(AGENT_NAMES)), []) }), {}),
    privacy: orElse(
      Schema.Struct({
        redactSecrets: orElse(Schema.Boolean, true),
        redactEmails: orElse(Schema.Boolean, false),
        patterns: orElse(
          Schema.Array(
            Schema.String.check(
              Schema.makeFilter(isPattern, { expected: "a regular expression that cannot match nothing" }),
            ),
          ),
          [],
        ),
        capturePrompts: orElse(Schema.Boolean, true),
        exclude: orElse(Schema.Array(Schema.NonEmptyString), []),
        allowRemotePromptTransfer: orElse(Schema.Boolean, false),
      }),
      {},
    ),
    snapshots: orElse(
      Schema.Struct({
        keepDays: orElse(Positive, SNAPSHOT_DEFAULTS.keepDays),
        maxMegabytes: orElse(Positive, SNAPSHOT_DEFAULTS.maxMegabytes),
        maxFileMegabytes: orElse(Positive, SNAPSHOT_DEFAULTS.maxFileMegabytes),
      }),
      {},
    ),
    summariser: orElse(
      Schema.Struct({
        provider: orElse(
          Schema.Literals(["agent", "claude", "ollama", "openai", "anthropic", "none"]),
          "agent",
        ),
        model: orElse(Schema.String, ""),
        baseUrl: orElse(
          Schema.String.check(
            Schema.makeFilter(
              (text) => isBaseUrl(text) || "Expected an http or https address with no password",
            ),
          ),
          "",
        ),
        apiKeyEnv: orElse(
          Schema.String.check(
            Schema.makeFilter(
              (text) =>
                /^([A-Z_][A-Z\d_]*)?$/.test(text) ||
                "Expected a variable's name, such as OPENAI_API_KEY, and not the key",
            ),
          ),
          "",
        ),
        dailyCap: orElse(Schema.Natural, 50),
        timeoutSeconds: orElse(Positive, 90),
      }),
      {},
    ),
    connectors: orElse(
      Schema.Record(
        Schema.String,
        Schema.Struct({
          command: Schema.NonEmptyString,
          intervalMinutes: orElse(Positive, CONNECTOR_DEFAULTS.intervalMinutes),
          timeoutSeconds: orElse(Positive, CONNECTOR_DEFAULTS.timeoutSeconds),
        }),
      ).check(
        Schema.makeFilter(
          (entries) =>
            Object.keys(entries).every((name) => CONNECTOR_NAME.test(name)) ||
            `Expected names of ${CONNECTOR_NAME_RULE}`,
        ),
      ),
      {},
    ),
    projects: orElse(Schema.Record(Schema.String, Schema.Union([Schema.String, Words])), {}),
    log: orElse(
      Schema.Struct({
        kinds: orElse(
          Schema.Array(
            Schema.String.check(
              Schema.makeFilter((kind) => /^[^\s,\p{Lu}]+$/u.test(kind) || "Expected one word in lower case"),
            ),
          ),
          [],
        ),
        fields: orElse(Words, []),
      }),
      {},
    ),
    report: orElse(
      Schema.Struct({
        schedule: orElse(Schema.Literals(["manual", "daily", "weekly"]), "manual"),
        at: orElse(
          Schema.String.check(
            Schema.makeFilter(
              (time) => /^([01]\d|2[0-3]):[0-5]\d$/.test(time) || "Expected a time such as 09:00 or 18:30",
            ),
          ),
          "18:00",
        ),
        weekday: orElse(Schema.Literals(WEEKDAYS.map((day) => day.toLowerCase())), "friday"),
        lookbackDays: orElse(Schema.Int.check(Schema.isBetween({ minimum: 1, maximum: 366 })), 7),
        format: orElse(Schema.Literals(REPORT_FORMATS), "md"),
        send: orElse(Words, []),
        destinations: orElse(
          Schema.Record(
            Schema.String,
            Schema.Struct({ command: Schema.NonEmptyString, timeoutSeconds: orElse(Positive, 60) }),
          ),
          {},
        ),
      }).check(
        Schema.makeFilter(
          ({ send, destinations }) =>
            send.every((name) => Object.hasOwn(destinations, name)) ||
            "Expected each name in report.send to be one of report.destinations",
        ),
      ),
      {},
    ),
    prices: orElse(
      Schema.Record(
        Schema.String,
        Schema.Struct({
          input: Schema.Finite,
          output: Schema.Finite,
          cacheRead: Schema.optionalKey(Schema.Finite),
          cacheWrite: Schema.optionalKey(Schema.Finite),
        }),
      ),
      {},
    ),
    team: orElse(
      Schema.Struct({
        intervalMinutes: orElse(Positive, 5),
        sendAfterSeconds: orElse(Positive, 7),
        timeoutSeconds: orElse(Positive, 10),
        stalledDays: orElse(Positive, 3),
        overdueDays: orElse(Positive, 14),
        unclaimedDays: orElse(Positive, 30),
        shareCapturedNotes: orElse(Schema.Boolean, false),
      }),
      {},
    ),
    ui: orElse(
      Schema.Struct({
        edge: orElse(Schema.Literals(["right", "left"]), "right"),
        notifyAfterMinutes: orElse(Schema.Finite.check(Schema.isGreaterThanOrEqualTo(0)), 2),
        theme: orElse(Schema.Literals(["system", "light", "dark"]), "system"),
      }),
      {},
    ),
  }),
)

export type Settings = typeof Settings.Type

export const defaultSettings = (): Settings => Schema.decodeSync(Settings)({})
