import { appendFileSync, copyFileSync, mkdirSync, utimesSync } from "node:fs"
import { dirname, join } from "node:path"
import { seeded } from "../support/random.ts"
import { makeLanguage } from "./language.ts"

export interface CorpusOptions {
  megabytes: number
  seed: number
  /** By default, as many as a real history of this size holds. */
  sessions?: number
  /** Ends yesterday, in these folders, rather than on fixed days in folders that do not exist. */
  recentIn?: string[]
}

export interface Corpus {
  sessions: number
  tokens: { input: number; output: number; cacheRead: number; cacheWrite: number }
}

type Row = Record<string, unknown>

interface ToolUse {
  name: string
  input: Row
  content: string
  result: Row | string
}

const MEGABYTES_PER_SESSION = 336 / 273
const DAY = 86_400_000
const DAYS = 60
const FIRST_DAY = Date.UTC(2026, 0, 5)
const FLUSH_BYTES = 2 ** 21
const PROJECTS = ["shop", "shop", "shop", "api", "api", "site", "billing", "infra", "mobile app", "文档"]
const MODELS = ["claude-opus-4-6", "claude-opus-4-5-20251101", "claude-sonnet-4-5-20250929"]

const makeWorld = (seed: number) => {
  const random = seeded(seed)
  const language = makeLanguage(seed + 1)
  let ids = 0
  const hex = (length: number) => Bun.SHA256.hash(`${seed} ${ids++}`, "hex").slice(0, length)
  const uuid = () => hex(30).replace(/(.{8})(.{4})(.{3})(.{3})/, "$1-$2-4$3-a$4-")
  /** Log-uniform: mostly near `least`, now and then near `most`. */
  const size = (least: number, most: number) => Math.round(least * (most / least) ** language.fraction())
  const tokens: Corpus["tokens"] = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
  return { ...random, ...language, hex, uuid, size, tokens }
}

type World = ReturnType<typeof makeWorld>

const bash = ({ below, chance, pick, hex, size, ...say }: World, branch: string): ToolUse => {
  const ran = (command: string, stdout: string, isFailed = false): ToolUse => ({
    name: "Bash",
    input: { command, description: `${say.word()} ${say.word()} ${say.word()}` },
    content: isFailed ? `Exit code 1\n${stdout}` : stdout,
    result: isFailed
      ? `Error: Exit code 1\n${stdout}`
      : { stdout, stderr: "", interrupted: false, isImage: false },
  })
  if (chance(0.06)) {
    const subject = `Fix ${say.identifier()} in ${say.word()}`
    return ran(
      `git add -A && git commit -m "${subject}"`,
      `[${branch} ${hex(7)}] ${subject}\n 2 files changed, ${2 + below(90)} insertions(+)`,
    )
  }
  if (chance(0.005)) {
    const secret = pick([`GITHUB_TOKEN=${"ghp"}_${hex(36)}`, `DB_PASSWORD=${hex(14)}`])
    return ran(`${secret} ./deploy.sh`, say.output(200))
  }
  const program = pick(["bun test", "git diff --", "go vet", "wc -l", `rg -n "${say.identifier()}"`])
  return ran(
    `${program} ${say.path()} 2>&1 | tail -${10 + below(90)}`,
    say.output(size(40, 8000)),
    chance(0.1),
  )
}

const read = ({ code, size }: World, filePath: string): ToolUse => {
  const content = code(size(600, 26_000))
  const lines = content.split("\n")
  return {
    name: "Read",
    input: { file_path: filePath },
    content: lines.map((line, index) => `${String(index + 1).padStart(6)}→${line}`).join("\n"),
    result: {
      type: "text",
      file: { filePath, content, numLines: lines.length, startLine: 1, totalLines: lines.length },
    },
  }
}

const edit = ({ code, size }: World, filePath: string): ToolUse => {
  const [oldString, newString] = [code(size(60, 900)), code(size(60, 1500))]
  const removed = oldString.split("\n").map((line) => `-${line}`)
  const added = newString.split("\n").map((line) => `+${line}`)
  return {
    name: "Edit",
    input: { replace_all: false, file_path: filePath, old_string: oldString, new_string: newString },
    content: `The file ${filePath} has been updated successfully.`,
    result: {
      filePath,
      oldString,
      newString,
      originalFile: code(size(2000, 42_000)),
      structuredPatch: [
        {
          oldStart: 1,
          oldLines: removed.length,
          newStart: 1,
          newLines: added.length,
          lines: [...removed, ...added],
        },
      ],
      userModified: false,
      replaceAll: false,
    },
  }
}

const write = ({ code, size }: World, filePath: string): ToolUse => {
  const content = code(size(500, 12_000))
  return {
    name: "Write",
    input: { file_path: filePath, content },
    content: `File created successfully at: ${filePath}`,
    result: { type: "create", filePath, content, structuredPatch: [], originalFile: null },
  }
}

const grep = ({ output, identifier, size }: World, path: string): ToolUse => {
  const content = output(size(80, 10_000))
  return {
    name: "Grep",
    input: { pattern: identifier(), path, output_mode: "content" },
    content,
    result: { mode: "content", numFiles: 0, filenames: [], content, numLines: content.split("\n").length },
  }
}

const toolResult = (id: string, { name, content, result }: ToolUse): Row => ({
  role: "user",
  content: [
    {
      tool_use_id: id,
      type: "tool_result",
      content,
      is_error: name === "Bash" ? typeof result === "string" : undefined,
    },
  ],
})

/** The rows of one model reply, a row a block. Only the last has the whole output count. */
const replyRows = (world: World, model: string, blocks: Row[]): Row[] => {
  const { size, hex, tokens } = world
  const [input, output, cacheRead, cacheWrite] = [
    size(1, 400),
    size(20, 2000),
    size(15_000, 160_000),
    size(100, 9000),
  ]
  tokens.input += input
  tokens.output += output
  tokens.cacheRead += cacheRead
  tokens.cacheWrite += cacheWrite
  const [id, requestId] = [`msg_01${hex(22)}`, `req_011${hex(21)}`]
  const startsPartial = world.chance(0.2)
  return blocks.map((block, index) => ({
    message: {
      model,
      id,
      type: "message",
      role: "assistant",
      content: [block],
      stop_reason: null,
      stop_sequence: null,
      usage: {
        input_tokens: input,
        cache_creation_input_tokens: cacheWrite,
        cache_read_input_tokens: cacheRead,
        cache_creation: { ephemeral_5m_input_tokens: cacheWrite, ephemeral_1h_input_tokens: 0 },
        output_tokens: startsPartial && index < blocks.length - 1 ? 1 : output,
        service_tier: "standard",
      },
    },
    requestId,
    type: "assistant",
  }))
}

interface Session {
  id: string
  cwd: string
  branch: string
  model: string
  now: number
  bytes: number
}

/** One file of a session: its own, or a sub-agent's. */
class Transcript {
  private pending: string[] = []
  private flushedAt = 0
  private parentUuid: string | null = null

  constructor(
    private readonly world: World,
    private readonly session: Session,
    readonly file: string,
    private readonly agentId?: string,
  ) {
    mkdirSync(dirname(file), { recursive: true })
  }

  flush() {
    appendFileSync(this.file, this.pending.join(""))
    utimesSync(this.file, new Date(this.session.now), new Date(this.session.now))
    this.pending = []
    this.flushedAt = this.session.bytes
  }

  bookkeep(row: Row) {
    const line = `${JSON.stringify(row)}\n`
    this.pending.push(line)
    this.session.bytes += Buffer.byteLength(line)
    if (this.session.bytes - this.flushedAt > FLUSH_BYTES) this.flush()
  }

  private stamp() {
    this.session.now += this.world.size(20, 15_000)
    return { uuid: this.world.uuid(), timestamp: new Date(this.session.now).toISOString() }
  }

  private row(body: Row, tail?: Row) {
    const stamp = this.stamp()
    this.bookkeep({
      parentUuid: this.parentUuid,
      isSidechain: this.agentId !== undefined,
      userType: "external",
      cwd: this.session.cwd,
      sessionId: this.session.id,
      version: "2.1.42",
      gitBranch: this.session.branch,
      agentId: this.agentId,
      slug: "quiet-folding-lantern",
      ...body,
      ...stamp,
      ...tail,
    })
    this.parentUuid = stamp.uuid
  }

  private progress(parentToolUseID: string, data: Row) {
    this.row({ type: "progress", data, toolUseID: this.world.uuid(), parentToolUseID })
  }

  private reply(blocks: Row[]) {
    for (const row of replyRows(this.world, this.session.model, blocks)) this.row(row)
  }

  prompt() {
    const { uuid, prose, size, chance } = this.world
    const messageId = uuid()
    const snapshot = { messageId, trackedFileBackups: {}, timestamp: this.stamp().timestamp }
    if (!this.agentId)
      this.bookkeep({ type: "file-history-snapshot", messageId, snapshot, isSnapshotUpdate: false })
    const content =
      prose(size(10, 2500)) + (chance(0.01) ? ` Use ${"sk-ant"}-api03-${this.world.hex(64)}` : "")
    this.row({ type: "user", message: { role: "user", content } }, { todos: [], permissionMode: "default" })
  }

  answer() {
    const { prose, size, chance, identifier } = this.world
    this.reply([{ type: "text", text: prose(size(200, 3200)) }])
    this.row({ type: "system", subtype: "turn_duration", durationMs: size(3000, 400_000) }, { isMeta: false })
    this.session.now += size(5000, chance(0.05) ? DAY / 4 : 300_000)
    if (chance(0.05)) this.session.branch = `feature/${identifier()}`
  }

  private chooseTool() {
    const { world, session } = this
    const roll = world.below(100)
    if (roll < 36) return bash(world, session.branch)
    const tool = roll < 62 ? read : roll < 84 ? edit : roll < 97 ? grep : write
    return tool(world, `${session.cwd}/${world.path()}`)
  }

  /** One reply that calls tools, with their progress and results. */
  work() {
    const { chance, size, hex, prose, below } = this.world
    const calls = Array.from({ length: chance(0.15) ? 2 : 1 }, () => ({
      id: `toolu_01${hex(22)}`,
      ...this.chooseTool(),
    }))
    const thinking = () => ({
      type: "thinking",
      thinking: prose(size(40, 1500)),
      signature: hex(64).repeat(size(4, 30)),
    })
    this.reply([
      ...(chance(0.7) ? [thinking()] : []),
      ...(chance(0.5) ? [{ type: "text", text: prose(size(30, 400)) }] : []),
      ...calls.map(({ id, name, input }) => ({ type: "tool_use", id, name, input })),
    ])
    for (const call of calls) {
      const ticks = call.name === "Bash" && chance(0.27) ? size(2, 25) : 0
      for (let tick = 1; tick <= ticks; tick++) {
        const fullOutput = call.content.slice(0, (call.content.length * tick) / ticks)
        const output = fullOutput.slice(-300)
        this.progress(call.id, {
          type: "bash_progress",
          output,
          fullOutput,
          elapsedTimeSeconds: tick,
          totalLines: below(200),
        })
      }
      if (chance(0.5)) {
        const hookName = `PostToolUse:${call.name}`
        this.progress(call.id, {
          type: "hook_progress",
          hookEvent: "PostToolUse",
          hookName,
          command: "./hooks/after-tool.sh",
        })
      }
      this.result(call.id, call)
    }
  }

  private result(id: string, use: ToolUse) {
    this.row(
      { type: "user", message: toolResult(id, use) },
      { toolUseResult: use.result, sourceToolAssistantUUID: this.parentUuid },
    )
  }

  /** A sub-agent's work shows either in a file of its own or nested in the parent's progress rows. */
  delegate() {
    const { hex, prose, size, chance, word } = this.world
    const [id, agentId, prompt, content] = [`toolu_01${hex(22)}`, hex(7), prose(500), prose(900)]
    const input = { description: `Explore ${word()}`, prompt, subagent_type: "Explore" }
    this.reply([{ type: "tool_use", id, name: "Task", input }])
    const steps = size(3, 24)
    if (chance(0.25)) this.writeSubAgent(agentId, steps)
    else this.nestSubAgent(id, { prompt, agentId }, steps)
    const result = { status: "completed", prompt, agentId, content: [{ type: "text", text: content }] }
    this.result(id, { name: "Task", input, content, result })
  }

  private writeSubAgent(agentId: string, steps: number) {
    const file = join(dirname(this.file), this.session.id, "subagents", `agent-${agentId}.jsonl`)
    const child = new Transcript(this.world, this.session, file, agentId)
    child.prompt()
    for (let step = 0; step < steps; step++) child.work()
    child.flush()
  }

  private nestSubAgent(parentId: string, agent: Row, steps: number) {
    const history: Row[] = []
    const keepsHistory = this.world.chance(0.3)
    const report = (row: Row) => {
      const { uuid, timestamp } = this.stamp()
      const message = { type: row.type, timestamp, ...row, uuid }
      if (keepsHistory) history.push(message)
      this.progress(parentId, { message, normalizedMessages: history, type: "agent_progress", ...agent })
    }
    for (let step = 0; step < steps; step++) {
      const [id, use] = [`toolu_01${this.world.hex(22)}`, this.chooseTool()]
      const block = { type: "tool_use", id, name: use.name, input: use.input }
      replyRows(this.world, "claude-haiku-4-5-20251001", [block]).forEach(report)
      report({ type: "user", message: toolResult(id, use) })
    }
  }
}

const converse = (world: World, session: Session, transcript: Transcript, bytes: number) => {
  do {
    transcript.prompt()
    for (let steps = world.size(1, 30); steps > 0 && session.bytes < bytes; steps--) {
      if (world.chance(0.025)) transcript.delegate()
      else transcript.work()
    }
    transcript.answer()
  } while (session.bytes < bytes)
  if (world.chance(0.5))
    transcript.bookkeep({ type: "summary", summary: world.prose(20), leafUuid: world.uuid() })
  transcript.flush()
}

/** Writes Claude Code transcripts in the shape and mix of real ones, and returns their true totals. */
export const writeTranscripts = (claudeHome: string, options: CorpusOptions): Corpus => {
  const { megabytes, seed, recentIn, sessions = Math.ceil(megabytes / MEGABYTES_PER_SESSION) } = options
  const world = makeWorld(seed)
  const firstDay = recentIn ? (Math.floor(Date.now() / DAY) - DAYS) * DAY : FIRST_DAY
  const weights = Array.from({ length: sessions }, () => world.size(10, 300) * world.size(10, 300))
  let weightLeft = weights.reduce((sum, weight) => sum + weight, 0)
  let bytesLeft = megabytes * 1e6
  let previous: { session: Session; file: string } | undefined

  for (const [index, weight] of weights.entries()) {
    const bytes = (bytesLeft * weight) / weightLeft
    const origin = previous && previous.session.bytes < bytes && world.chance(0.08) ? previous : undefined
    const session: Session = {
      cwd: recentIn ? world.pick(recentIn) : `/home/dev/code/${world.pick(PROJECTS)}`,
      branch: world.chance(0.4) ? "main" : `feature/${world.word()}`,
      model: world.pick(MODELS),
      now: firstDay + Math.floor((index * DAYS) / sessions) * DAY + DAY / 3 + world.below(DAY / 2),
      bytes: 0,
      ...origin?.session,
      id: world.uuid(),
    }
    const file = join(
      claudeHome,
      "projects",
      session.cwd.replace(/[^A-Za-z0-9]/g, "-"),
      `${session.id}.jsonl`,
    )
    const transcript = new Transcript(world, session, file)
    // A fork opens with a copy of its origin's rows, whose tokens count only once.
    if (origin) copyFileSync(origin.file, file)
    converse(world, session, transcript, bytes)
    previous = { session, file }
    bytesLeft -= session.bytes
    weightLeft -= weight
  }
  return { sessions, tokens: world.tokens }
}
