// What happened around the playhead: output, system calls, loads, pokes and the like.
import { make, whenChanged } from '../dom.js';
import { Feed } from '../feed.js';
import { chosenSide, frameOf, goTo, repaint, session, update } from '../session.js';
import { eventTitle, hasEvents, isBookkeeping, rankOf, signalEventText } from './meanings.js';
import { makeButton, makeCell, makeTools, paintFeed, reveal } from './parts.js';

/**
 * @typedef {{ frame: number, place: number, column: string, text: string, is_cut: boolean }} Row
 * @typedef {{ rows: Row[], has_earlier: boolean, has_later: boolean }} Events
 */

/** @type {Feed<Events>} */
const feed = new Feed('events', { settles: true });
const filter = make('input', { id: 'event-filter', className: 'wide', type: 'search', ariaLabel: 'Filter events' });
const status = make('span', { id: 'event-status', className: 'dim' });
const chips = make('div', { id: 'event-columns', className: 'tools' });
const table = make('table', { id: 'event-rows' });
const earlier = makeButton('Earlier', () => turnPage(0), 'more');
const later = makeButton('Later', () => turnPage(-1), 'more');

/** @type {string[]} With none, it is all but the bookkeeping. */
let chosen = [];
/** @type {{ frame: number, place?: number }} Where the fetched rows are centred. */
let anchor = { frame: 0 };
let scrolledFor = 0;
/** What the anchor was last chosen for. */
let followed = { frame: -1, question: '' };

/** A column that holds nothing is not offered, unless it was chosen in another trace. */
const offered = () =>
    chosenSide()
        .info.columns.filter((column) => hasEvents(column) && (column.bytes > 0 || chosen.includes(column.name)))
        .map(({ name }) => name);

function shownColumns() {
    const own = offered().filter((name) => chosen.includes(name));
    const usual = offered().filter((name) => !isBookkeeping(name));
    return own.length ? own : usual;
}

/** @param {string} column */
export function showEvents(column) {
    chosen = [column];
    update({ tab: 'events' });
}

/** @param {number} index Of the row that the next page is centred on. */
function turnPage(index) {
    const { frame, place } = feed.answer?.rows.at(index) ?? anchor;
    anchor = { frame, place };
    repaint();
}

/** @param {number} frame */
function isCovered(frame) {
    const { rows = [], has_earlier: hasEarlier, has_later: hasLater } = feed.answer ?? {};
    return (!hasEarlier || frame > rows[0].frame) && (!hasLater || frame < rows[rows.length - 1].frame);
}

const buildChips = whenChanged(() => {
    const makeChip = (/** @type {string} */ name) => {
        const toggle = () => {
            chosen = chosen.includes(name) ? chosen.filter((each) => each !== name) : [...chosen, name];
            repaint();
        };
        const chip = makeButton(eventTitle(name), toggle, shownColumns().includes(name) ? 'chip' : 'chip dim');
        return Object.assign(chip, { title: name, ariaPressed: String(chosen.includes(name)) });
    };
    const names = offered().sort((a, b) => rankOf(a) - rankOf(b));
    chips.replaceChildren(...names.map(makeChip));
});

/** @param {Row} row @param {number} index @param {Row[]} rows */
function makeRow({ frame, column, text, is_cut: isCut }, index, rows) {
    const element = make(
        'tr',
        { className: 'choice' },
        makeCell(frame === rows[index - 1]?.frame ? 'number again' : 'number', String(frame)),
        makeCell('dim', eventTitle(column)),
        makeCell('code text', signalEventText(column, text) ?? `${text}${isCut ? '…' : ''}`),
    );
    element.dataset.column = column;
    element.onclick = () => {
        goTo(frame - chosenSide().shift);
        followed.frame = frame;
    };
    return element;
}

const buildRows = whenChanged(() => {
    table.replaceChildren(...(feed.answer?.rows ?? []).map(makeRow));
    earlier.hidden = !feed.answer?.has_earlier;
    later.hidden = !feed.answer?.has_later;
});

const mark = whenChanged(() => {
    const rows = feed.answer?.rows ?? [];
    const now = frameOf(chosenSide());
    rows.forEach(({ frame }, index) => {
        table.rows[index].classList.toggle('selected', frame === now);
        table.rows[index].classList.toggle('future', frame > now);
    });
});

function scroll() {
    const rows = feed.answer?.rows ?? [];
    const { frame, place = 0 } = anchor.place === undefined ? { frame: frameOf(chosenSide()) } : anchor;
    const index = rows.findIndex((row) => row.frame > frame || (row.frame === frame && row.place >= place));
    reveal(table.rows[index < 0 ? rows.length - 1 : index]);
}

function paint() {
    const side = chosenSide();
    const frame = side.nearest(frameOf(side));
    const query = { trace: side.name, column: shownColumns(), word: filter.value.match(/\S+/g) ?? [] };
    const question = JSON.stringify(query);
    // An answer is seen through before the next is asked for, or none would come during play.
    const hasMoved = question !== followed.question || (frame !== followed.frame && feed.isCurrent);
    if (hasMoved && (question !== followed.question || anchor.place !== undefined || !isCovered(frame)))
        anchor = { frame };
    if (hasMoved) followed = { frame, question };
    feed.ask({ ...query, ...anchor });
    const none = filter.value ? 'No event has that text.' : 'There are none in this trace.';
    paintFeed(feed, status, table, filter.value ? 'Searching…' : '', feed.answer?.rows.length ? '' : none);
    buildChips(offered(), chosen);
    buildRows(feed.arrivals);
    mark(feed.arrivals, frameOf(side));
    if (hasMoved || feed.arrivals !== scrolledFor) scroll();
    scrolledFor = feed.arrivals;
}

filter.placeholder = 'Filter by words; -word leaves out';
filter.oninput = repaint;

/** @type {import('../tabs.js').Panel} */
export const eventsPanel = {
    id: 'events',
    title: 'Events',
    isOfOneSide: true,
    parts: [makeTools(filter, status), chips, make('div', { className: 'scroll grows' }, earlier, table, later)],
    applies: () => session.sides.some(({ info }) => info.columns.some(hasEvents)),
    paint,
};
