# What the demo's scripts share. It takes their arguments, [BUILD_DIR [OUTPUT_DIR]], and goes to the output folder.
#
# retrace is BUILD_DIR's, else the one it was installed with, else the one on the PATH. Files are written only to
# OUTPUT_DIR, which is BUILD_DIR/demo, or ./retrace-demo when there is no retrace in BUILD_DIR.
set -euo pipefail

fail() {
    echo "demo: $*" >&2
    exit 2
}

retrace() {
    "$program" "$@"
}

say() {
    printf '\n# %s\n' "$*"
}

# Shows a command and runs it. The demo stops unless it ends with the status given first.
expect() {
    local wanted=$1 status=0
    shift
    echo "\$ $*"
    printed=$("$@") || status=$?
    [ -z "$printed" ] || echo "$printed"
    [ "$status" = "$wanted" ] || fail "that should have ended with status $wanted, not $status"
}

# The demo stops unless a line that the last command printed matches this regular expression.
expect_line() {
    grep -Eq -- "$1" <<<"$printed" || fail "that should have printed a line like '$1'"
}

sources=$(dirname "$(realpath "$0")")
if [ -n "${1-}" ] && [ -x "$1/retrace" ]; then
    program=$(realpath "$1/retrace")
    output=${2:-$1/demo}
else
    program=$(PATH=$sources/../../../bin:$PATH type -P retrace) || fail "there is no retrace ${1:+in $1 or }on the PATH"
    program=$(realpath "$program")
    output=${2:-retrace-demo}
fi
command -v cl65 >/dev/null || fail "the games need cl65, ca65 and ld65, from the package cc65"

mkdir -p -- "$output"
output=$(realpath -- "$output")
[ "$output" != "$sources" ] || fail "choose an output folder other than the demo's own"
cd "$output"
