# shellcheck shell=bash
# Bash completion for warplight. Commands, options and their choices are read from its own help.

_warplight() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local commands command=() help words=
  commands=$("${COMP_WORDS[0]}" --help 2>/dev/null | sed -n '/^subcommands:/I,$ s/^  \([a-z]\+\) .*/\1/p' | xargs)
  [[ " $commands " == *" ${COMP_WORDS[1]} "* ]] && command=("${COMP_WORDS[1]}")
  help=$("${COMP_WORDS[0]}" "${command[@]}" --help 2>/dev/null)
  if [[ $word == -* ]]; then
    words=$(grep -o -e '--[a-z-]*' <<<"$help" | sort -u)
  elif [[ $previous =~ ^--[a-z-]+$ ]]; then
    words=$(sed -n "s/^ *$previous [^{]*{\(.*\)}.*/\1/p" <<<"$help" | tr , ' ')
  elif ((COMP_CWORD == 1)); then
    words=$commands
  fi
  mapfile -t COMPREPLY < <(
    compgen -W "$words" -- "$word"
    [[ -z $words || $words == "$commands" ]] && compgen -f -- "$word"
  )
}

complete -o filenames -F _warplight warplight
