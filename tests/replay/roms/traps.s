; An NES game with planted bugs, to shrink recordings of. START begins it, and LEFT and RIGHT walk.
; Each bug sets a byte of its own to 1. A "chord" is SELECT with one other button.

PAD_A      = $80
PAD_B      = $40
PAD_SELECT = $20
PAD_START  = $10
PAD_UP     = $08
PAD_DOWN   = $04
PAD_LEFT   = $02
PAD_RIGHT  = $01

held       = $00
pressed    = $01
clock      = $02                ; frames, in two bytes
started    = $04
place      = $05
jump       = $06                ; frames until it lands
dash       = $07                ; frames until it ends
quest      = $08                ; how many of the chords A, B and UP have come, in order
timed      = $09                ; the same, each after its time
items      = $0a

slide_bug  = $10                ; DOWN in a jump, which is A
dash_bug   = $11                ; the chord RIGHT within a second of the chord LEFT
quest_bug  = $12                ; the whole quest. The chord DOWN then jams the processor.
timed_bug  = $13                ; the whole quest, on time
items_bug  = $14                ; a twelfth item, each picked up with B

.macro need_chord button, otherwise
        lda held
        and #PAD_SELECT
        beq otherwise
        lda pressed
        and button
        beq otherwise
.endmacro

.macro count_down counter
        lda counter
        beq :+
        dec counter
:
.endmacro

        .byte "NES", $1a, 1, 0
        .res 10, 0
        .org $c000

reset:  sei
        ldx #$ff
        txs
        lda #$40
        sta $4017
        inx
        txa
:       sta 0,x
        inx
        bne :-
        bit $2002
:       bit $2002
        bpl :-
:       bit $2002
        bpl :-
        lda #$1e
        sta $2001
        lda #$80
        sta $2000
idle:   jmp idle

nmi:    inc clock
        bne :+
        inc clock+1
:       jsr read_pad
        lda pressed
        and #PAD_START
        ora started
        sta started
        beq irq
        jsr move
        jsr use_chords
irq:    rti

.proc read_pad
        lda #1
        sta $4016
        sta pressed
        lsr a
        sta $4016
:       lda $4016
        lsr a
        rol pressed
        bcc :-
        lda pressed
        tax
        eor held
        stx held
        and held
        sta pressed
        rts
.endproc

.proc move
        ldy #1
        lda held
        lsr a
        bcc :+
        inc place
:       lsr a
        bcc :+
        dec place
:       count_down jump
        bit pressed
        bpl :+
        lda #20
        sta jump
:       bvc :+
        inc items
        lda items
        cmp #12
        bne :+
        sty items_bug
:       lda jump
        beq done
        lda pressed
        and #PAD_DOWN
        beq done
        sty slide_bug
done:   rts
.endproc

.proc use_chords
        count_down dash
        need_chord #PAD_LEFT, right
        lda #60
        sta dash
right:  need_chord #PAD_RIGHT, story
        lda dash
        beq story
        sty dash_bug
story:  ldx quest
        need_chord {chords,x}, race
        inc quest
        cpx #2
        bcc race
        sty quest_bug
        beq race
        .byte $02
race:   ldx timed
        need_chord {chords,x}, done
        lda clock+1
        cmp times,x
        bcc done
        inc timed
        cpx #2
        bne done
        sty timed_bug
done:   rts
chords: .byte PAD_A, PAD_B, PAD_UP, PAD_DOWN
times:  .byte 12, 36, 66, 255   ; in 256 frames
.endproc

        .res $fffa - *, $ff
        .word nmi, reset, irq
