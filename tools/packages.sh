# Sourced by the scripts that set a machine up.
# shellcheck shell=bash disable=SC2034

# Each entry is a Debian package and, after the colon, how to tell that it is there: a program, a pkg-config
# module (.pc), or a file under /usr. Where distributions differ, commas separate the alternatives.
for_build=(
    gcc:cc libc6-dev:include/stdio.h meson:meson ninja-build:ninja pkg-config:pkg-config
    libzstd-dev:libzstd.pc libmsgpack-dev:msgpack.pc,msgpack-c.pc liblmdb-dev:lmdb.pc libpng-dev:libpng.pc
    libjansson-dev:jansson.pc libxxhash-dev:libxxhash.pc libmd-dev:libmd.pc zlib1g-dev:zlib.pc
    libminizip-dev:minizip.pc retroarch-dev:include/libretro-common/libretro.h
)
# retrace builds without these, but then has no viewer, window, GIFs or zipped content, or no core for some console.
for_features=(
    libmicrohttpd-dev:libmicrohttpd.pc libsdl2-dev:sdl2.pc
    libmgba-dev:include/mgba/core/version.h libcapstone-dev:capstone.pc
    libgif-dev:include/gif_lib.h libarchive-dev:libarchive.pc libdw-dev:libdw.pc
    libretro-nestopia:lib/*/libretro/nestopia_libretro.so libretro-mgba:lib/*/libretro/mgba_libretro.so
    libretro-bsnes-mercury-performance:lib/*/libretro/bsnes_mercury_performance_libretro.so
    dpkg-dev:dpkg-source libretro-beetle-psx:lib/*/libretro/mednafen_psx_libretro.so
)
for_demo=(cc65:ca65)
for_tests=(
    libcriterion-dev:criterion.pc librcheevos-dev:include/rcheevos/rcheevos.h
    gcc-mipsel-linux-gnu:mipsel-linux-gnu-gcc libretro-gambatte:lib/*/libretro/gambatte_libretro.so
    gcc-arm-none-eabi:arm-none-eabi-gcc
    lua5.4:lua5.4 xvfb:Xvfb xdotool:xdotool chromium:chromium firefox-esr:firefox-esr,firefox nodejs:node npm:npm git:git make:make
    libiso9660-dev:libiso9660.pc genisoimage:genisoimage jq:jq gtkwave:vcd2fst
    gdb-multiarch:gdb-multiarch
    ffmpeg:ffmpeg p7zip-full:7z retroarch:retroarch
)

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
