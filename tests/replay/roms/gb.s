; With CLOCK defined, a cartridge with a clock, which it copies to $c020, and a byte of its RAM to $c030.
; With COLOR defined, a Game Boy Color ROM that also writes to the second bank of work RAM.
        .setcpu "none"

.macro ld_a value
        .byte   $3e, value
.endmacro
.macro load address
        .byte   $fa, <(address), >(address)
.endmacro
.macro store address
        .byte   $ea, <(address), >(address)
.endmacro
.macro put address, value
        ld_a    value
        store   address
.endmacro
.macro and_a value
        .byte   $e6, value
.endmacro
.macro add_a value
        .byte   $c6, value
.endmacro
.macro adc_a value
        .byte   $ce, value
.endmacro
.macro jp address
        .byte   $c3, <(address), >(address)
.endmacro
.define ld_b_a .byte $47
.define add_b .byte $80
.define or_b .byte $b0
.define cpl .byte $2f
.define swap_a .byte $cb, $37
.define di .byte $f3
.define halt .byte $76, 0

CART_RAM_SWITCH = $0000
CART_BANK = $4000
CLOCK_LATCH = $6000
JOYPAD = $ff00
REQUESTED = $ff0f
SHADES = $ff47
COLOUR_INDEX = $ff68
COLOUR_DATA = $ff69
RAM_BANK = $ff70
ENABLED = $ffff

record = $c010
frames = record
pad = record + 2
sum = record + 4

.macro copy_record destination
        .repeat 5, offset
        load    record + offset
        store   destination + offset
        .endrepeat
.endmacro

; The first read only lets the lines settle.
.macro read_keys group
        put     JOYPAD, group
        load    JOYPAD
        load    JOYPAD
        cpl
        and_a   $0f
.endmacro

        .org    0
        .res    $100
        di
        jp      reset
        .byte   $ce, $ed, $66, $66 ; by which mGBA knows a Game Boy ROM
        .res    $134 - *
        .byte   "RETRACE TEST"
        .res    $143 - *
        .byte   .defined(COLOR) * $c0
        .res    $147 - *
.ifdef CLOCK
        .byte   $10, 0, 2       ; MBC3, and a clock and RAM with a battery
.else
        .byte   3, 0, 2         ; MBC1 and RAM with a battery, 32 KiB, 8 KiB
.endif
        .res    $150 - *

reset:  put     CART_RAM_SWITCH, $0a
        put     ENABLED, 1
        ld_a    0
        .repeat 5, offset
        store   record + offset
        .endrepeat

frame:  put     REQUESTED, 0
        halt
        read_keys $20           ; the directions
        swap_a
        ld_b_a
        read_keys $10
        or_b
        store   pad
        store   SHADES
        ld_b_a
        load    sum
        add_b
        store   sum
        load    frames
        add_a   1
        store   frames
        load    frames + 1
        adc_a   0
        store   frames + 1
.ifdef COLOR
        put     COLOUR_INDEX, 0
        load    pad
        store   COLOUR_DATA
        put     RAM_BANK, 2
        copy_record $d000
        put     RAM_BANK, 1
.endif
.ifdef CLOCK
        put     CLOCK_LATCH, 0
        put     CLOCK_LATCH, 1
        .repeat 4, register     ; seconds, minutes, hours and days
        put     CART_BANK, 8 + register
        load    $a000
        store   $c020 + register
        .endrepeat
        put     CART_BANK, 0
        load    $a100
        store   $c030
.endif
        copy_record $d100
        copy_record $a000
        copy_record $ff80
        jp      frame

        .res    $8000 - *
