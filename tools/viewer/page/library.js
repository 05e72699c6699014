// The list of traces, and the heading of those that are open. An item lasts as long as its trace, and only its text is
// renewed, so that a click is never lost.
import { request } from './api.js';
import { byId, complain, fieldById, make, setText, whenChanged } from './dom.js';
import { clock, plural, shortNames } from './format.js';
import { showRefusal } from './notices.js';
import { onPaint, open, repaint, session } from './session.js';

/**
 * @typedef {import('./api.js').Summary} Summary
 * @typedef {{ trace: Summary, label: string, element: HTMLElement, button: HTMLElement, lines: HTMLElement[] }} Item
 */

const list = byId('traces');
const filter = fieldById('trace-filter');
const compare = fieldById('compare');
const { compare: inNaturalOrder } = new Intl.Collator('en', { numeric: true });
/** @type {Map<string, Item>} By name, in the list's order. */
let items = new Map();
/** Counts the times that traces have come or gone. */
let arrangements = 0;
let lastAnswer = '';
let advice = { opening: /** @type {string[]} */ ([]), complete: true };

/** @param {Summary} trace */
function describe({ error, state, kind = '', first_frame: first = 0, last_frame: last, frame_rate: rate }) {
    if (last === undefined) return error ?? '…';
    const count = last - first + 1;
    const oddities = [state === 'sealed' ? '' : state, ['cut', 'stripped'].includes(kind) ? kind : ''].filter(Boolean);
    return [...oddities, clock(count / (Number(rate) / 1000 || 60)), plural(count, 'frame')].join(' · ');
}

/** @param {Summary} trace */
function choose({ name, error, notice }) {
    if (error) showRefusal(notice ?? { level: 'bad', title: 'It cannot be opened', text: error });
    else open([name]).catch(complain);
}

/** @param {Summary} trace @returns {Item} */
function makeItem(trace) {
    const lines = [make('span', { className: 'name' }), make('span')];
    const button = make('button', {}, ...lines);
    const item = { trace, label: '', element: make('li', {}, button), button, lines };
    button.onclick = () => choose(item.trace);
    return item;
}

/** @param {Item} item @param {Summary} trace @param {string} label */
function renew(item, trace, label) {
    Object.assign(item, { trace, label });
    setText(item.lines[0], label);
    setText(item.lines[1], describe(trace));
    item.lines[1].className = trace.error ? 'bad' : 'dim';
    item.button.title = [trace.name, trace.description, trace.error].filter(Boolean).join('\n');
    return item;
}

/** Those that stay are not moved. @param {Summary[]} traces In order. */
function arrange(traces) {
    const labels = shortNames(traces.map(({ name }) => name));
    const old = items;
    items = new Map(traces.map((each, i) => [each.name, renew(old.get(each.name) ?? makeItem(each), each, labels[i])]));
    for (const [name, { element }] of old) if (!items.has(name)) element.remove();
    let next = list.firstElementChild;
    let isSame = old.size === items.size;
    for (const { element } of items.values()) {
        isSame &&= element === next;
        if (element === next) next = next.nextElementSibling;
        else list.insertBefore(element, next);
    }
    if (!isSame) arrangements++;
}

/** Each word must be in the name as it is shown, or in the description. */
function applyFilter() {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const { element, label, trace } of items.values()) {
        const text = `${label} ${trace.description ?? ''}`.toLowerCase();
        const isHidden = !words.every((word) => text.includes(word));
        if (element.hidden !== isHidden) element.hidden = isHidden;
    }
}

const currentItem = () => items.get(session.sides[0]?.name);

const showCurrent = whenChanged(() => {
    list.querySelector('[aria-current]')?.removeAttribute('aria-current');
    currentItem()?.button.setAttribute('aria-current', 'true');
    currentItem()?.element.scrollIntoView({ block: 'nearest' });
});

const buildChoices = whenChanged(() => {
    const [shown, other] = session.sides.map(({ name }) => name);
    const choices = document.createDocumentFragment();
    for (const [name, { label }] of items)
        if (name !== shown) choices.append(new Option(label, name, false, name === other));
    compare.replaceChildren(new Option(other ? 'Stop comparing' : 'Compare with…', ''), choices);
});

onPaint(() => {
    const names = session.sides.map(({ name }) => name);
    showCurrent(names[0], Boolean(currentItem()), document.body.classList.contains('listing-traces'));
    if (document.activeElement !== compare) buildChoices(names, arrangements);
    setText(byId('title'), names.map((name) => items.get(name)?.label ?? name).join('  ↔  '));
    byId('title').title = names.join('\n');
    document.title = [...shortNames(names), 'retrace'].join(' · ');
    byId('live').hidden = !session.sides.some(({ info }) => info.state === 'recording');
    document.body.classList.toggle('empty', !names.length);
});

filter.oninput = applyFilter;
compare.onchange = () => {
    compare.blur();
    const shown = session.sides[0].name;
    (compare.value ? open([shown, compare.value]) : open([shown], session.frame)).catch(complain);
};

/** Gives the traces to open when none has been chosen, and whether every trace has been summed up. */
export async function refreshLibrary() {
    const answer = await (await request('traces', {})).text();
    // A new trace would push the one that is being clicked from under the pointer.
    if (answer === lastAnswer || list.matches(':active')) return advice;
    lastAnswer = answer;
    /** @type {{ traces: Summary[], named: string[] }} */
    const { traces, named } = JSON.parse(answer);
    arrange(traces.sort((a, b) => inNaturalOrder(a.name, b.name)));
    applyFilter();
    repaint();
    const sound = traces.find(({ error }) => !error);
    advice = {
        opening: named.length === 2 ? named : [...named, ...(sound ? [sound.name] : [])].slice(0, 1),
        complete: traces.every(({ state, error }) => state ?? error),
    };
    return advice;
}
