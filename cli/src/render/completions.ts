import { shellQuote } from "@ledge/core/text.ts"
import { COMMON_FLAGS } from "../arguments.ts"
import type { Command } from "../command.ts"

interface Entry {
  readonly name: string
  readonly summary: string
  /** Its subcommands and flags. */
  readonly words: ReadonlyArray<string>
  readonly takesId: boolean
}

const entriesOf = (commands: ReadonlyArray<Command>): Array<Entry> =>
  commands
    .filter(({ name }) => !name.includes(" "))
    .map((command) => {
      const subcommands = commands.filter(({ name }) => name.startsWith(`${command.name} `))
      const flags = [command, ...subcommands].flatMap(({ flags }) =>
        Object.keys({ ...flags, ...COMMON_FLAGS }),
      )
      return {
        name: command.name,
        summary: command.summary,
        words: [
          ...subcommands.map(({ name }) => name.split(" ")[1] ?? ""),
          ...new Set(flags.map((flag) => `--${flag}`)),
        ],
        takesId: /^[<[]id/.test(command.args ?? ""),
      }
    })

const LIST_IDS = "ledge list --ids 2>/dev/null"

/** Ids are read line by line and never expanded, since a hand-typed one can hold anything. */
const bash = (entries: ReadonlyArray<Entry>): string => `_ledge() {
  local word=\${COMP_WORDS[COMP_CWORD]} words ids id
  case $COMP_CWORD:\${COMP_WORDS[1]} in
    1:*) words='${entries.map(({ name }) => name).join(" ")}' ;;
${entries.map(({ name, words, takesId }) => `    *:${name}) words='${words.join(" ")}'${takesId ? " ids=1" : ""} ;;`).join("\n")}
  esac
  COMPREPLY=()
  if [[ $ids && $word != -* ]]; then
    while IFS= read -r id; do
      [[ $id == "$word"* ]] && COMPREPLY+=("$(printf %q "$id")")
    done < <(${LIST_IDS})
  else
    COMPREPLY=($(compgen -W "$words" -- "$word"))
  fi
}
complete -o default -F _ledge ledge`

const zsh = (entries: ReadonlyArray<Entry>): string => `#compdef ledge
_ledge() {
  local -a commands=(${entries.map(({ name, summary }) => shellQuote(`${name}:${summary}`)).join(" ")})
  (( CURRENT == 2 )) && { _describe command commands; return }
  case $words[2] in
${entries.map(({ name, words, takesId }) => `    ${name}) compadd -- ${words.join(" ")}${takesId ? ` \${(f)"$(${LIST_IDS})"}` : ""} ;;`).join("\n")}
  esac
}
compdef _ledge ledge`

const fish = (entries: ReadonlyArray<Entry>): string =>
  entries
    .flatMap(({ name, summary, words, takesId }) => [
      `complete -c ledge -f -n __fish_use_subcommand -a ${name} -d ${shellQuote(summary)}`,
      `complete -c ledge -f -n '__fish_seen_subcommand_from ${name}' -a '${words.join(" ")}${takesId ? ` (${LIST_IDS})` : ""}'`,
    ])
    .join("\n")

const SCRIPTS: ReadonlyMap<string, (entries: ReadonlyArray<Entry>) => string> = new Map([
  ["bash", bash],
  ["zsh", zsh],
  ["fish", fish],
])

export const completionScript = (shell: string, commands: ReadonlyArray<Command>): string | undefined =>
  SCRIPTS.get(shell)?.(entriesOf(commands))
