; The cartridge's header, the way from reset to main, and the work between two pictures.
.export __STARTUP__: absolute = 1
.export _sprites, _status_line, _banner, _sky_color, _show_frame, _read_pad
.import _main, copydata, __RAM_START__, __RAM_SIZE__
.include "zeropage.inc"

PPU_CONTROL = $2000
PPU_MASK    = $2001
PPU_STATUS  = $2002
PPU_SCROLL  = $2005
PPU_ADDRESS = $2006
PPU_DATA    = $2007
SPRITE_DMA  = $4014
PAD         = $4016
APU_FRAME   = $4017

NMI_AND_HIGH_SPRITES = %10001000
SHOW_EVERYTHING      = %00011110

.segment "HEADER"
        .byte "NES", $1a, 1, 1          ; 16 KiB of program, 8 KiB of tiles, no mapper

.segment "VECTORS"
        .addr nmi, reset, irq

.segment "SPRITES"
_sprites:       .res 256

.bss
_status_line:   .res 32
_banner:        .res 12
_sky_color:     .res 1
frame_ready:    .res 1

.macro wait_for_vblank
:       bit PPU_STATUS
        bpl :-
.endmacro

.macro send source, size, address
        lda #>(address)
        sta PPU_ADDRESS
        lda #<(address)
        sta PPU_ADDRESS
        ldx #0
:       lda source,x
        sta PPU_DATA
        inx
        cpx #size
        bne :-
.endmacro

.code
.proc reset
        sei
        ldx #$40
        stx APU_FRAME
        ldx #$ff
        txs
        inx
        stx PPU_CONTROL
        stx PPU_MASK
        bit PPU_STATUS
        wait_for_vblank                 ; the PPU ignores writes until the second of these
        txa
clear:
.repeat 8, page
        sta page * 256,x
.endrepeat
        inx
        bne clear
        wait_for_vblank
        lda #<(__RAM_START__ + __RAM_SIZE__)
        sta sp
        lda #>(__RAM_START__ + __RAM_SIZE__)
        sta sp + 1
        jsr copydata
        jsr _main
.endproc

.proc _show_frame
        inc frame_ready
        bit PPU_STATUS                  ; so that the NMI cannot come late in a vblank that has begun
        lda #NMI_AND_HIGH_SPRITES
        sta PPU_CONTROL
wait:   lda frame_ready
        bne wait
        rts
.endproc

.proc nmi
        pha
        txa
        pha
        lda frame_ready
        beq done
        lda #>_sprites
        sta SPRITE_DMA
        send _status_line, 32, $2000 + 2 * 32
        send _banner, 12, $2000 + 17 * 32 + 11
        send _sky_color, 1, $3f00
        lda #NMI_AND_HIGH_SPRITES
        sta PPU_CONTROL
        lda #SHOW_EVERYTHING
        sta PPU_MASK
        lda #0
        sta PPU_SCROLL
        sta PPU_SCROLL
        sta frame_ready
done:   pla
        tax
        pla
        rti
.endproc

.proc irq
        rti
.endproc

.proc _read_pad
        ldx #1
        stx PAD
        stx tmp1                        ; this bit falls out after the eighth button
        dex
        stx PAD
next:   lda PAD
        lsr
        rol tmp1
        bcc next
        lda tmp1
        rts
.endproc
