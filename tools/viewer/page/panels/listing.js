// The instructions that ran, around one that is chosen. Stepping into another frame takes the playhead along.
import { complain, make, whenChanged } from '../dom.js';
import { Feed } from '../feed.js';
import { hex } from '../format.js';
import { addKeys } from '../keys.js';
import { chosenSide, frameOf, goTo, repaint, session, update } from '../session.js';
import { frontPanel } from '../tabs.js';
import { isStepped, lineText, makeListingRow, pcText } from './instructions.js';
import { makeButton, makeEntry, makeTools, paintFeed, reveal } from './parts.js';

/**
 * @typedef {import('./instructions.js').Row} Row
 * @typedef {{ frame?: number, cycle?: number, line?: number, step?: number }} Place
 */

/** More are fetched when the chosen row comes this near to an end. */
const MARGIN_ROWS = 25;

/** @type {Feed<{ rows: Row[] }>} */
const feed = new Feed('listing', { settles: true, looksBack: true });
const table = make('table', { id: 'listing-rows', className: 'listing' });
const status = make('span', { id: 'listing-status', className: 'dim' });
const detail = make('div', { id: 'listing-detail', className: 'code' });
const entry = makeEntry('Go to', enter);

/** @type {Place} Where the fetched rows are centred. */
let anchor = {};
/** @type {string | undefined} The chosen row's place, as JSON. Without it, the anchor's row is chosen. */
let chosen;
/** The trace and frame that the choice belongs to. */
let followed = '';
/** Steps that went past the rows at hand, and are taken when more have come. */
let owed = 0;

/** What an instruction's place is counted in, if the trace has any. @param {import('../side.js').Side} side */
export function listingUnit(side) {
    const { info } = side;
    if (info.columns.some(({ clock }) => clock === 'instruction')) return 'line';
    if (info.columns.some(({ clock }) => clock === 'cycle')) return 'cycle';
    return isStepped(side) ? 'step' : undefined;
}

/** @param {Place} row @returns {Place} */
function placeOf(row) {
    const unit = listingUnit(chosenSide()) ?? 'cycle';
    return unit === 'step' ? { frame: row.frame, step: row.step } : { [unit]: row[unit] };
}

const whereabouts = () => `${chosenSide().name} ${frameOf(chosenSide())}`;
const keyOf = (/** @type {Row} */ row) => JSON.stringify(placeOf(row));

function chosenIndex() {
    const rows = feed.answer?.rows ?? [];
    if (chosen) return rows.findIndex((row) => keyOf(row) === chosen);
    return feed.isCurrent ? rows.findIndex((row) => !row.is_before) : -1;
}

/** @param {number | undefined} frame The side's own. A log's frames are not the trace's. */
function bringPlayhead(frame) {
    if (frame !== undefined && listingUnit(chosenSide()) !== 'line') goTo(frame - chosenSide().shift);
    followed = whereabouts();
}

/** @param {Place} place @param {number} [side] */
export function showInstruction(place, side = session.side) {
    update({ tab: 'listing', side });
    [anchor, chosen, owed] = [placeOf(place), undefined, 0];
    bringPlayhead(place.frame);
}

/** @param {number} index */
function choose(index) {
    const rows = feed.answer?.rows ?? [];
    const row = rows[Math.max(0, Math.min(rows.length - 1, index))];
    if (!row) return;
    chosen = keyOf(row);
    owed = index - rows.indexOf(row);
    if (feed.isCurrent && (index < MARGIN_ROWS || index >= rows.length - MARGIN_ROWS)) anchor = placeOf(row);
    bringPlayhead(row.frame);
    repaint();
}

/** @param {number} count */
function step(count) {
    if (chosenIndex() >= 0) choose(chosenIndex() + owed + count);
}

function takeOwedSteps() {
    const before = chosen;
    const wasCentred = JSON.stringify(anchor) === chosen;
    step(0);
    // The rows are centred on the chosen one, so there are none beyond it.
    if (chosen === before && wasCentred) owed = 0;
}

/** @param {string} text */
function enter(text) {
    const unit = listingUnit(chosenSide()) ?? 'cycle';
    if (!/^\d+$/.test(text)) return complain(`A ${unit} is a number, not '${text}'.`);
    return showInstruction({ frame: frameOf(chosenSide()), [unit]: Number(text) });
}

const build = whenChanged(() => {
    const rows = feed.answer?.rows ?? [];
    // A replayed row has what its instruction changed, and a recorded one the registers from before it.
    const isReplayed = listingUnit(chosenSide()) === 'step';
    const elements = rows.map((row, index) => {
        const element = makeListingRow(row, isReplayed ? undefined : rows[index - 1]);
        const beginsFrame = index > 0 && row.line === undefined && row.frame !== rows[index - 1].frame;
        return Object.assign(element, {
            className: beginsFrame ? 'choice begins-frame' : 'choice',
            onclick: () => choose(index),
        });
    });
    table.replaceChildren(...elements);
});

/** @param {Row} row */
function describe(row) {
    const place = Object.entries({ frame: row.line === undefined ? row.frame : undefined, ...placeOf(row) });
    const where = place.flatMap(([unit, number]) => (number === undefined ? [] : [`${unit} ${number}`]));
    const bank = row.bank === undefined || row.bank < 0 ? '' : `bank ${row.bank}`;
    const cycles = (row.bus ?? []).map(({ kind, address, data }) =>
        make('span', { className: `cycle ${kind}` }, `${kind} $${pcText(address)} = $${hex(data, 2).toUpperCase()}`),
    );
    return [
        make('p', {}, [...where, bank, lineText(row.source)].filter(Boolean).join(' · ')),
        make('p', {}, ...cycles),
    ];
}

const mark = whenChanged(() => {
    const index = chosenIndex();
    const row = feed.answer?.rows[index];
    table.querySelector('.selected')?.classList.remove('selected');
    table.rows[index]?.classList.add('selected');
    detail.replaceChildren(...(row ? describe(row) : []));
    reveal(table.rows[index]);
    // A cycle that was typed may lie in any frame.
    if (row && !chosen && anchor.cycle !== undefined) bringPlayhead(row.frame);
});

function paint() {
    const side = chosenSide();
    if (followed !== whereabouts()) [anchor, chosen, owed] = [{ frame: frameOf(side) }, undefined, 0];
    followed = whereabouts();
    entry.placeholder = `Go to ${listingUnit(side)}`;
    feed.ask({ trace: side.name, ...anchor });
    paintFeed(feed, status, table, 'Listing…', feed.answer?.rows.length ? '' : 'No instruction ran from here on.');
    if (chosen) table.ariaBusy = 'false';
    build(feed.arrivals);
    mark(feed.arrivals, chosenIndex());
    if (owed && feed.isCurrent) takeOwedSteps();
}

addKeys(
    '↑ ↓',
    'One instruction, in the listing; with Shift 10',
    {
        arrowup: ({ shiftKey }) => step(shiftKey ? -10 : -1),
        arrowdown: ({ shiftKey }) => step(shiftKey ? 10 : 1),
    },
    () => frontPanel() === listingPanel,
);

/** @type {import('../tabs.js').Panel} */
export const listingPanel = {
    id: 'listing',
    title: 'Listing',
    isOfOneSide: true,
    parts: [
        makeTools(
            makeButton('↑ Back', () => step(-1)),
            makeButton('↓ Step', () => step(1)),
            entry,
            status,
        ),
        make('div', { className: 'scroll grows' }, table),
        detail,
    ],
    applies: () => session.sides.some(listingUnit),
    paint,
};
