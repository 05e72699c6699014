        .export __STARTUP__ : absolute = 1
        .export _wait_for_frame, _copy_quickly
        .import _play, _memcpy, copydata, zerobss
        .importzp sp

PPU_CONTROL = $2000
PPU_STATUS = $2002
OAM_DMA = $4014
PAD = $4016
SPRITES = $0200
STACK_END = $0800

        .segment "HEADER"
        .byte   "NES", $1a, 2, 0
        .res    10

        .zeropage
ticks:  .res    1

        .code
_copy_quickly := _memcpy

.proc reset
        sei
        ldx     #$ff
        txs
        ldx     #3
warm:   bit     PPU_STATUS
        bpl     warm
        dex
        bne     warm
        jsr     zerobss
        jsr     copydata
        lda     #<STACK_END
        sta     sp
        lda     #>STACK_END
        sta     sp + 1
        lda     #$80
        sta     PPU_CONTROL
        jsr     _play
.endproc

; The first sprite moves down a line each frame.
.proc nmi
        pha
        inc     SPRITES
        lda     #>SPRITES
        sta     OAM_DMA
        inc     ticks
        pla
        rti
.endproc

.proc _wait_for_frame
        lda     ticks
wait:   cmp     ticks
        beq     wait
        ldx     #1
        stx     PAD
        dex
        stx     PAD
        lda     PAD
        lsr
        lda     PAD
        rol
        and     #3
        rts
.endproc

        .segment "VECTORS"
        .word   nmi, reset, reset
