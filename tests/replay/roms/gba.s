        .setcpu "none"

; Registers are plain numbers. Constants are a byte, shifted left by an even count.
.macro with_constant opcode, destination, source, value, shift
        .dword  $e2000000 | opcode << 21 | source << 16 | destination << 12 | ((32 - shift) / 2 & 15) << 8 | value
.endmacro
.macro with_register opcode, destination, source, other, right_shift
        .dword  $e0000000 | opcode << 21 | source << 16 | destination << 12 | right_shift << 7 | (right_shift > 0) << 5 | other
.endmacro
.macro ldrh destination, base, offset
        .dword  $e1d000b0 | base << 16 | destination << 12 | (offset & $f0) << 4 | offset & 15
.endmacro
.macro strh source, base, offset
        .dword  $e1c000b0 | base << 16 | source << 12 | (offset & $f0) << 4 | offset & 15
.endmacro
.macro strb source, base, offset
        .dword  $e5c00000 | base << 16 | source << 12 | offset
.endmacro
.macro cmp_with source, value
        .dword  $e3500000 | source << 16 | value
.endmacro
.macro branch condition, target
        .dword  condition << 28 | $0a000000 | (target - * - 8) / 4 & $ffffff
.endmacro
EOR = 1
ADD = 4
MOV = 13
EQUAL = 0
UNEQUAL = 1
ALWAYS = 14

io = 0
keys = 1
palette = 2
memory = 3
frames = 4
pad = 5
sum = 6
spare = 7

DISPLAY_CONTROL = 0
SCANLINE = 6
KEY_INPUT = $30
FIRST_BLANK_LINE = 160

; Save RAM takes only bytes.
.macro put_record top_byte
        with_constant MOV, memory, 0, top_byte, 24
        strb    frames, memory, $10
        with_register MOV, spare, 0, frames, 8
        strb    spare, memory, $11
        strb    pad, memory, $12
        with_register MOV, spare, 0, pad, 8
        strb    spare, memory, $13
        strb    sum, memory, $14
.endmacro

        .org    0
        branch  ALWAYS, reset
        .res    $a0 - *
        .byte   "RETRACE TEST"
        .res    $b2 - *
        .byte   $96
        .res    $c0 - *

reset:  with_constant MOV, io, 0, 4, 24
        with_constant ADD, keys, io, 1, 8
        with_constant MOV, palette, 0, 5, 24
        with_constant MOV, frames, 0, 0, 0
        with_constant MOV, sum, 0, 0, 0
        strh    sum, io, DISPLAY_CONTROL

frame:  ldrh    spare, io, SCANLINE
        cmp_with spare, FIRST_BLANK_LINE
        branch  EQUAL, frame
wait:   ldrh    spare, io, SCANLINE
        cmp_with spare, FIRST_BLANK_LINE
        branch  UNEQUAL, wait

        ldrh    pad, keys, KEY_INPUT
        with_constant EOR, pad, pad, $ff, 0
        with_constant EOR, pad, pad, 3, 8
        strh    pad, palette, 0
        with_register ADD, sum, sum, pad, 0
        with_register ADD, sum, sum, pad, 8
        with_constant ADD, frames, frames, 1, 0
        put_record $02
        put_record $03
        put_record $0e
        branch  ALWAYS, frame

        .res    $8000 - *
