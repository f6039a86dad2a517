import { seeded } from "../support/random.ts"

/** What the benchmark searches for. Every corpus of some size holds each of them. */
export const QUERIES = { rare: "zeppelin", common: "error", pair: "retry webhook", chinese: "缓存" }

const COMMON = `the to and a is in of for that it this with not now file test error on be when should we from
  let me check run fix add update function change branch commit build config session cache retry webhook queue
  index login token refresh migrate schema invoice export billing search timeout deploy worker parser`.split(
  /\s+/,
)
const SYLLABLES =
  "ba con de el fi gra hu in jo ker li men no or pre qui ra sta ter un vi wor xe ing tion al".split(" ")
const CHINESE =
  "缓存 修复 测试 登录 数据 接口 错误 配置 部署 提交 分支 需要 检查 这个 问题 为什么 请 的 了 超时".split(" ")
const VOCABULARY_SIZE = 60_000
const POOL_LINES = 30_000

/** Made-up prose, code and command output. Word frequencies follow Zipf's law. */
export const makeLanguage = (seed: number) => {
  const { below, chance, pick } = seeded(seed)
  const repeat = (count: number, make: () => string) => Array.from({ length: count }, make)
  const fraction = () => below(2 ** 30) / 2 ** 30
  const vocabulary = [
    ...COMMON,
    ...repeat(VOCABULARY_SIZE, () => repeat(2 + below(3), () => pick(SYLLABLES)).join("")),
  ]
  const word = () => vocabulary[Math.floor(vocabulary.length ** fraction()) - 1] as string
  const identifier = () =>
    chance(0.3) ? `${word()}_${word()}` : word() + word().replace(/^./, (letter) => letter.toUpperCase())
  const paths = repeat(
    3000,
    () =>
      `${pick(["src", "lib", "test", "docs"])}/${word()}/${identifier()}.${pick(["ts", "ts", "tsx", "go", "py", "md", "sql"])}`,
  )
  const path = () => paths[Math.floor(paths.length ** fraction()) - 1] as string
  const term = () => {
    const roll = below(1000)
    if (roll < 40) return `\`${identifier()}\``
    if (roll < 55) return path()
    return roll < 58 ? pick(["—", "→", "✓", "café"]) : word()
  }
  const sentence = () => `${repeat(5 + below(14), term).join(" ")}.`
  const chineseSentence = () => `${repeat(5 + below(10), () => pick(CHINESE)).join("")} ${identifier()}。`

  const prose = (length: number) => {
    const next = chance(0.03) ? chineseSentence : sentence
    let text = next()
    while (text.length < length) text += (chance(0.2) ? "\n\n" : " ") + next()
    return chance(0.002) ? `${text} ${QUERIES.rare}` : text
  }

  /** Bulk text is cut from a pool, since making gigabytes word by word would take minutes. */
  const pooled = (line: () => string) => {
    const pool = repeat(POOL_LINES, line).join("\n")
    return (length: number) => {
      const start = pool.indexOf("\n", below(pool.length - length - 200)) + 1
      return pool.slice(start, start + length)
    }
  }
  const code = pooled(() => {
    const forms = [
      () => `const ${identifier()} = await ${identifier()}(${word()}, "${word()}")`,
      () => `if (${identifier()} === null) return ${word()}`,
      () => `// ${repeat(7, word).join(" ")}${chance(0.02) ? " — é" : ""}`,
      () => `${identifier()}: ${below(500)},`,
      () => "}",
    ]
    return "\t".repeat(below(4)) + pick(forms)()
  })
  const output = pooled(
    () => `${chance(0.01) ? "✓" : pick(["ok", "PASS", "warn"])} ${path()}:${below(900)} ${word()} ${word()}`,
  )

  return { word, identifier, path, prose, code, output, fraction }
}
