// Instructions as the server gives them: a row of a listing, and one instruction with its registers and call stack.
import { make } from '../dom.js';
import { hex } from '../format.js';
import { chosenSide } from '../session.js';
import { makeCell, makeNoteCell } from './parts.js';

/**
 * @typedef {{ function?: string | null, file?: string | null, line?: number | null }} Source
 * @typedef {{ cycle: number, address: number, data: number, kind: string }} Cycle
 * @typedef {{ pc?: number, text?: string, fields: string, is_before: boolean, label?: string, operand_name?: string,
 *     source?: Source, frame?: number, cycle?: number, line?: number, step?: number, bank?: number,
 *     bus?: Cycle[] }} Row
 * @typedef {Source & { pc: number, inferred: boolean, interrupted_by?: string, inlined_in?: Source[],
 *     excerpt?: [number, string][] }} Level
 * @typedef {{ instruction: { pc: number, text?: string, step?: number, cycle?: number, frame?: number } | null,
 *     registers?: Record<string, number>, thread?: { name: string }, stack?: Level[], source?: Source | null,
 *     by?: string, name?: string }} Spot
 */

/** A PSP or a GBA, whose instructions are listed by replay. @param {import('../side.js').Side} side */
export const isStepped = ({ info }) => ['psp', 'gba'].includes(info.map.console ?? '') && info.kind !== 'data';

/** @param {number | undefined} pc */
export const pcText = (pc) =>
    pc === undefined ? '' : hex(pc, pc > 0xffff || isStepped(chosenSide()) ? 8 : 4).toUpperCase();

/** @param {Source | null | undefined} source */
export const lineText = (source) => (source?.file ? `${source.file.split(/[/\\]/).at(-1)}:${source.line}` : '');

const fieldsOf = (/** @type {Row | undefined} */ row) => row?.fields.trim().split(' ') ?? [];
/** These change on every row, so marking them would say nothing. */
const COUNTERS = /^(CYC|V|H|LINE|COUNT|FRAME):/;

/** The fields that are not as in `other` are marked. @param {Row} row @param {Row | undefined} other */
export function makeListingRow(row, other, marksCounters = false) {
    const known = new Set(fieldsOf(other));
    const fields = fieldsOf(row).flatMap((field) => {
        if (COUNTERS.test(field) && !marksCounters) return [make('span', { className: 'counter' }, `${field} `)];
        const isNew = other !== undefined && !known.has(field) && !field.startsWith('LINE:');
        return isNew ? [make('span', { className: 'changed' }, field), ' '] : [`${field} `];
    });
    const names = [
        row.label ?? row.source?.function,
        lineText(row.source),
        row.operand_name && `→ ${row.operand_name}`,
    ];
    return make(
        'tr',
        {},
        makeCell('code dim', pcText(row.pc)),
        makeCell('code assembly', row.text ?? ''),
        makeCell('code fields', ...fields),
        makeNoteCell(names.filter(Boolean).join('  ')),
    );
}

/** Such as "by the system call sceIoRead". @param {Spot} spot */
export function actorText({ by = 'instruction', name }) {
    if (by === 'instruction') return '';
    if (by === 'interrupt') return `by the CPU, as it pushed its registers for an interrupt (${name})`;
    if (by === 'system call') return `by the system call ${name}`;
    return by === 'DMA' && !name?.includes('DMA') ? `by the DMA of ${name}` : `by ${name}`;
}

/** @param {Level} level */
function makeExcerpt({ excerpt = [], line, file }) {
    const lines = excerpt.map(([number, text]) =>
        make(
            'tr',
            { className: number === line ? 'selected' : '' },
            makeCell('number dim', String(number)),
            makeCell('code source', text),
        ),
    );
    if (lines.length) return [make('p', { className: 'dim' }, `${file}, as it is now`), make('table', {}, ...lines)];
    return file ? [make('p', { className: 'dim' }, `To see the text of ${file}, view its folder too.`)] : [];
}

/** A click on a level shows its source. @param {Level[]} stack */
function makeStack(stack, showsSource = true) {
    const excerpt = make('div', { className: 'excerpt' });
    const choose = (/** @type {number} */ chosen) => {
        rows.forEach((row, index) => row.classList.toggle('selected', index === chosen));
        excerpt.replaceChildren(...makeExcerpt(stack[chosen]));
    };
    const rows = stack.map((level, index) => {
        const remarks = [
            ...(level.inlined_in ?? []).map((outer) => `inlined in ${outer.function} ${lineText(outer)}`),
            level.interrupted_by && `interrupted by ${level.interrupted_by}`,
            level.inferred && 'inferred',
        ];
        return make(
            'tr',
            showsSource ? { className: 'choice', onclick: () => choose(index) } : {},
            makeCell('number dim', `#${index}`),
            makeCell('code dim', pcText(level.pc)),
            makeCell('code', level.function ?? ''),
            make('td', { className: 'code where', title: level.file ?? '' }, lineText(level)),
            makeNoteCell(remarks.filter(Boolean).join(', ')),
        );
    });
    const telling = [stack.findIndex((level) => level.excerpt?.length), stack.findIndex((level) => level.file)];
    if (showsSource) choose(telling.find((index) => index >= 0) ?? 0);
    return [make('table', { className: 'stack' }, ...rows), excerpt];
}

/** Those that are not as in `other` are marked. @param {Record<string, number>} registers */
export function makeRegisters(registers, other = registers) {
    const digits = Object.values(registers).some((value) => value > 0xffff) ? 8 : 2;
    const items = Object.entries(registers).map(([name, value]) =>
        make(
            'li',
            { className: other[name] === value ? '' : 'changed' },
            make('span', { className: 'dim' }, name),
            hex(value, digits).toUpperCase(),
        ),
    );
    return make('ul', { className: `registers code digits-${digits}` }, ...items);
}

/** @param {Spot} spot @param {(Node | string)[]} after What follows the instruction on its line. */
export function makeSpot({ instruction, stack, thread }, after = [], showsSource = true) {
    if (!instruction) return [];
    const line = make(
        'p',
        { className: 'instruction' },
        make('code', { className: 'dim' }, pcText(instruction.pc)),
        make('code', { className: 'assembly' }, instruction.text ?? ''),
        make('span', { className: 'dim' }, thread ? `in the thread “${thread.name}”` : ''),
        ...after,
    );
    return stack?.length ? [line, ...makeStack(stack, showsSource)] : [line];
}
