PPU_CONTROL = $2000
PPU_STATUS = $2002
PPU_ADDRESS = $2006
PPU_DATA = $2007
PULSE = $4000
CHANNELS = $4015
JOYPAD = $4016

record = $10
frames = record
pad = record + 2
sum = record + 4
CART_RAM = $6000

        ; 16 KiB of program, no tiles, and RAM with a battery.
        .byte   "NES", $1a, 1, 0, 2
        .res    9

        .org    $c000
reset:  sei
        ldx     #$ff
        txs
        lda     #0
        ldx     #4
:       sta     record,x
        dex
        bpl     :-
        ; The PPU ignores writes until two vertical blanks have passed.
:       bit     PPU_STATUS
        bpl     :-
:       bit     PPU_STATUS
        bpl     :-
        lda     #1
        sta     CHANNELS
        lda     #$fd
        sta     PULSE + 2
        lda     #0
        sta     PULSE + 3
        lda     #$80
        sta     PPU_CONTROL
:       jmp     :-

vblank: lda     #1
        sta     JOYPAD
        lsr
        sta     JOYPAD
        ldx     #8
:       lda     JOYPAD
        lsr
        ror     pad
        dex
        bne     :-

        lda     #$3f
        sta     PPU_ADDRESS
        stx     PPU_ADDRESS
        lda     pad
        eor     #$21
        sta     PPU_DATA
        stx     PPU_ADDRESS
        stx     PPU_ADDRESS

        ldx     #$b0            ; a square wave, at no volume
        lda     pad
        beq     :+
        ldx     #$b8
:       stx     PULSE

        clc
        adc     sum
        sta     sum
        inc     frames
        bne     :+
        inc     frames + 1
:       ldx     #4
:       lda     record,x
        sta     CART_RAM,x
        dex
        bpl     :-
        rti

        .res    $fffa - *
        .addr   vblank, reset, reset
