        .p816
        .smart
BRIGHTNESS = $2100
COLOUR_INDEX = $2121
COLOUR_DATA = $2122
INTERRUPTS = $4200
ACKNOWLEDGE = $4210
STATUS = $4212
JOYPAD = $4218

record = $10
frames = record
pad = record + 2
sum = record + 4
HIGH_RAM = $7f0000
CART_RAM = $700000

        .org    $8000
reset:  clc
        xce
        sep     #$30
        ldx     #4
:       stz     record,x
        dex
        bpl     :-
        lda     #$0f
        sta     BRIGHTNESS
        lda     #$81            ; the vertical blank's interrupt, and reading the pad by hardware
        sta     INTERRUPTS
:       wai
        bra     :-

vblank: lda     ACKNOWLEDGE
        lda     #1
:       bit     STATUS          ; the read begins a little after the interrupt
        beq     :-
:       bit     STATUS
        bne     :-
        stz     COLOUR_INDEX
        lda     JOYPAD
        sta     pad
        sta     COLOUR_DATA
        lda     JOYPAD + 1
        sta     pad + 1
        sta     COLOUR_DATA

        clc
        adc     pad
        clc
        adc     sum
        sta     sum
        inc     frames
        bne     :+
        inc     frames + 1
:       ldx     #4
:       lda     record,x
        sta     f:HIGH_RAM,x
        sta     f:CART_RAM,x
        dex
        bpl     :-
        rti

        .res    $ffc0 - *
        .byte   "RETRACE TEST         "
        .byte   $20, 2, 5, 1, 1 ; LoROM, RAM with a battery, 32 KiB, 2 KiB, America
        .res    2
        .word   $ffff, 0        ; the checksum's complement, and the checksum
        .res    $ffea - *
        .addr   vblank
        .res    $fffc - *
        .addr   reset, reset
