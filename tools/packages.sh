# Sourced by the scripts that set a machine up.
# shellcheck shell=bash

installed_packages=

is_present() {
    case $1 in
    *,*) is_present "${1%%,*}" || is_present "${1#*,}" ;;
    *.pc) pkg-config --exists "${1%.pc}" 2>/dev/null ;;
    */*) compgen -G "/usr/$1" >/dev/null || compgen -G "/usr/local/$1" >/dev/null ;;
    *) command -v "$1" >/dev/null ;;
    esac
}

# need_packages PACKAGE:PROOF... [-- PACKAGE:PROOF...]
# Those after the dashes are optional. Without apt it lists what is missing, and stops if any of it is required.
need_packages() {
    local missing=() required_is_missing= optional= entry
    for entry in "$@"; do
        if [ "$entry" = -- ]; then
            optional=yes
        elif ! is_present "${entry#*:}"; then
            missing+=("${entry%%:*}")
            [ -n "$optional" ] || required_is_missing=yes
        fi
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    local as_root=()
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    if ! command -v apt-get >/dev/null || ! command -v "${as_root[0]:-apt-get}" >/dev/null; then
        echo "These are missing (by their Debian names): ${missing[*]}" >&2
        [ -z "$required_is_missing" ] || exit 2
        return 0
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends -o Dpkg::Options::=--force-unsafe-io "${missing[@]}" >/dev/null
    installed_packages=yes
}
