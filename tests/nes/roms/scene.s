; A picture and a tone. Tile 1, whose left half has colour 1 and right half colour 2, lies at column 4 of row 3, which
; is scrolled by (3, 5). One sprite of it, flipped, is at (100, 51); another is behind the tile. The first pulse sounds
; at 1789773 / (16 * 254), which is 440 Hz.
.include "nes.inc"

.code
reset:
    start_up
    point_at $0010
    ldx #8
:   store $f0, PPUDATA
    dex
    bne :-
    ldx #8
:   store $0f, PPUDATA
    dex
    bne :-
    point_at $2000 + 3 * 32 + 4
    store 1, PPUDATA

    point_at $3f00
:   lda colors,x
    sta PPUDATA
    inx
    cpx #32
    bne :-

    ldx #0
:   lda #$ff
    cpx #8
    bcs :+
    lda sprites,x
:   sta OAMDATA
    inx
    bne :--

    store $01, APUSTATUS
    store $bf, $4000
    store 253, $4002
    store 0, $4003

    wait_for_vblank
    store 0, PPUCTRL
    store 3, PPUSCROLL
    store 5, PPUSCROLL
    store $1e, PPUMASK
loop:
    jmp loop

; Black, red and green for the background; blue and white for the sprites.
colors:
    .byte $0f, $16, $1a
    .res 13, $0f
    .byte $0f, $12, $30
    .res 13, $0f
sprites:
    .byte 50, 1, $40, 100
    .byte 18, 1, $20, 33

vectors loop, reset, loop
