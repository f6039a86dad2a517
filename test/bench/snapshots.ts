import type { Sandbox } from "../support/sandbox.ts"
import { measure, printHeader, reportAlone, reportWithin } from "./measure.ts"

const FILES_A_FOLDER = 30

const benchTree = async (box: Sandbox, files: number, runs: number, limit?: number) => {
  const cwd = box.repo("code/shop")
  for (let n = 0; n < files; n++) {
    const folder = Math.floor(n / FILES_A_FOLDER)
    box.write(`${cwd}/p${folder % 10}/d${folder}/f${n}.ts`, `export const value = ${n}\n`.repeat(40))
  }
  // Git reads a file again for as long as it is no older than the index.
  await Bun.sleep(1100)
  box.git(cwd, "add", "-A")
  box.git(cwd, "commit", "-qm", "Add the files")

  let edits = 0
  const edit = () => void box.write(`${cwd}/p0/d0/f0.ts`, `export const edits = ${++edits}\n`)
  const hook = (event: string, session: string) => ({
    command: ["ledge", "hook"],
    stdin: JSON.stringify({ hook_event_name: event, session_id: session, cwd }),
    prepare: edit,
    runs,
  })
  const { off } = measure(box, { off: hook("UserPromptSubmit", "off") })
  const started = performance.now()
  box.must(["ledge", "snapshots", "on", "--repo", cwd])
  const first = performance.now() - started
  const bare = { command: ["sh", "-c", "git add -A && git write-tree"], cwd, prepare: edit, runs }
  const { prompt, git } = measure(box, { prompt: hook("UserPromptSubmit", "prompts"), git: bare })
  const add = () => void box.write(`${cwd}/p0/d0/new${++edits}.ts`, `export const edits = ${edits}\n`)
  const adding = measure(box, {
    prompt: { ...hook("UserPromptSubmit", "prompts"), prepare: add },
    git: { ...bare, prepare: add },
  })
  // A turn's end leaves a capture running, which would slow whatever is timed next.
  const settle = () => {
    Bun.sleepSync(400)
    edit()
  }
  const ending = measure(box, {
    stop: { ...hook("Stop", "stops"), prepare: settle },
    git: { ...bare, prepare: settle },
  })

  const missing = box.json("snapshots", "list").lines.filter((line) => line.missing > 0)
  if (missing.length > 0) throw new Error(`Snapshots were missed: ${JSON.stringify(missing)}`)
  const size = `${files.toLocaleString("en")} files`
  const floor = "`git add -A && git write-tree`"
  reportAlone(`Prompt hook with snapshots off, ${size}`, off)
  reportWithin(`Prompt hook with a snapshot, ${size}, one changed`, prompt, floor, git, limit)
  reportWithin(`Prompt hook with a snapshot, ${size}, one added`, adding.prompt, floor, adding.git)
  reportWithin(`Stop hook with a snapshot, ${size}, one changed`, ending.stop, floor, ending.git, limit)
  console.log(`| The first snapshot, ${size}, once | ${first.toFixed(0)} ms | | | | |`)
}

export const benchSnapshots = async (installed: () => Sandbox) => {
  printHeader("Snapshots")
  await benchTree(installed(), 3000, 31, 3)
  await benchTree(installed(), 100_000, 7)
}
