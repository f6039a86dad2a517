import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"

export const ROOT = join(import.meta.dir, "..", "..")

const scratchRoot = realpathSync(mkdtempSync(join(tmpdir(), "ledge-test-")))

export const removeScratch = () => rmSync(scratchRoot, { recursive: true, force: true })

export const scratch = () => {
  // It is removed after each test file, and a process may run several.
  mkdirSync(scratchRoot, { recursive: true, mode: 0o700 })
  return mkdtempSync(join(scratchRoot, "t"))
}

export interface RunOptions {
  cwd?: string
  stdin?: string
  env?: Record<string, string>
}

const resultOf = (code: number | null, stdout: string, stderr: string) => ({ code, stdout, stderr })

/** The only programs on a sandbox's PATH, so that an agent on this machine can never be reached. */
const SYSTEM_PROGRAMS =
  "git sh bash env cat sed tr sleep mkdir rm touch uname basename dirname grep ls".split(" ")

/** An empty home folder, and an environment that holds nothing from this machine. */
export class Sandbox {
  readonly home = scratch()
  readonly bin = scratch()
  readonly store = join(this.home, ".ledge")
  readonly env: Record<string, string> = {
    HOME: this.home,
    PATH: this.bin,
    TMPDIR: scratch(),
    TZ: "UTC",
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
  }

  constructor({ withLedge = true } = {}) {
    for (const name of SYSTEM_PROGRAMS) this.provide(name)
    this.provide("bun", process.execPath)
    this.write(
      ".gitconfig",
      "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n",
    )
    if (withLedge) this.provide("ledge", join(ROOT, "cli/bin/ledge.js"))
  }

  /** Puts a program on the PATH. */
  provide(name: string, program = Bun.which(name)) {
    if (program === null) throw new Error(`${name} is not installed`)
    rmSync(join(this.bin, name), { force: true })
    symlinkSync(program, join(this.bin, name))
  }

  path(...parts: string[]) {
    return parts[0]?.startsWith("/") ? join(...parts) : join(this.home, ...parts)
  }

  write(file: string, content: string | Uint8Array) {
    mkdirSync(dirname(this.path(file)), { recursive: true })
    writeFileSync(this.path(file), content)
    return this.path(file)
  }

  read(file: string) {
    return readFileSync(this.path(file), "utf8")
  }

  private spawnOptions({ cwd = ".", stdin, env }: RunOptions) {
    return {
      cwd: this.path(cwd),
      env: { ...this.env, ...env },
      stdin: stdin === undefined ? ("ignore" as const) : Buffer.from(stdin),
      stderr: "pipe" as const,
    }
  }

  run(command: string[], options: RunOptions = {}) {
    const { exitCode, stdout, stderr } = Bun.spawnSync(command, this.spawnOptions(options))
    return resultOf(exitCode, stdout.toString(), stderr.toString())
  }

  spawn(command: string[], options: RunOptions = {}) {
    return Bun.spawn(command, this.spawnOptions(options))
  }

  async runAsync(command: string[], options: RunOptions = {}) {
    const child = this.spawn(command, options)
    return resultOf(...(await Promise.all([child.exited, child.stdout.text(), child.stderr.text()])))
  }

  /** Runs a command that must succeed, and returns its output. */
  must(command: string[], options: RunOptions = {}) {
    const { code, stdout, stderr } = this.run(command, options)
    if (code !== 0) throw new Error(`${command.join(" ")} exited ${code}: ${stderr}${stdout}`)
    return stdout
  }

  ledge(...args: string[]) {
    return this.run(["ledge", ...args])
  }

  json(...args: string[]) {
    return JSON.parse(this.must(["ledge", ...args, "--json"]))
  }

  hook(event: string, session: string, cwd: string, more = {}) {
    const payload = { hook_event_name: event, session_id: session, cwd: this.path(cwd), ...more }
    return this.run(["ledge", "hook"], { stdin: JSON.stringify(payload) })
  }

  /** A hook, and then the capture that it starts. */
  hookAndCapture(event: string, session: string, cwd: string, more = {}) {
    const result = this.hook(event, session, cwd, more)
    this.awaitCaptures(cwd)
    return result
  }

  /** Waits until no detached capture of a session in this folder is running. */
  awaitCaptures(cwd: string) {
    const processes = () => this.must([Bun.which("ps") ?? "ps", "-A", "-ww", "-o", "args"])
    while (processes().includes(`--cwd=${this.path(cwd)}`)) Bun.sleepSync(20)
  }

  git(cwd: string, ...args: string[]) {
    return this.must(["git", ...args], { cwd }).trim()
  }

  commit(repo: string, files: Record<string, string>, message = `Change ${Object.keys(files)}`) {
    for (const [name, content] of Object.entries(files)) this.write(join(repo, name), content)
    this.git(repo, "add", "--", ...Object.keys(files))
    this.git(repo, "commit", "-qm", message)
  }

  /** A repository with one commit, pushed to a bare remote of its own. */
  repo(path: string, ...initFlags: string[]) {
    const remote = scratch()
    this.git(".", "init", "-q", "--bare", ...initFlags, remote)
    this.git(".", "init", "-q", ...initFlags, path)
    this.commit(path, { "README.md": "Hello\n" }, "Start")
    this.git(path, "remote", "add", "origin", remote)
    this.git(path, "push", "-qu", "origin", "HEAD")
    return this.path(path)
  }

  /** Every file under a folder with its content, to prove that nothing changed. */
  snapshot(folder: string) {
    const entries = readdirSync(this.path(folder), { recursive: true, withFileTypes: true })
    const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name))
    return Object.fromEntries(files.map((file) => [file, readFileSync(file, "latin1")]))
  }
}

/** What is slow to fetch or build, kept between runs and shared by the test processes. */
export const KEPT = join(ROOT, "node_modules", ".cache", "ledge")

/** A sandbox that borrows the bundles that others built, which saves each test a second. */
export const sandbox = () => {
  const bundles = join(KEPT, "bundles")
  mkdirSync(bundles, { recursive: true })
  const box = new Sandbox()
  mkdirSync(join(box.store, "cache"), { recursive: true, mode: 0o700 })
  symlinkSync(bundles, join(box.store, "cache", "bundles"))
  return box
}
