# What the tests share. Each runs in an empty folder with a non-ASCII name, and stops at the first command that fails.
SKIPPED=77
golden=$root/tests/golden/1

fail() {
    echo "$*" >&2
    exit 1
}

retrace() {
    timeout 300 wine "$program" "$@"
}

# Wine has the whole of this machine as drive Z:.
windows_path() {
    echo "Z:${1//\//\\}"
}

# Runs a command that must end with the status given first, and keeps all that it prints.
expect() {
    local wanted=$1 status=0
    shift
    printed=$("$@" 2>&1) || status=$?
    [ "$status" = "$wanted" ] || fail "$*: status $status, not $wanted: $printed"
}

expect_line() {
    grep -Eq -- "$1" <<<"$printed" || fail "no line is like '$1' in: $printed"
}

expect_files() {
    [ "$(ls -A | tr '\n' ' ')" = "$* " ] || fail "there should be only $*, not: $(ls -A)"
}

eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        [ $SECONDS -lt $deadline ] || fail "this never held: $*"
        sleep 0.1
    done
}

# As a terminal does, it gives the command a group of processes, to all of which Ctrl-C goes. $job is its number.
start() {
    set -m
    wine "$program" "$@" >"$scratch/started" 2>&1 &
    job=$!
    set +m
    trap 'kill -KILL -- -$job 2>/dev/null || true' EXIT
}

has_frames() {
    retrace get "$1" 0 --at 20 >/dev/null 2>&1
}

start_long_recording() {
    start record "$@" --frames 1000000000 -o long.rtr
    eventually has_frames long.rtr
}

take_toy() {
    cp "$helpers/$1_libretro.dll" .
    printf '*' >"игра.toy"
}

# Prints the viewer's answer, with its head.
ask() {
    local connection
    exec {connection}<>"/dev/tcp/127.0.0.1/$port"
    printf 'GET %s HTTP/1.0\r\nHost: localhost:%s\r\n\r\n' "$1" "$port" >&"$connection"
    cat <&"$connection"
    exec {connection}>&-
}

start_viewer() {
    start view --port 0 "$@"
    eventually grep -q 'http://' "$scratch/started"
    port=$(sed -n 's|.*http://[^:]*:\([0-9]*\).*|\1|p' "$scratch/started")
}
