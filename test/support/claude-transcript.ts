import { appendFileSync } from "node:fs"
import type { Sandbox } from "./sandbox.ts"

/** Writes a Claude Code transcript row by row, ten seconds apart unless told to wait. */
export class ClaudeTranscript {
  readonly id = crypto.randomUUID()
  readonly path: string
  private at: number

  constructor(
    box: Sandbox,
    readonly cwd = box.path("code/shop"),
    start = "2026-03-02T09:00:00Z",
  ) {
    this.path = box.write(`.claude/projects/${cwd.replace(/[^a-z\d]/gi, "-")}/${this.id}.jsonl`, "")
    this.at = Date.parse(start) - 10_000
  }

  row(type: string, fields: object) {
    this.at += 10_000
    const head = {
      isSidechain: false,
      cwd: this.cwd,
      sessionId: this.id,
      version: "2.1.42",
      gitBranch: "main",
    }
    const tail = { uuid: crypto.randomUUID(), timestamp: new Date(this.at).toISOString() }
    appendFileSync(this.path, `${JSON.stringify({ ...head, type, ...fields, ...tail })}\n`)
    return this
  }

  wait(minutes: number) {
    this.at += minutes * 60_000 - 10_000
    return this
  }

  prompt(content: string, more = {}) {
    return this.row("user", { message: { role: "user", content }, ...more })
  }

  private respond(block: object) {
    const usage = {
      input_tokens: 10,
      output_tokens: 5,
      cache_read_input_tokens: 100,
      cache_creation_input_tokens: 1,
    }
    const message = {
      id: `msg_${crypto.randomUUID()}`,
      role: "assistant",
      model: "claude-opus-5",
      content: [block],
      usage,
    }
    return this.row("assistant", { message })
  }

  reply(text: string) {
    return this.respond({ type: "text", text })
  }

  call(name: string, input: object) {
    const id = `toolu_${crypto.randomUUID()}`
    this.respond({ type: "tool_use", id, name, input })
    return (content: string, isError = false) => {
      const result = { tool_use_id: id, type: "tool_result", content, is_error: isError }
      return this.row("user", { message: { role: "user", content: [result] } })
    }
  }

  run(command: string, output = "", exitCode = 0) {
    return this.call("Bash", { command })(
      exitCode ? `Exit code ${exitCode}\n${output}` : output,
      exitCode !== 0,
    )
  }

  edit(file: string) {
    return this.call("Edit", { file_path: `${this.cwd}/${file}`, old_string: "a", new_string: "b" })(
      "Updated.",
    )
  }
}
