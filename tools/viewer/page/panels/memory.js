// Memory on this frame, with the bytes that it changed, their notes and their symbols.
import { get } from '../api.js';
import { complain, make, setText, whenChanged } from '../dom.js';
import { Feed, SETTLE_MILLISECONDS } from '../feed.js';
import { addressText, decimalText } from '../format.js';
import { addKeys } from '../keys.js';
import { chosenSide, frameOf, repaint, session, update, watch } from '../session.js';
import { HexGrid, ROW_BYTES } from './hex.js';
import { makeButton, makeEntry, makeTools } from './parts.js';
import { explain } from './why.js';

/** @typedef {import('./hex.js').Bytes} Bytes */

const ADDRESS_SPACE = 2 ** 32;
const WHEEL_PIXELS_A_ROW = 30;
/** @type {[size: string, bytes: number, read: (view: DataView) => number][]} */
const READINGS = [
    ['u8', 1, (view) => view.getUint8(0)],
    ['u16', 2, (view) => view.getUint16(0, true)],
    ['u32', 4, (view) => view.getUint32(0, true)],
    ['f32', 4, (view) => view.getFloat32(0, true)],
];

/** @type {Feed<Bytes>[]} The chosen trace's, and the other's. */
const feeds = [new Feed('memory'), new Feed('memory')];
/** @type {Feed<{ address: number, names: string[] }>} */
const nameFeed = new Feed('names', SETTLE_MILLISECONDS);
const grid = new HexGrid();
const areaChoice = make('select', { id: 'memory-area', ariaLabel: 'Area of memory' });
const entry = makeEntry('Go to an address or name (G)', (text) => goToText(text).catch(complain));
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

/** @param {import('../side.js').Side} side */
export const areasOf = (side) =>
    side.info.columns.flatMap(({ name, ranges = [] }) => {
        const last = ranges.at(-1);
        return last ? [{ name, from: ranges[0].address, end: last.address + last.size }] : [];
    });

const rowOf = (/** @type {number} */ address) => address - (address % ROW_BYTES);
const layoutOf = () => JSON.stringify(areasOf(chosenSide()));

/** @param {number} address */
function scrollTo(address) {
    top = rowOf(Math.max(0, Math.min(ADDRESS_SPACE - grid.size, address)));
    layout = layoutOf();
    repaint();
}

/** @param {number} address */
export function showAddress(address) {
    chosen = address;
    update({ tab: 'memory' });
    const start = areasOf(chosenSide()).find(({ from, end }) => from <= address && address < end)?.from ?? 0;
    const isInView = layout === layoutOf() && address >= top && address < top + grid.size;
    if (!isInView) scrollTo(Math.max(start, address - 4 * ROW_BYTES));
}

/** @param {string} value */
async function goToText(value) {
    const side = chosenSide();
    const { address } = await get('place', { trace: side.name, value, frame: frameOf(side) });
    if (address === undefined) throw new Error(`${value} is not in memory.`);
    entry.value = '';
    showAddress(address);
}

/** The byte, or the whole of the noted value that it is in. @param {number} address */
function valueAt(address) {
    const note = chosenSide().noteAt(address);
    return note && note.bytes <= 4 ? `${addressText(note.address)}:${note.size}` : `${addressText(address)}:u8`;
}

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

let labelledTop = 0;
const relabel = whenChanged(() => labelGrid(labelledTop));

const buildAreas = whenChanged(() =>
    areaChoice.replaceChildren(...areasOf(chosenSide()).map(({ name, from }) => new Option(name, String(from)))),
);

const placeSlider = whenChanged(() => {
    const areas = areasOf(chosenSide());
    const area = areas.find(({ from, end }) => rowOf(from) <= top && top < end);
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
        setText(readings[index], `${size} ${decimalText(read(new DataView(Uint8Array.from(known).buffer)))}`);
    });
}

function paint() {
    const side = chosenSide();
    const other = session.sides.find((each) => each !== side);
    if (layout !== layoutOf()) [top, chosen, layout] = [rowOf(areasOf(side)[0]?.from ?? 0), -1, layoutOf()];
    if (!grid.size) grid.fit();
    const range = { address: top, size: grid.size };
    const [feed, otherFeed] = feeds;
    const shown = feed.ask({ trace: side.name, frame: frameOf(side), ...range });
    const rival = other && otherFeed.ask({ trace: other.name, frame: frameOf(other), ...range });
    const isPair = other && shown && rival?.address === shown.address;
    const isAligned = isPair && rival.frame - other.shift === shown.frame - side.shift;
    nameFeed.ask({ trace: side.name, ...range });
    buildAreas(layout);
    placeSlider(layout, top, grid.size);
    labelledTop = shown?.address ?? top;
    relabel(labelledTop, grid.size, side.name, side.info.set.version, nameFeed.arrivals);
    grid.fill(shown, isAligned ? rival : undefined, chosen - labelledTop);
    grid.element.dataset.frame = String(shown?.frame);
    paintChosen(shown);
    setText(status, feed.error);
}

/** @param {MouseEvent} event */
const addressUnder = ({ target }) => Number(/** @type {HTMLElement} */ (target).dataset.address ?? NaN);

grid.element.onclick = (/** @type {MouseEvent} */ event) => {
    if (Number.isNaN(addressUnder(event))) return;
    chosen = addressUnder(event);
    update({ selected: valueAt(chosen) });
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
    async g() {
        update({ tab: 'memory' });
        // The field can take the focus once the paint has shown it.
        await undefined;
        entry.focus();
    },
});
addKeys('Page Up, Page Down', 'A page of memory', {
    pageup: () => scrollTo(top - grid.size),
    pagedown: () => scrollTo(top + grid.size),
});

/** @type {import('../tabs.js').Panel} */
export const memoryPanel = {
    id: 'memory',
    title: 'Memory',
    isOfOneSide: true,
    parts: [
        makeTools(areaChoice, entry, status),
        make('div', { id: 'hex-box', className: 'grows' }, grid.element, slider),
        make('div', { id: 'byte-detail' }, about, makeTools(...readings, why)),
    ],
    applies: () => session.sides.some((side) => areasOf(side).length > 0),
    paint,
};
