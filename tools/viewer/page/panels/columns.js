// Everything that the trace holds. Each column leads to the place where it is best seen.
import { make, whenChanged } from '../dom.js';
import { addressText, plural } from '../format.js';
import { chosenSide, repaint, update, watch } from '../session.js';
import { showEvents } from './events.js';
import { meaningOf } from './meanings.js';
import { showAddress } from './memory.js';
import { makeCell, makeNoteCell, makeTools } from './parts.js';

/** @typedef {import('../api.js').Column} Column */

const filter = make('input', { id: 'column-filter', className: 'wide', type: 'search', ariaLabel: 'Filter columns' });
const table = make('table', { id: 'column-rows' });

/** @param {Column} column @returns {[label: string, go: () => void]} */
export function wayTo({ name, kind, clock, ranges }) {
    if (kind === 'memory') return ['Memory', () => showAddress(ranges?.[0]?.address ?? 0)];
    if (clock !== 'frame') return ['Listing', () => update({ tab: 'listing' })];
    return kind === 'event' ? ['Events', () => showEvents(name)] : ['Watch', () => watch(name)];
}

/** @param {Column} column */
function describe(column) {
    const { ranges = [] } = column;
    if (!ranges.length) return meaningOf(column);
    const bytes = ranges.reduce((sum, { size }) => sum + size, 0);
    return `${plural(bytes, 'byte')} of memory, from ${addressText(ranges[0].address)}`;
}

/** Those whose name or meaning has each of the words. @param {Column[]} columns @param {string} text */
export function findColumns(columns, text) {
    const words = text.toLowerCase().split(/\s+/);
    return columns.filter((column) => {
        const all = `${column.name} ${column.kind} ${describe(column)}`.toLowerCase();
        return words.every((word) => all.includes(word));
    });
}

const build = whenChanged(() => {
    const rows = findColumns(chosenSide().info.columns, filter.value).map((column) => {
        const [label, onclick] = wayTo(column);
        return make(
            'tr',
            { className: 'choice', onclick },
            makeCell('code', column.name),
            makeNoteCell(describe(column)),
            makeCell('number dim', column.bytes ? `${Math.ceil(column.bytes / 1024).toLocaleString('en')} KiB` : ''),
            makeCell('', make('button', { className: 'link' }, label)),
        );
    });
    table.replaceChildren(...rows);
});

filter.placeholder = 'Filter by name or meaning';
filter.oninput = repaint;

/** @type {import('../tabs.js').Panel} */
export const columnsPanel = {
    id: 'columns',
    title: 'Columns',
    isOfOneSide: true,
    parts: [makeTools(filter), make('div', { className: 'scroll' }, table)],
    paint: () => build(chosenSide().name, chosenSide().info.revision, filter.value),
};
