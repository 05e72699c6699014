// Finding an address by how it behaved. Each step holds the frame of the step before against the playhead's.
import { entryAt } from '../api.js';
import { complain, make, setText, whenChanged } from '../dom.js';
import { Feed } from '../feed.js';
import { addressText, decimalText, plural } from '../format.js';
import { chosenSide, frameOf, repaint, session, watch } from '../session.js';
import { areasOf } from './memory.js';
import { makeButton, makeCell, makeEntry, makeFrameLink, makeNoteCell, makeTools, paintFeed } from './parts.js';

/**
 * @typedef {{ address: number, size: string, name?: string, values: import('../format.js').Reading[] }} Match
 * @typedef {{ behaviour: string, condition: string, label: string }} Step
 */

const SIZES = 'u8 u16 u32 s8 s16 s32 u16be u32be bcd8 bcd16 f32 f32be nibble bit'.split(' ');
const CHANGES = { rose: 'Rose', fell: 'Fell', changed: 'Changed', stayed: 'Is the same', still: 'Never moved' };
/** With this few, each match is followed as the playhead moves. */
const MOST_FOLLOWED = 24;
const MOST_FRAMES_SHOWN = 5;

/** @type {Feed<{ count: number, partial?: boolean, frames: number[], matches: Match[] }>} */
const feed = new Feed('search', { looksBack: true });
const size = make('select', { id: 'search-size', ariaLabel: 'Size' }, ...SIZES.map((name) => new Option(name)));
const area = make('select', { id: 'search-area', ariaLabel: 'Area to search' });
const since = make('span', { id: 'search-since', className: 'wide' });
const amount = make('input', { id: 'search-by', size: 7, placeholder: 'by any', ariaLabel: 'By how much' });
const changes = Object.entries(CHANGES).map(([behaviour, label]) => makeButton(label, () => addChange(behaviour)));
const equals = makeEntry('A number, or 3..5', addEquality);
const stepList = make('ul', { id: 'search-steps', className: 'tools' });
const status = make('p', { id: 'search-status' });
const table = make('table', { id: 'search-matches' });

/** @type {Step[]} */
let steps = [];
/** The frame that the next step starts from. */
let start = 0;
let searched = '';
/** @type {{ name: string, cell: HTMLElement }[]} */
let followed = [];

const now = () => frameOf(chosenSide());
const span = () => [Math.min(start, now()), Math.max(start, now())];

/** @param {Step[]} newSteps */
function setSteps(newSteps, newStart = now()) {
    [steps, start] = [newSteps, newStart];
    repaint();
}

/** @param {string} behaviour */
function addChange(behaviour) {
    const [from, to] = span();
    const by = ['rose', 'fell'].includes(behaviour) ? amount.value.trim() : '';
    const label = `${behaviour} ${by && `by ${by} `}from ${from} to ${to}`;
    amount.value = '';
    setSteps([...steps, { behaviour, condition: `${from}..${to}${by && `=${by}`}`, label }]);
}

/** @param {string} number */
function addEquality(number) {
    if (!number) return complain('Type the number that it is on this frame.');
    equals.value = '';
    return setSteps([
        ...steps,
        { behaviour: 'equals', condition: `${now()}=${number}`, label: `${number} at ${now()}` },
    ]);
}

const buildAreas = whenChanged(() =>
    area.replaceChildren(new Option('All memory', ''), ...areasOf(chosenSide()).map(({ name }) => new Option(name))),
);

const buildSteps = whenChanged(() => {
    const items = steps.map((step) => {
        const remove = makeButton(
            '×',
            () =>
                setSteps(
                    steps.filter((each) => each !== step),
                    start,
                ),
            'plain dim',
        );
        remove.ariaLabel = `Remove ${step.label}`;
        return make('li', { className: 'chip' }, step.label, remove);
    });
    stepList.replaceChildren(...items);
});

const buildMatches = whenChanged(() => {
    const { frames = [], matches = [], count = 0 } = (steps.length && feed.answer) || {};
    const side = chosenSide();
    const isFollowed = count <= MOST_FOLLOWED;
    followed = [];
    const rows = matches.map((match) => {
        const name = `${addressText(match.address)}:${match.size}`;
        const cell = makeCell('number now');
        const note = side.noteAt(match.address);
        if (isFollowed) followed.push({ name, cell });
        return make(
            'tr',
            { className: 'choice', title: 'Watch it', onclick: () => watch(name) },
            makeCell('code', name),
            ...match.values.slice(-MOST_FRAMES_SHOWN).map((value) => makeCell('number', decimalText(value))),
            cell,
            makeNoteCell([match.name, note?.label].filter(Boolean).join(' · ')),
        );
    });
    const heads = frames.slice(-MOST_FRAMES_SHOWN).map((frame) => makeFrameLink(frame, side, String(frame)));
    const cells = ['', ...heads, isFollowed ? 'Now' : ''].map((head) => make('th', { className: 'number' }, head));
    table.replaceChildren(...(rows.length ? [make('tr', {}, ...cells), ...rows] : []));
});

function countText() {
    const { count = 0, partial = false, matches = [] } = feed.answer ?? {};
    if (!count) return 'No address matches. Remove a step, or try another size.';
    const found = count === 1 ? '1 address matches' : `${count.toLocaleString('en')} addresses match`;
    const listed = count > matches.length ? `${found}; these are the first ${matches.length}.` : `${found}.`;
    return partial ? `${listed} More may match in the memory that was left out.` : listed;
}

function paintAnswer() {
    if (!steps.length) {
        status.className = 'dim';
        setText(status, 'Move to where the value has changed, and say how. Each step narrows the search.');
        return;
    }
    /** @type {Record<string, string[]>} */
    const conditions = {};
    for (const { behaviour, condition } of steps) (conditions[behaviour] ??= []).push(condition);
    feed.ask({ trace: chosenSide().name, size: size.value, range: area.value || undefined, ...conditions });
    status.classList.remove('dim');
    paintFeed(feed, status, table, 'Searching…', countText());
}

function paint() {
    const side = chosenSide();
    if (searched !== side.name) [steps, start, searched] = [[], now(), side.name];
    const [from, to] = span();
    buildAreas(areasOf(side));
    setText(
        since,
        from === to ? `Move on from frame ${from}` : `From frame ${from} to ${to} (${plural(to - from, 'frame')})`,
    );
    for (const button of changes) button.disabled = from === to;
    buildSteps(steps);
    paintAnswer();
    buildMatches(feed.arrivals, steps.length > 0);
    for (const { name, cell } of followed) {
        const [changedOn, value] = entryAt(side.framesAt(now())?.values[name], now()) ?? [];
        setText(cell, decimalText(value));
        cell.classList.toggle('changed', changedOn === now() && changedOn !== side.info.first_frame);
    }
}

equals.id = 'search-equals';
for (const choice of [size, area])
    choice.onchange = () => {
        choice.blur();
        repaint();
    };

/** @type {import('../tabs.js').Panel} */
export const searchPanel = {
    id: 'search',
    title: 'Search',
    isOfOneSide: true,
    parts: [
        makeTools(
            since,
            makeButton('From here', () => setSteps(steps), 'link'),
            size,
            area,
        ),
        makeTools(...changes.slice(0, 2), amount, ...changes.slice(2)),
        makeTools(
            makeButton('Is now', () => addEquality(equals.value.trim())),
            equals,
            makeButton('Start again', () => setSteps([])),
        ),
        stepList,
        status,
        make('div', { className: 'scroll' }, table),
    ],
    applies: () => session.sides.some((side) => areasOf(side).length > 0),
    values: () => followed.map(({ name }) => name),
    paint,
};
