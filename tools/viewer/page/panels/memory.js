// Memory on this frame, with the bytes that it changed, their notes and their symbols.
import { get, requestJob } from '../api.js';
import { complain, make, setText, whenChanged } from '../dom.js';
import { Feed } from '../feed.js';
import { addressText } from '../format.js';
import { addKeys, pressKey } from '../keys.js';
import { chosenSide, frameOf, repaint, session, update, watch } from '../session.js';
import { frontPanel } from '../tabs.js';
import { HexGrid, ROW_BYTES } from './hex.js';
import { MemoryWindow } from './memory-window.js';
import { makeButton, makeEntry, makeTools } from './parts.js';
import { explain } from './why.js';

/** @typedef {import('./memory-window.js').Bytes} Bytes */

const ADDRESS_SPACE = 2 ** 32;
const WHEEL_PIXELS_A_ROW = 30;
const MOST_RANGES_SEARCHED = 8;
/** @type {[size: string, bytes: number, read: (view: DataView) => number | string][]} */
const READINGS = [
    ['u8', 1, (view) => view.getUint8(0)],
    ['u16', 2, (view) => view.getUint16(0, true)],
    ['u32', 4, (view) => view.getUint32(0, true)],
    ['f32', 4, (view) => view.getFloat32(0, true).toPrecision(6)],
];

const ownBytes = new MemoryWindow();
const otherBytes = new MemoryWindow();
/** @type {Feed<{ address: number, names: string[] }>} */
const nameFeed = new Feed('names', { settles: true, looksBack: true });
const grid = new HexGrid();
const areaChoice = make('select', { id: 'memory-area', ariaLabel: 'Area of memory' });
const entry = makeEntry('Go to an address or name (G)', (text) => goToValue(text).catch(complain));
const slider = make('input', { type: 'range', step: String(ROW_BYTES), ariaLabel: 'Place in the area', tabIndex: -1 });
const status = make('span', { id: 'memory-status', className: 'dim' });
const about = make('p', { id: 'byte-about' });
const readings = READINGS.map(([size]) => makeButton('', () => watch(`${addressText(chosen)}:${size}`), 'chip code'));
const why = makeButton('Why?', () => explain(valueAt(chosen)));

let top = 0;
let chosen = -1;
let wheelPixels = 0;
/** The areas that `top` was chosen among. */
let layout = '';
/** The selected value that the view last went to. */
let followedValue = '';

/** @param {import('../side.js').Side} side */
export const areasOf = (side) =>
    side.info.columns.flatMap(({ name, ranges = [] }) => {
        const last = ranges.at(-1);
        return last ? [{ name, from: ranges[0].address, end: last.address + last.size }] : [];
    });

const rowOf = (/** @type {number} */ address) => address - (address % ROW_BYTES);
const areaAt = (/** @type {number} */ address) =>
    areasOf(chosenSide()).find(({ from, end }) => rowOf(from) <= address && address < end);
const layoutOf = () => JSON.stringify(areasOf(chosenSide()));

/** @param {number} address */
function scrollTo(address) {
    top = rowOf(Math.max(0, Math.min(ADDRESS_SPACE - grid.size, address)));
    layout = layoutOf();
    repaint();
}

/** @param {number} address */
function choose(address) {
    chosen = address;
    const start = areaAt(address)?.from ?? 0;
    const isInView = layout === layoutOf() && address >= top && address < top + grid.size;
    scrollTo(isInView ? top : Math.max(start, address - 4 * ROW_BYTES));
}

/** @param {number} address */
export function showAddress(address) {
    followedValue = session.selected;
    update({ tab: 'memory' });
    choose(address);
}

/** @param {string} value */
async function goToValue(value) {
    const side = chosenSide();
    const { address } = await get('place', { trace: side.name, value, frame: side.nearest(frameOf(side)) });
    if (address === undefined) throw new Error(`${value} is not in memory.`);
    entry.value = '';
    choose(address);
}

/** Most of a large memory stands still, so the bytes that change can be hard to come upon. */
async function goToChangedByte() {
    const side = chosenSide();
    const frame = frameOf(side);
    const isInView = chosen >= top && chosen < top + grid.size;
    const start = isInView ? rowOf(chosen) + ROW_BYTES : top;
    const later = side.info.columns
        .flatMap(({ ranges = [] }) => ranges)
        .filter((each) => each.address + each.size > start);
    const changed = `${side.nearest(frame - 1)}..${frame}`;
    // A scenario has many short ranges, and few bytes in all.
    const ranges = later.length > MOST_RANGES_SEARCHED ? [undefined] : later.sort((a, b) => a.address - b.address);
    for (const each of ranges) {
        const range = each && `${Math.max(start, each.address)}-${each.address + each.size - 1}`;
        const response = await requestJob('search', { trace: side.name, size: 'u8', range, changed }, () => true);
        /** @type {{ count: number, matches: { address: number }[] }} */
        const { count, matches } = await /** @type {Response} */ (response).json();
        const found = matches.find(({ address }) => address >= start);
        if (found) return showAddress(found.address);
        if (count > matches.length) throw new Error(`Too many bytes change on frame ${frame} to go through them.`);
    }
    throw new Error(`No later byte changes on frame ${frame}.`);
}

/** The byte, or the whole of the noted value that it is in. @param {number} address */
function valueAt(address) {
    const note = chosenSide().noteAt(address);
    return note && note.bytes <= 4 ? `${addressText(note.address)}:${note.size}` : `${addressText(address)}:u8`;
}

/** While it scrolls, the labels wait for the bytes. */
const shownTop = () => ownBytes.shown?.address ?? top;

/** @param {number} address */
const symbolAt = (address) => nameFeed.answer?.names[address - nameFeed.answer.address] ?? '';

/** @param {number} start */
function labelGrid(start) {
    const side = chosenSide();
    const near = side.info.notes.filter(({ address, bytes }) => address < start + grid.size && address + bytes > start);
    near.sort((a, b) => b.address - a.address);
    const labelAt = (/** @type {number} */ at) => {
        const note = near.find(({ address, bytes }) => address <= at && at < address + bytes);
        const label = note?.label || symbolAt(at);
        return { label, isNoted: label !== '' };
    };
    grid.label(start, labelAt, Math.max(...areasOf(side).map(({ end }) => (end - 1).toString(16).length), 4));
}

const relabel = whenChanged(() => labelGrid(shownTop()));

const buildAreas = whenChanged(() =>
    areaChoice.replaceChildren(...areasOf(chosenSide()).map(({ name, from }) => new Option(name, String(from)))),
);

const placeSlider = whenChanged(() => {
    const area = areaAt(top);
    areaChoice.value = String(area?.from);
    slider.disabled = !area;
    if (area) Object.assign(slider, { min: rowOf(area.from), max: rowOf(Math.max(top, area.end - grid.size + 15)) });
    slider.value = String(top);
});

/** @param {Bytes | undefined} shown */
function paintChosen(shown) {
    const note = chosenSide().noteAt(chosen);
    const names = [addressText(chosen), symbolAt(chosen), note?.text.replace(/\s*\n\s*/g, ' · ')];
    about.title = note?.text ?? '';
    setText(about, chosen < 0 ? 'Click a byte for its value, and twice for why.' : names.filter(Boolean).join('  '));
    why.hidden = chosen < 0;
    const offset = chosen - (shown?.address ?? Infinity);
    READINGS.forEach(([size, length, read], index) => {
        const bytes = offset < 0 ? [] : (shown?.bytes.slice(offset, offset + length) ?? []);
        const known = bytes.filter((byte) => byte !== null);
        readings[index].hidden = known.length < length;
        if (known.length < length) return;
        setText(readings[index], `${size} ${read(new DataView(Uint8Array.from(known).buffer))}`);
    });
}

function paint() {
    const side = chosenSide();
    const other = session.sides.find((each) => each !== side);
    if (layout !== layoutOf()) [top, chosen, layout] = [rowOf(areasOf(side)[0]?.from ?? 0), -1, layoutOf()];
    if (!grid.size) grid.fit();
    // A selected value may well be a column, with no address to go to.
    if (session.selected && session.selected !== followedValue) goToValue(session.selected).catch(() => {});
    followedValue = session.selected;
    const range = { address: top, size: grid.size };
    const shown = ownBytes.follow(side, range);
    const rival = other && otherBytes.follow(other, range);
    const isPair = other && shown && rival?.address === shown.address;
    const isAligned = isPair && rival.frame - other.shift === shown.frame - side.shift;
    nameFeed.ask({ trace: side.name, ...range });
    buildAreas(layout);
    placeSlider(layout, top, grid.size);
    relabel(shownTop(), grid.size, side.name, side.info.set.version, nameFeed.arrivals);
    grid.fill(shown, isAligned ? rival : undefined, chosen - shownTop());
    grid.element.dataset.frame = String(shown?.frame);
    paintChosen(shown);
    setText(status, side.has(frameOf(side)) ? ownBytes.feed.error : 'This trace has no such frame.');
}

/** @param {MouseEvent} event */
const addressUnder = ({ target }) => Number(/** @type {HTMLElement} */ (target).dataset.address ?? NaN);

grid.element.onclick = (/** @type {MouseEvent} */ event) => {
    if (Number.isNaN(addressUnder(event))) return;
    chosen = addressUnder(event);
    followedValue = valueAt(chosen);
    update({ selected: followedValue });
};
grid.element.ondblclick = (/** @type {MouseEvent} */ event) => {
    if (!Number.isNaN(addressUnder(event))) explain(valueAt(addressUnder(event)));
};
grid.element.onwheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    wheelPixels += event.deltaY;
    scrollTo(top + Math.trunc(wheelPixels / WHEEL_PIXELS_A_ROW) * ROW_BYTES);
    wheelPixels %= WHEEL_PIXELS_A_ROW;
};
new ResizeObserver(() => {
    grid.fit();
    repaint();
}).observe(grid.element);
slider.oninput = () => scrollTo(Number(slider.value));
slider.onchange = () => slider.blur();
areaChoice.onchange = () => {
    areaChoice.blur();
    scrollTo(Number(areaChoice.value));
};
for (const reading of readings) reading.title = 'Watch it';

addKeys('G', 'Go to an address or name in memory', {
    g() {
        update({ tab: 'memory' });
        // The field can take the focus once the paint has shown it.
        queueMicrotask(() => entry.focus());
    },
});
addKeys('C', 'The next byte of memory that changes on this frame', { c: goToChangedByte });
addKeys(
    'Page Up, Page Down',
    'A page of memory',
    {
        pageup: () => scrollTo(top - grid.size),
        pagedown: () => scrollTo(top + grid.size),
    },
    () => frontPanel() === memoryPanel,
);

/** @type {import('../tabs.js').Panel} */
export const memoryPanel = {
    id: 'memory',
    title: 'Memory',
    isOfOneSide: true,
    parts: [
        makeTools(
            areaChoice,
            entry,
            makeButton('Next changed', () => pressKey('c')),
            status,
        ),
        make('div', { id: 'hex-box', className: 'grows' }, grid.element, slider),
        make('div', { id: 'byte-detail' }, about, makeTools(...readings, why)),
    ],
    applies: () => session.sides.some((side) => areasOf(side).length > 0),
    paint,
};
