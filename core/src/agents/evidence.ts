import { posix, win32 } from "node:path"
import type { EventOf, SessionEvent } from "./events.ts"
import { type Fields, stringOf } from "./loose.ts"

const MAKES_COMMIT = /\bgit\b[^\n;&|]{0,1000}?\s(?:commit|cherry-pick|revert)\b/
/** What git prints for a new commit: `[main 1a2b3c4] Subject`. */
const COMMIT_LINE = /^\[(detached HEAD|[^\s\]]+)(?: \([^)\n]*\))? ([0-9a-f]{7,64})\] (.*)$/gm
const MAKES_PULL = /\b(?:gh pr|glab mr) create\b/
const PULL_URL = /https?:\/\/[^\s"'<>]{1,300}\/(?:pull|merge_requests)\/\d+/g

/** Emits a command, and after it the commits and pull requests that its output proves. */
export const emitCommand = (emit: (event: SessionEvent) => void, command: EventOf<"command">): void => {
  emit(command)
  const { key, at, subagent, text, output } = command
  if (MAKES_COMMIT.test(text)) {
    for (const [, ref, sha = "", subject = ""] of output.matchAll(COMMIT_LINE)) {
      const branch = ref === "detached HEAD" ? undefined : ref
      emit({ kind: "commit", key: `${key} ${sha}`, at, subagent, sha, branch, text: subject.trim() })
    }
  }
  if (MAKES_PULL.test(text)) {
    for (const [url] of output.matchAll(PULL_URL))
      emit({ kind: "pull", key: `${key} ${url}`, at, subagent, text: url })
  }
}

const TARGET_NAMES = ["command", "cmd", "file_path", "path", "pattern", "query", "url", "description"]

/** The argument that best says what a tool was called for. */
export const targetOf = (input: Fields): string => {
  for (const name of TARGET_NAMES) {
    const value = stringOf(input[name])
    if (value) return value
  }
  return ""
}

/** A file's path from a folder, by the rules of the system that wrote the transcript. */
export const pathFrom = (folder: string | undefined, file: string): string => {
  if (folder === undefined || win32.isAbsolute(file)) return file
  return (/^[a-z]:|^\\/i.test(folder) ? win32 : posix).join(folder, file)
}
