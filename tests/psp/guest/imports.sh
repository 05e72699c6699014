#!/bin/sh
# Writes the import tables for the functions that a header declares, each under the last "/* library NAME */" above it.
# A NID is the start of the name's SHA-1, unless the declaration ends in "/* NID 0x... */".
set -eu
echo '.set noreorder'
sed -nE 's|^/\* library ([A-Za-z_]+) \*/$|library \1|p
         s|^[A-Za-z].*[ *]([a-z]+[A-Z][A-Za-z0-9_]*)\(.*/\* NID (0x[0-9a-f]{8}) \*/$|function \1 \2|p
         s|^[A-Za-z].*[ *]([a-z]+[A-Z][A-Za-z0-9_]*)\(.*|function \1|p' "$1" |
    while read -r kind name nid; do
        if [ "$kind" = library ]; then
            library=$name
            continue
        fi
        [ -n "$nid" ] || nid=$(printf %s "$name" | sha1sum | sed -E 's/^(..)(..)(..)(..).*/0x\4\3\2\1/')
        cat <<END
.section .rodata
.balign 4
1: .word $nid
2: .asciz "$library"
.section .lib.stub, "a"
.word 2b, 0x40010000, 0x00010005, 1b, $name
.text
.globl $name
$name: jr \$ra
nop
END
    done
