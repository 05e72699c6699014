# Completes commands and options from the program's own help, and anything else as a file.
_retrace() {
    local word=${COMP_WORDS[COMP_CWORD]} choices=
    if [ "$COMP_CWORD" -eq 1 ]; then
        choices=$("$1" --help | awk '/^  [a-z]/ { print $1 }')
    elif [ "${COMP_WORDS[COMP_CWORD - 1]}" = --format ]; then
        choices=$("$1" export --help | grep -A1 'One of:' | sed -e 's/.*One of://')
    elif [[ $word == -* ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -nE 's/^  (-., |    )(--[a-z0-9-]+).*/\2/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _retrace retrace
