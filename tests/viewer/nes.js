import { execFileSync } from 'node:child_process';
import { folderOf } from '../support/support.js';
import { fixture } from './support.js';

const SOURCE = `
    .byte "NES", $1a, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0
    .org $c000
next:
    bit $2002
    bpl next
    inc $10
    lda $10
    and #7
    ora #SHADE
    ldx #$3f
    ldy #0
    stx $2006
    sty $2006
    sta $2007
    stx $2006
    sty $2006
    jmp next
    .res $fffa - *
    .word next, next, next
`;

/** A folder with dark.nes and light.nes, which fill each frame with the next of eight colours of their own. */
export const nesCopy = fixture((context) => {
    const cwd = folderOf(context, { 'colours.s': SOURCE });
    for (const [name, shade] of Object.entries({ dark: 0x00, light: 0x20 })) {
        execFileSync('ca65', ['-D', `SHADE=${shade}`, 'colours.s', '-o', 'colours.o'], { cwd });
        execFileSync('ld65', ['-t', 'none', 'colours.o', '-o', `${name}.nes`], { cwd });
    }
    return cwd;
});
