; Bricks, for retrace's 6502 machine. LEFT and RIGHT move the bat; CROSS or START serves.
; Assembling with -D PLANTED_BUG gives the faulty build that the demo tracks down.

RANDOM  = $fe
SCREEN  = $0200
PAD     = $fff0
FRAME   = $fff4

PAD_START = $08                 ; in PAD
PAD_RIGHT = $20
PAD_LEFT  = $80
PAD_CROSS = $40                 ; in PAD+1

BLACK     = $0
WHITE     = $1
CYAN      = $3
YELLOW    = $7
PINK      = $a
DARK_GREY = $b
GREY      = $c
SKY       = $e

SIDE        = 32
CEILING     = 6
BRICK_TOP   = 9
BRICK_ROWS  = 5
BRICK_WIDTH = 5
BRICK_COUNT = BRICK_ROWS * (SIDE - 2) / BRICK_WIDTH
WORD_LEFT   = 8
WORD_TOP    = 19
BAT_ROW     = 30
BAT_WIDTH   = 6
BAT_SPEED   = $a0               ; speeds are in 256ths of a pixel a frame
FIRST_SPEED = $58
SPEED_STEP  = $08
TOP_SPEED   = $78

.enum
        TITLE
        SERVING
        PLAYING
        OVER
.endenum

; The achievements and assertions read these, up to `rally`.
state   = $00
lives   = $01
score   = $02                   ; four decimal digits, low pair first
bricks  = $04
level   = $05
rally   = $06                   ; returns since the serve
speed   = $07
bat     = $08                   ; positions are a fraction and then a pixel
ball_x  = $0a
ball_y  = $0c
step_x  = $0e                   ; signed
step_y  = $0f
trail_x = $10
trail_y = $11
held    = $12
pressed = $13
seen    = $14                   ; the last frame that was played
row     = $20                   ; points at a row of the screen
pen_x   = $22
pen_y   = $23
ink     = $24
dots    = $25
count   = $26
target  = $28

.code
start:  jsr new_game
        lda #TITLE
        sta state
        ldx #play_word - words
        lda #YELLOW
        jsr draw_word

frame:  lda FRAME
        cmp seen
        beq frame
        sta seen
        jsr read_pad
        jsr play
        jmp frame

.proc read_pad
        lda PAD+1
        and #PAD_CROSS
        sta pressed
        lda PAD
        and #PAD_START
        ora pressed
        tax
        eor held
        stx held
        and held
        sta pressed
        rts
.endproc

.proc play
        lda state
        cmp #PLAYING
        beq rally_on
        cmp #SERVING
        beq aim
        lda pressed
        bne new_game
        rts

aim:    jsr erase_ball
        jsr move_bat
        jsr rest_ball
        lda pressed
        beq show
        inc state
        lda RANDOM              ; which way it leaves
        and #1
        ora #2
        tax
        jsr launch
show:   jmp draw_ball

rally_on:
        jsr erase_ball
        jsr move_bat
        jsr move_across
        jsr move_down
        lda bricks
        beq next_level
        lda ball_y+1
        cmp #SIDE
        bcc show
        dec lives
        jsr draw_status
        lda lives
        bne serve
        lda #OVER
        sta state
        ldx #over_word - words
        lda #PINK
        jmp draw_word
.endproc

new_game:
        lda #0
        sta score
        sta score+1
        sta level
        sta bat
        lda #3
        sta lives
        lda #(SIDE - BAT_WIDTH) / 2
        sta bat+1
        lda #FIRST_SPEED - SPEED_STEP
        sta speed

next_level:
        inc level
        lda speed
        cmp #TOP_SPEED
        bcs :+
        adc #SPEED_STEP
        sta speed
:       lda #BRICK_COUNT
        sta bricks
        jsr draw_court
        jsr draw_status
        jsr draw_bat

serve:  lda #SERVING
        sta state
        lda #0
        sta rally

rest_ball:
        lda #$80
        sta ball_x
        sta ball_y
        lda bat+1
        clc
        adc #BAT_WIDTH / 2
        sta ball_x+1
        sta trail_x
        lda #BAT_ROW - 1
        sta ball_y+1
        sta trail_y
        rts

; Sends the ball up from part X of the bat.
.proc launch
        lda angles,x
        sta step_x
        lda #0
        sec
        sbc speed
        sta step_y
        rts
.endproc

.proc move_bat
        lda PAD
        and #PAD_LEFT | PAD_RIGHT
        cmp #PAD_RIGHT
        beq right
        cmp #PAD_LEFT
        bne done
        lda bat                 ; the comparison has set the carry
        sbc #BAT_SPEED
        tax
        lda bat+1
        sbc #0
        bne moved
        beq done
right:  lda bat
        clc
        adc #BAT_SPEED
        tax
        lda bat+1
        adc #0
        cmp #SIDE - BAT_WIDTH
        bcs done
moved:  stx bat
        sta bat+1
done:   jmp draw_bat
.endproc

; Leaves in `target` the position at X moved by the signed step in A.
.proc advance
        ldy #0
        cmp #$80
        bcc :+
        dey
:       clc
        adc 0,x
        sta target
        tya
        adc 1,x
        sta target+1
        rts
.endproc

.macro reverse step
        lda #0
        sec
        sbc step
        sta step
.endmacro

.macro arrive position
        lda target
        sta position
        lda target+1
        sta position+1
.endmacro

.proc move_across
        ldx #ball_x
        lda step_x
        jsr advance
        tay
        ldx ball_y+1
        jsr strike
        beq free
        reverse step_x
        rts
free:   arrive ball_x
        rts
.endproc

.proc move_down
        ldx #ball_y
        lda step_y
        jsr advance
        cmp #BAT_ROW
        bcc court
        ldx ball_y+1
        cpx #BAT_ROW
        bcs free                ; already past the bat
        lda ball_x+1
        sec
        sbc bat+1
        cmp #BAT_WIDTH
        bcs free
        tax
        inc rally
        jmp launch
court:  tax
        ldy ball_x+1
        jsr strike
        beq free
        reverse step_y
        rts
free:   arrive ball_y
        rts
.endproc

; The picture is the playfield. Clears Z if column Y of row X is solid, and breaks a brick that is there.
.proc strike
        jsr find_row
        lda (row),y
        beq done
        cmp #GREY
        beq solid
        cpx #BRICK_TOP + BRICK_ROWS
        bcs solid
        lda brick_ends-1,y
        tay
        lda #BRICK_WIDTH
        sta count
        lda #BLACK
:       sta (row),y
        dey
        dec count
        bne :-
        dec bricks
        lda points - BRICK_TOP,x
        jsr add_score
solid:  lda #1
done:   rts
.endproc

.proc add_score
        sed
        clc
        adc score
        sta score
        bcc done
        lda score+1
.ifdef PLANTED_BUG
        sbc #0                  ; loses the carry, which only matters past 99
.else
        adc #0
.endif
        sta score+1
done:   cld
        jmp draw_status
.endproc

; Points `row` at row X of the screen.
.proc find_row
        lda row_low,x
        sta row
        lda row_high,x
        sta row+1
        rts
.endproc

.macro plot column, line, colour
        ldx line
        jsr find_row
        ldy column
        lda #colour
        sta (row),y
.endmacro

; The trail is the last pixel that the ball was on.
.proc erase_ball
        plot trail_x, trail_y, BLACK
        plot ball_x+1, ball_y+1, BLACK
        sty pen_x
        stx pen_y
        rts
.endproc

.proc draw_ball
        lda state
        cmp #PLAYING
        bne ball
        ldy pen_x
        ldx pen_y
        cpy ball_x+1
        bne moved
        cpx ball_y+1
        beq trail
moved:  sty trail_x
        stx trail_y
trail:  plot trail_x, trail_y, DARK_GREY
ball:   plot ball_x+1, ball_y+1, WHITE
        rts
.endproc

.proc draw_bat
        ldx #SIDE - 2
pixel:  txa
        sec
        sbc bat+1
        tay
        lda #BLACK
        cpy #BAT_WIDTH
        bcs :+
        lda bat_colours,y
:       sta SCREEN + BAT_ROW * SIDE,x
        dex
        bne pixel
        rts
.endproc

.proc draw_court
        ldx #SIDE - 1
line:   jsr find_row
        ldy #SIDE - 1
pixel:  lda #GREY
        cpx #CEILING
        beq put
        cpy #0
        beq put
        cpy #SIDE - 1
        beq put
        lda #BLACK
        cpx #BRICK_TOP
        bcc put
        cpx #BRICK_TOP + BRICK_ROWS
        bcs put
        tya
        cmp brick_ends-1,y
        beq shade
        lda brick_faces - BRICK_TOP,x
        bne put
shade:  lda brick_shades - BRICK_TOP,x
put:    sta (row),y
        dey
        bpl pixel
        dex
        cpx #CEILING
        bcs line
        rts
.endproc

.proc draw_status
        lda #0
        sta pen_y
        lda #1
        sta pen_x
        lda #WHITE
        sta ink
        lda score+1
        jsr draw_pair
        lda score
        jsr draw_pair
        ldx #2
life:   lda #PINK
        cpx lives
        bcc :+
        lda #DARK_GREY
:       ldy life_columns,x
        sta SCREEN + 2 * SIDE,y
        sta SCREEN + 2 * SIDE + 1,y
        sta SCREEN + 3 * SIDE,y
        sta SCREEN + 3 * SIDE + 1,y
        dex
        bpl life
        rts
.endproc

; Four letters from `words` at X, in colour A.
.proc draw_word
        sta ink
        lda #WORD_LEFT
        sta pen_x
        lda #WORD_TOP
        sta pen_y
letter: stx target
        lda words,x
        jsr draw_glyph
        ldx target
        inx
        txa
        and #3
        bne letter
        rts
.endproc

draw_pair:
        pha
        lsr
        lsr
        lsr
        lsr
        jsr draw_glyph
        pla
        and #$0f

; Glyph A at the pen, which moves on. A glyph is three columns of five dots, the top one in bit 0.
.proc draw_glyph
        sta count
        asl
        adc count
        sta count
        jsr column
        jsr column
        jsr column
        inc pen_x
        rts
column: ldx count
        lda font,x
        ora #1 << 5             ; marks the end
        sta dots
        ldx pen_y
        ldy pen_x
dot:    lsr dots
        beq done
        jsr find_row
        lda #BLACK
        bcc :+
        lda ink
:       sta (row),y
        inx
        bne dot
done:   inc count
        inc pen_x
        rts
.endproc

.rodata
angles:         .lobytes -$58, -$38, -$1c, $1c, $38, $58
bat_colours:    .byte SKY, CYAN, CYAN, CYAN, CYAN, SKY
brick_faces:    .byte $a, $8, $7, $d, $e
brick_shades:   .byte $2, $9, $8, $5, $6
points:         .byte $25, $20, $15, $10, $05
life_columns:   .byte 29, 26, 23

brick_ends:                     ; for each column from 1, the last column of its brick
.repeat SIDE - 2, column
        .byte (column / BRICK_WIDTH + 1) * BRICK_WIDTH
.endrepeat
row_low:
.repeat SIDE, line
        .byte <(SCREEN + line * SIDE)
.endrepeat
row_high:
.repeat SIDE, line
        .byte >(SCREEN + line * SIDE)
.endrepeat

font:   .byte $1f,$11,$1f, $12,$1f,$10, $1d,$15,$17, $15,$15,$1f, $07,$04,$1f       ; 0 to 4
        .byte $17,$15,$1d, $1f,$15,$1d, $01,$01,$1f, $1f,$15,$1f, $17,$15,$1f       ; 5 to 9
        .byte $1f,$05,$07, $1f,$10,$10, $1e,$05,$1e, $03,$1c,$03                    ; P L A Y
        .byte $0f,$10,$0f, $1f,$15,$11, $1f,$05,$1a                                 ; V E R
words:
play_word:      .byte 10, 11, 12, 13
over_word:      .byte 0, 14, 15, 16
