// Watched values, and then every recorded address that has a code note. A filter finds signals too.
import { entryAt, get } from '../api.js';
import { byId, complain, fieldById, make, setText, whenChanged } from '../dom.js';
import { addressText, decimalText, hexText, parseValueName } from '../format.js';
import { addKeys } from '../keys.js';
import { frameOf, onPaint, repaint, session, update, watch } from '../session.js';
import { findColumns, wayTo } from './columns.js';
import { meaningOf } from './meanings.js';
import { explain } from './why.js';

const MOST_NOTES_SHOWN = 400;

const field = fieldById('watch');
/** @type {{ name: string, element: HTMLElement, cells: HTMLElement[], hex: HTMLElement, remark: HTMLElement,
 *     label: string }[]} */
let rows = [];

function listNames() {
    const [side] = session.sides;
    const words = field.value.trim().toLowerCase();
    const noted = side.info.notes
        .filter(({ address, text }) => `${addressText(address)} ${text}`.toLowerCase().includes(words))
        .filter(({ recorded }) => recorded)
        .slice(0, MOST_NOTES_SHOWN)
        .map(({ address, size }) => `${addressText(address)}:${size}`);
    const columns = words ? findColumns(side.info.columns, words) : [];
    const signals = columns.filter(({ kind, clock }) => kind === 'signal' && clock === 'frame').map(({ name }) => name);
    const selected = session.selected && !noted.includes(session.selected) ? [session.selected] : [];
    return [...new Set([...session.watches, ...selected, ...noted, ...signals])];
}

/** @param {string} name */
function makeRow(name) {
    const { address } = parseValueName(name);
    const column = session.sides[0].info.columns.find((each) => each.name === name);
    const note = session.sides[0].noteAt(address);
    const pinned = session.watches.includes(name);
    const pin = make(
        'button',
        { className: 'plain dim', ariaLabel: `${pinned ? 'Unpin' : 'Pin'} ${name}` },
        pinned ? '★' : '☆',
    );
    pin.onclick = (event) => {
        event.stopPropagation();
        if (pinned) update({ watches: session.watches.filter((each) => each !== name), selected: '' });
        else watch(name);
    };
    const cells = session.sides.map((_, side) => {
        const ask = () => {
            update({ side });
            explain(name);
        };
        return make('td', column ? { className: 'number' } : { className: 'number explained', onclick: ask });
    });
    const hex = make('td', { className: 'number dim', hidden: cells.length > 1 });
    const label = column ? meaningOf(column) : (note?.label ?? '');
    const remark = make('td', { className: 'note', title: note?.text ?? label });
    const element = make(
        'tr',
        { onclick: () => update({ selected: name }) },
        make('td', {}, pin),
        make('td', { className: 'code name', title: name }, name),
        ...cells,
        hex,
        remark,
    );
    element.dataset.name = name;
    return { name, element, cells, hex, remark, label };
}

const build = whenChanged(() => {
    rows = listNames().map(makeRow);
    byId('value-table').replaceChildren(...rows.map(({ element }) => element));
});

/** @param {(typeof rows)[0]} row */
function paintRow({ name, element, cells, hex, remark, label }) {
    const readings = session.sides.map((side, index) => {
        const frame = frameOf(side);
        const frames = side.framesAt(frame);
        const [since, value] = entryAt(frames?.values[name], frame) ?? [];
        const error = frames?.errors[name];
        setText(cells[index], error ? '?' : decimalText(value));
        cells[index].title = error ?? '';
        cells[index].classList.toggle('changed', since === frame && since !== side.info.first_frame);
        return value;
    });
    setText(hex, hexText(readings[0]));
    const failures = cells.map((cell) => cell.title).filter(Boolean);
    const reason = failures.length === cells.length ? failures[0].replace(`${session.sides[0].name}: `, '') : '';
    setText(remark, [label, reason].filter(Boolean).join(' · '));
    element.classList.toggle('selected', name === session.selected);
    element.classList.toggle('differs', !failures.length && readings.length > 1 && readings[0] !== readings[1]);
}

export const shownValues = () => rows.map(({ name }) => name);

addKeys('W', 'Find a value, or watch an address or column', { w: () => field.focus() });
field.oninput = repaint;

/** What the trace knows by that very name comes before the first thing that the filter found. @param {string} text */
async function enter(text) {
    const [side] = session.sides;
    const { name, address } = parseValueName(text);
    const column = side.info.columns.find((each) => each.name === name);
    if (column) return wayTo(column)[1]();
    if (address !== undefined) return watch(name);
    const found = listNames().find((each) => !session.watches.includes(each) && each !== session.selected);
    const [described] = findColumns(side.info.columns, name);
    try {
        await get('place', { trace: side.name, value: name, frame: side.nearest(session.frame) });
        return watch(name);
    } catch (error) {
        if (found) return watch(found);
        if (described) return wayTo(described)[1]();
        throw error;
    }
}

byId('watch-form').onsubmit = (event) => {
    event.preventDefault();
    if (!field.value.trim()) return;
    enter(field.value).then(() => {
        field.value = '';
        field.blur();
        repaint();
    }, complain);
};

onPaint(() => {
    const { sides, watches } = session;
    if (!sides.length) return;
    build(
        sides.map(({ name, info }) => [name, info.version, info.set.version]),
        watches,
        field.value,
        session.selected,
    );
    rows.forEach(paintRow);
});
