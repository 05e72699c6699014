; Reads a Four Score on every frame. Each port gives 24 bits: its own pad, the third or fourth, and a signature.
PPU_CONTROL = $2000
PPU_STATUS = $2002
JOYPAD = $4016

pads = $10                      ; pads 1 to 4, with A in bit 0, and then the two signatures

        .byte   "NES", $1a, 1, 0, 0
        .res    9

        .org    $c000
reset:  sei
        ldx     #$ff
        txs
:       bit     PPU_STATUS
        bpl     :-
:       bit     PPU_STATUS
        bpl     :-
        lda     #$80
        sta     PPU_CONTROL
:       jmp     :-

vblank: lda     #1
        sta     JOYPAD
        lsr
        sta     JOYPAD
        tax
byte:   ldy     #8
:       lda     JOYPAD
        lsr
        ror     pads,x
        lda     JOYPAD + 1
        lsr
        ror     pads + 1,x
        dey
        bne     :-
        inx
        inx
        cpx     #6
        bne     byte
ignore: rti

        .res    $fffa - *
        .word   vblank, reset, ignore
