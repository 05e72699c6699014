// Watched values, and then every recorded address that has a code note.
import { entryAt } from '../api.js';
import { byId, fieldById, make, setText, whenChanged } from '../dom.js';
import { addressText, decimalText, hexText, parseValueName } from '../format.js';
import { addKeys } from '../keys.js';
import { frameOf, onPaint, repaint, session, update, watch } from '../session.js';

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
    return [...new Set([...session.watches, ...noted])];
}

/** @param {string} name */
function makeRow(name) {
    const { address } = parseValueName(name);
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
    const cells = session.sides.map(() => make('td', { className: 'number' }));
    const hex = make('td', { className: 'number dim', hidden: cells.length > 1 });
    const label = note?.label ?? '';
    const remark = make('td', { className: 'note', title: note?.text ?? '' });
    const element = make(
        'tr',
        { onclick: () => update({ selected: name }) },
        make('td', {}, pin),
        make('td', { className: 'code' }, name),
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
    setText(remark, failures.length === cells.length ? failures[0] : label);
    element.classList.toggle('selected', name === session.selected);
    element.classList.toggle('differs', !failures.length && readings.length > 1 && readings[0] !== readings[1]);
}

export const shownValues = () => rows.map(({ name }) => name);

addKeys('W', 'Find a value, or watch an address or column', { w: () => field.focus() });
field.oninput = repaint;
byId('watch-form').onsubmit = (event) => {
    event.preventDefault();
    const { name, address } = parseValueName(field.value);
    const isColumn = session.sides[0].info.columns.some((column) => column.name === name);
    const found =
        address !== undefined || isColumn ? name : shownValues().find((each) => !session.watches.includes(each));
    if (!found) return;
    field.value = '';
    field.blur();
    watch(found);
};

onPaint(() => {
    const { sides, watches } = session;
    if (!sides.length) return;
    build(
        sides.map(({ name, info }) => [name, info.version, info.set.version]),
        watches,
        field.value,
    );
    rows.forEach(paintRow);
});
