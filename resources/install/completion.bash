# shellcheck shell=bash
# Bash completion for warplight. Options and their choices are read from its own help.

_warplight() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local commands="apply batch check compare profile ops doctor" command=() help words=
  [[ " $commands " == *" ${COMP_WORDS[1]} "* ]] && command=("${COMP_WORDS[1]}")
  help=$("${COMP_WORDS[0]}" "${command[@]}" --help 2>/dev/null)
  if [[ $word == -* ]]; then
    words=$(grep -o -e '--[a-z-]*' <<<"$help" | sort -u)
  elif [[ $previous == --preset ]]; then
    words="@presets@"
  elif [[ $previous == --sweep ]]; then
    words="size strips images"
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
