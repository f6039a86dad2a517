/** Each script hands over the words up to the cursor, and gets a kind and then one choice a line. */
const ASK = "ledge completions for --"

/** Choices are read line by line and never expanded, since a hand-typed id can hold anything. */
const bash = `_ledge() {
  local word=\${COMP_WORDS[COMP_CWORD]} kind choice
  [[ $word == = ]] && word=
  COMPREPLY=()
  {
    read -r kind
    [[ $kind == folders ]] && compopt -o dirnames
    while IFS=$'\\t' read -r choice _; do
      [[ $choice == "$word"* ]] && COMPREPLY+=("$(printf %q "$choice")")
    done
  } < <(${ASK} "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -F _ledge ledge`

const zsh = `#compdef ledge
_ledge() {
  local -a lines=(\${(f)"$(${ASK} "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  compset -P 1 '--*='
  [[ $lines[1] == folders ]] && { _files -/; return }
  lines=(\${\${\${lines[2,-1]//\\\\/\\\\\\\\}//:/\\\\:}/$'\\t'/:})
  _describe ledge lines
}
compdef _ledge ledge`

const fish = `function __ledge
  set -l word (commandline -ct)
  set -l lines (${ASK} (commandline -opc)[2..] "$word" 2>/dev/null)
  set -l flag (string match -r -- '^--[^=]*=' "$word")
  if test "$lines[1]" = folders
    __fish_complete_directories "$word"
  else
    string join -- \\n "$flag"$lines[2..]
  end
end
complete -c ledge -f -a '(__ledge)'`

export const COMPLETION_SCRIPTS: ReadonlyMap<string, string> = new Map([
  ["bash", bash],
  ["zsh", zsh],
  ["fish", fish],
])
