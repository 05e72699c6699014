PPUCTRL = $2000
PPUMASK = $2001
PPUSTATUS = $2002
OAMADDR = $2003
OAMDATA = $2004
PPUSCROLL = $2005
PPUADDR = $2006
PPUDATA = $2007
OAMDMA = $4014
APUSTATUS = $4015
PAD1 = $4016
PAD2 = $4017
SEQUENCER = $4017

.macro store value, address
    lda #value
    sta address
.endmacro

.macro point_at address
    store >(address), PPUADDR
    store <(address), PPUADDR
.endmacro

.macro wait_for_vblank
:   bit PPUSTATUS
    bpl :-
.endmacro

; The PPU takes no writes until the second vblank.
.macro start_up
    sei
    ldx #$ff
    txs
    store $40, SEQUENCER
    bit PPUSTATUS
    wait_for_vblank
    wait_for_vblank
.endmacro

.macro vectors nmi, reset, irq
    .segment "VECTORS"
    .word nmi, reset, irq
.endmacro
