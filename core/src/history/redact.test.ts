import { describe, expect, test } from "bun:test"
import * as fc from "fast-check"
import { makeRedactor } from "./redact.ts"

const DEFAULTS = { redactSecrets: true, redactEmails: false, patterns: [] }
const redact = makeRedactor(DEFAULTS)

const body = (length) => "aB3dE9fG1hJ7kL5mN2pQ8rS4tU6vW0xYz".repeat(8).slice(0, length)
const hex = (length) => "3fa9c07be1d54286".repeat(4).slice(0, length)

const TOKENS = [
  ...["sk-ant-api03-", "sk-ant-oat01-", "sk-proj-", "sk-", "AIza", "ya29.", "GOCSPX-", "ghp_", "gho_"],
  ...["github_pat_", "glpat-", "xoxb-1-", "sk_live_", "whsec_", "npm_", "hf_", "gsk_", "xai-", "pypi-Ag"],
  ...["dckr_pat_", "shpat_", "lin_api_", "dop_v1_", "hvs.", "glsa_", "LTAI", "123456789:AA"],
  ...["bedrock-api-key-", "abc8Q~", "glffct-", "GR1348941", "api_org_", "HRKU-AA", "pscale_pw_", "sha256~"],
  ...["pul-", "sgp_", "squ_", "NRAK-", "sq0atp-", "xkeysib-", `${body(14)}.atlasv1.`],
]
  .map((prefix) => prefix + body(40))
  .concat(
    `AKIA${body(16).toUpperCase()}`,
    `glpat-${body(30)}.01a2b3c4d`,
    `glpat-${body(30)}.01.01a2b3c4d`,
    `AKCp${body(69)}`,
    `SK${hex(32)}`,
    `pat${body(14)}.${hex(64)}`,
    `SG.${body(22)}.${body(43)}`,
    `eyJ${body(20)}.eyJ${body(50)}.${body(43)}`,
  )

test.each(TOKENS)("the token %s goes, wherever it stands", (token) => {
  for (const place of ["§", "use §.", "用这个§试试", '["§"]', "one\\n§\\ntwo", "q=a%20§&b=1", "old_§ x"]) {
    expect(redact(place.replace("§", token))).toBe(place.replace("§", "[redacted]"))
  }
})

/** `§` marks where the secret stands. */
const PASSWORD_PLACES = [
  "DB_PASSWORD=§ npm start",
  "export PGPASSWORD='§'",
  "SMTP_PASS=§\nPORT=25",
  "password: §",
  "db:\n  password: § # prod",
  '{"password":"§","user":"ann"}',
  '{\\"password\\": \\"§\\"}',
  '"apiKey": "§"',
  'const clientSecret = "§"',
  'password := "§"',
  'password: string = "§"',
  "'password' => '§',",
  'os.environ["API_KEY"] = "§"',
  "<password>§</password>",
  "**Password:** §",
  "Server=db;Password=§;Database=shop",
  "tool --password § --verbose",
  "tool --api-key=§ run",
  "mysql -u root -p§ shop",
  "sshpass -p '§' ssh host",
  "docker login -u ann -p § registry",
  "redis-cli -h db -a § ping",
  "curl -s -u ann:§ https://example.com",
  "curl https://example.com \\\n  --user 'ann:§'",
  "postgres://ann:§@db:5432/shop",
  "redis://:§@localhost",
  "https://example.com/a?password=§&page=2",
  "CREATE USER ann WITH PASSWORD '§';",
  "CREATE USER ann IDENTIFIED BY '§';",
  "密码：§",
  "user: ann\npass: §",
  "{ user: 'ann', pass: '§' }",
  "PASS=§ ./run",
  "Password:\n§\n\nThanks",
  "password: |\r\n  §\r\nport: 1",
  'const password =\n  "§";',
  "Use this password:\n\n```\n§\n```",
  "数据库密码: §，请连接",
  "密钥=§",
]

test.each(PASSWORD_PLACES)("a password goes from %j", (place) => {
  for (const secret of ["hunter2", "swordfish", "p@ss!W0rd", "Tr0ub4dor/3+x", body(32)]) {
    expect(redact(place.replace("§", secret))).toBe(place.replace("§", "[redacted]"))
  }
})

const KEY_PLACES = [
  "token: §",
  "my API key is §, thanks",
  "the password is §.",
  "密码是§请登录",
  "令牌 §",
  "aws_secret_access_key = §",
  "aws configure set aws_secret_access_key §",
  "SECRET_KEY_BASE=§",
  "MAPS_KEY=§",
  "//registry.npmjs.org/:_authToken=§",
  'curl -H "Authorization: Bearer §" example.com',
  "authorization: Basic §",
  '{"Authorization": "§"}',
  'headers.set("Authorization", "Bearer §")',
  "send Bearer § with it",
  "X-Api-Key: §",
  "https://example.com/?key=§&q=1",
  "https://example.com/blob?sv=1&sig=§#top",
  "https://§@example.com/repo.git",
  `https://hooks.slack.com/${"services"}/§`,
  `https://discord.com/api/${"webhooks"}/§`,
]

test.each(KEY_PLACES)("a key goes from %j", (place) => {
  for (const secret of [body(24), hex(40), body(260)].slice(0, place.includes("§@") ? 2 : 3)) {
    expect(redact(place.replace("§", secret))).toBe(place.replace("§", "[redacted]"))
  }
})

test.each([
  ["-H 'Cookie: §' -v", "sid=abc; theme=dark"],
  ["Set-Cookie: §\nVary: *", "sid=abc; Path=/"],
  ['curl -b "§" example.com', "sid=abc; b=2"],
  ['password = "§" # old', 'two \\"quoted\\" words'],
  ["passphrase: §\nuser: ann", "correct horse battery staple"],
  ['"password": "§', "cut off her"],
  ["DB_PASSWORD=§", "a&b;c,d"],
  ["password: §", "123456"],
  ["password: §", "Summer.Rain"],
  ["the password is §, I think", "summer.rain"],
  ["pass: §", "x7"],
  ["password: §", "MySecretPass"],
  ["PASSWORD=§", "ab'cd9"],
  ["secret_key = b'§'", "abc123"],
  [`\${API_KEY:-§}`, "abc123def456"],
  ["AWS_SECRET_ACCESS_KEY=§", `/${body(12)}/${body(26)}`],
  ["PASSWORD=§", "pässwörd密"],
  ["curl -u 'ann:§' example.com", "two words"],
])("the whole value goes from %j", (place, secret) => {
  expect(redact(place.replace("§", secret))).toBe(place.replace("§", "[redacted]"))
})

test.each([
  `git show ${hex(40)}`,
  "session 3fa9c07b-e1d5-4286-a3fa-9c07be1d5428",
  `cacheKey: ${hex(40)}`,
  `token_id: ${hex(32)}`,
  "max_tokens: 100, input_tokens=123456789, maxToken: 4096",
  "password: string; token?: string; apiKey: Option<String>; secret: &str",
  "function login(password: string, token: AccessToken) {}",
  "const token = await getToken(user)",
  "const token = randomBytes(18); derive(secret: Uint8Array, password: HashedPassword)",
  "const password = req.body.password",
  'api_key = os.environ["API_KEY"]',
  "API_KEY = process.env.API_KEY",
  "connect(password=password, token=self.token)",
  "if (token === null || password == other.password) return",
  "tokens.map(token => token.text)",
  '{ token: "comma", key: "name", password: "" }',
  `DB_PASSWORD=$DB_PASSWORD TOKEN="$(cat f)" SECRET=\${SECRET:-} API_KEY=<your key>`,
  `token: \${{ secrets.GITHUB_TOKEN }}`,
  'curl -H "Authorization: Bearer $TOKEN" -u "$USER:$PASS" example.com',
  "postgres://ann:$PASSWORD@db/shop http://localhost:3000/@ann ssh://git@example.com:22/a",
  "PWD=/home/ann PASSWORD_FILE=/run/secrets/db private_key: ~/.ssh/id_ed25519",
  "docker login --password-stdin; tool --token --verbose; mysql -p shop; docker run -u 1000:1000 x",
  "--- PASS: TestLogin2FA (0.01s)",
  "src/auth/token.ts:12: see src/secret:14",
  "The password is required, and the token is refreshed. Authorization: only admins.",
  "task-management-dashboard-v2 sk-learn-compatible-estimators npm_config_registry",
  "密码是必填的，密钥：请联系管理员",
  "ann@example.com",
  "const pass = actual >= min; url.password = url.search",
  "pass: 12, fail: 0. First pass: rename. All tests pass: yes",
  "password:\n  type: string\nsecret:\n  - name\ntoken:\n\nThe next paragraph",
  "if not password:\n    return\nDB_PASSWORD=\nDB_PORT=5432",
])("%j stays", (text) => expect(redact(text)).toBe(text))

describe("private keys", () => {
  const lines = Array.from({ length: 12 }, (_, line) => Bun.SHA384.hash(String(line), "base64"))
  const armour = (kind) => `-----${kind} RSA ${"PRIVATE"} KEY-----`
  const pem = [armour("BEGIN"), ...lines, "Ab3x9Q==", armour("END")].join("\n")
  const encrypted = pem.replace("\n", `\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,${hex(32)}\n\n`)

  test.each([
    ["plain", pem],
    ["encrypted", encrypted],
    ["escaped", pem.replaceAll("\n", "\\n")],
    ["on one line", pem.replaceAll("\n", " ")],
    ["indented, with CRLF", pem.replaceAll("\n", "\r\n      ")],
    ["with line numbers", pem.replaceAll("\n", "\n    12→")],
  ])("%s", (_, key) => expect(redact(`Here: ${key}\nThanks a lot`)).toBe("Here: [redacted]\nThanks a lot"))

  test("cut off anywhere, at either end", () => {
    for (const key of [pem, pem.replaceAll("\n", "\\n")]) {
      for (let cut = 100; cut < key.length - 100; cut++) {
        expect(redact(`Here: ${key.slice(0, cut)}`)).toMatch(/^Here: \[redacted\](?:\n|\\n?)?$/)
        expect(redact(`${key.slice(cut)} Thanks`)).toBe("[redacted] Thanks")
      }
    }
  })

  test("a mention of the armour stays", () => {
    const text = `It must start with ${armour("BEGIN")} and nothing else.`
    expect(redact(text)).toBe(text)
  })
})

describe("options", () => {
  test("emails go on request, and remotes and versions stay", () => {
    const others = "git@example.com:a/b effect@4.2.3 logo@2x.png"
    const withEmails = makeRedactor({ ...DEFAULTS, redactEmails: true })
    expect(withEmails(`写给ann.lee+x@mail.example.org. ${others}`)).toBe(`写给[redacted]. ${others}`)
  })

  test("patterns work with secrets off, and leave markers and empty matches alone", () => {
    const own = makeRedactor({ ...DEFAULTS, redactSecrets: false, patterns: ["ACME-(\\d+)", "act", "z*"] })
    expect(own("ACME-12 password: hunter2 [redacted]")).toBe("[redacted] password: hunter2 [redacted]")
  })

  test("a bad pattern is named", () => {
    expect(() => makeRedactor({ ...DEFAULTS, patterns: ["(a"] })).toThrow('privacy.patterns: "(a"')
  })
})

const FRAGMENTS = [
  ...[
    "password",
    "token",
    "API_KEY",
    "Cookie",
    "Authorization",
    "Bearer ",
    "密码",
    "--",
    "curl ",
    "-u ",
    "://",
  ],
  ...[
    "=",
    ": ",
    " ",
    "\n",
    '"',
    "'",
    "\\",
    "@",
    "&",
    "$",
    ".",
    "-",
    "(",
    "a",
    "hunter2",
    "[redacted]",
    "eyJ",
    "sk-",
  ],
  ...[`BEGIN ${"PRIVATE"} KEY`, `END ${"PRIVATE"} KEY`, body(24)],
]

test("redacting twice changes nothing", () => {
  const texts = fc
    .array(fc.constantFrom(...FRAGMENTS), { maxLength: 30, size: "max" })
    .map((parts) => parts.join(""))
  const property = fc.property(texts, (text) => redact(redact(text)) === redact(text))
  fc.assert(property, { seed: 1, numRuns: 3000 })
})

// Quadratic work on any of these would take minutes.
test.each([
  "token=$",
  "eyJ-",
  "sk-",
  "://a:",
  "Cookie:a=$",
  'key="',
  "password",
  "curl ",
  "密码是",
  "密码“",
  "<token>",
  "a@",
  "://",
])("a secret is found after a flood of %j", (unit) => {
  const text = `${unit.repeat(200_000 / unit.length)}@a\n\nDB_PASSWORD=hunter2`
  expect(makeRedactor({ ...DEFAULTS, redactEmails: true })(text)).toEndWith("\nDB_PASSWORD=[redacted]")
})
