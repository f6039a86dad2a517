import { expect, test } from "bun:test"
import { sandbox } from "./support/sandbox.ts"
import { lacks } from "./support/system.ts"

/** What is typed before Tab, and the words that the line then holds. */
const CASES = {
  tic: "tick",
  "tick re": "tick|retry",
  "show od": "show|odd: $(id)",
  "merge retry ot": "merge|retry|other",
  "note retry ot": "note|retry|ot",
  "week desc": "week|describe",
  "week tick re": "week|tick|re",
  "week tick --des": "week|tick|--des",
  "week add --des": "week|add|--desc",
  "week add x --task re": "week|add|x|--task|retry",
  "week add x --task=re": "week|add|x|--task=retry",
  "add x --repo my": "add|x|--repo|my shop/",
  "add x --repo=my": "add|x|--repo=my shop/",
  "edit --title x re": "edit|--title|x|retry",
  "config set scan.maxD": "config|set|scan.maxDepth",
  "config set roots my": "config|set|roots|my shop/",
  "help week mo": "help|week|move",
}

const SHELLS = {
  bash: [["bash", "--norc"], 'eval "$(ledge completions bash)"'],
  zsh: [["zsh", "-f"], 'bindkey -e; autoload compinit; compinit -u; eval "$(ledge completions zsh)"'],
  fish: [["fish", "--no-config", "--features", "no-query-term"], "ledge completions fish | source"],
}

test.skipIf(lacks("shells")).each(Object.keys(SHELLS))("Tab completes in %s", async (shell) => {
  const [command, setUp] = SHELLS[shell]
  const box = sandbox()
  for (const program of [shell, "mv"]) box.provide(program)
  for (const id of ["retry", "other", "odd: $(id)"]) {
    box.write(`.ledge/tasks/${id.slice(0, 3)}.md`, `---\nid: "${id}"\n---\n`)
  }
  box.write("my shop/README.md", "")
  box.write("myfile", "")
  box.write("record", 'IFS="|"; shift; echo "$*" >> lines; echo "ran-$(grep -c "" lines)"')

  let screen = ""
  const child = Bun.spawn(command, {
    cwd: box.home,
    env: { ...box.env, TERM: "xterm" },
    terminal: { data: (_, bytes) => (screen += Buffer.from(bytes)) },
  })
  const type = async (keys: string, awaited: string) => {
    child.terminal.write(keys)
    while (!screen.includes(awaited) && child.exitCode === null) await Bun.sleep(10)
  }
  try {
    await type(`${setUp}; echo set""-up\r`, "set-up")
    // Ctrl-A puts a recorder in front of the completed line, so that it is not run.
    for (const [index, typed] of Object.keys(CASES).entries()) {
      await type(`ledge ${typed}\t\x01sh record \r`, `ran-${index + 1}`)
    }
  } finally {
    child.kill("SIGKILL")
    child.terminal.close()
  }
  // zsh takes a folder's slash away again when the cursor leaves it.
  const withoutSlash = (line: string) => line.replace(/\/$/, "")
  expect(box.read("lines").trimEnd().split("\n").map(withoutSlash)).toEqual(
    Object.values(CASES).map(withoutSlash),
  )
})
