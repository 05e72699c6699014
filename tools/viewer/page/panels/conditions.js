// The subject's conditions on this frame: each one's truth, both sides, hits, and where a pointer led. A leaderboard
// has a section for each part, and presence for each display and macro. With two traces, each has its own columns.
import { entryAt } from '../api.js';
import { make, setText, whenChanged } from '../dom.js';
import { addressText, decimalText } from '../format.js';
import { frameOf, repaint, session, watch } from '../session.js';
import { chosenSubject, subjectKey } from '../subjects.js';
import { makeFinding } from './subject-summary.js';

/**
 * @typedef {import('../subjects.js').Condition} Condition
 * @typedef {import('../subjects.js').Section} Section
 * @typedef {import('../subjects.js').SetFrames} SetFrames
 * @typedef {import('../subjects.js').Status} Status
 * @typedef {{ dot: HTMLElement, now: HTMLElement, hits: HTMLElement }} Cells One side's.
 * @typedef {{ index: number, element: HTMLElement, cells: Cells[], note: HTMLElement, label: string }} Row
 * @typedef {{ index: number, section: Section, head: HTMLElement, results: HTMLElement[], body: HTMLElement,
 *     rows: Row[] }} Block
 */

const ENDLESS_HITS = 2 ** 32 - 1;
const NO_BREAK = '\u00a0';

export const conditionTable = make('table', { id: 'conditions' });
/** @type {Omit<SetFrames, 'presence'>} What the rows were built from. */
let plan = { sections: [], conditions: [] };
let planText = '';
/** @type {Block[]} */
let blocks = [];
/** @type {Set<number | undefined>} The displays that the user has unfolded. */
const unfolded = new Set();
/** @type {number | undefined} */
let shownDisplay;

/** @param {import('../subjects.js').Operand | null} operand */
function operandText(operand) {
    if (operand?.address === undefined) return operand?.kind === 'recall' ? 'recall' : decimalText(operand?.value);
    const kind = operand.kind === 'memory' ? '' : operand.kind + NO_BREAK;
    return `${kind}${addressText(operand.address)}:${operand.size}`;
}

/** The operands that read memory, each address once. @param {Condition} condition */
const readsOf = ({ left, right }) =>
    [left, left.address === right?.address ? null : right].flatMap((each) => (each?.size ? [each] : []));

/** After a pointer, it is wherever that leads now. @param {number} index */
function watchOperand(index) {
    const [side] = session.sides;
    const [read] = readsOf(plan.conditions[index]);
    const status = entryAt(side.framesAt(frameOf(side))?.conditions[index]?.history, frameOf(side))?.[1];
    const address = (status?.left_pointer ?? status?.right_pointer ?? read).address;
    if (typeof address === 'number') watch(`${addressText(address)}:${read.size}`);
}

/** @param {number} index @param {number} number Within its section. @returns {Row} */
function makeRow(index, number) {
    const condition = plan.conditions[index];
    const { text, flag, left, operator, right } = condition;
    const notes = readsOf(condition).flatMap(({ address }) => session.sides[0].noteAt(address) ?? []);
    const cells = session.sides.map(() => ({
        dot: make('span', { className: 'dot', role: 'img' }),
        now: make('td', { className: 'number now' }),
        hits: make('td', { className: 'number hits dim' }),
    }));
    const note = make('td', { className: 'remark' });
    const logic = `${operandText(left)} ${operator}${NO_BREAK}${operandText(right)}`.trim();
    const element = make(
        'tr',
        { title: text },
        make('td', { className: 'number dim' }, String(number)),
        ...cells.map(({ dot }) => make('td', {}, dot)),
        make('td', { className: 'flag' }, flag),
        make('td', { className: 'code logic' }, logic),
        ...cells.flatMap(({ now, hits }) => [now, hits]),
        note,
    );
    if (readsOf(condition).length) Object.assign(element, { className: 'choice', onclick: () => watchOperand(index) });
    note.title = notes.map((each) => each.text).join('\n\n');
    return { index, element, cells, note, label: notes.map((each) => each.label).join('; ') };
}

/** @param {string} className @param {(Node | string)[]} children */
function makeWideRow(className, ...children) {
    const colSpan = 4 + 3 * session.sides.length;
    return make('tr', { className }, make('td', { colSpan }, ...children));
}

/** @param {Section} section */
function makeTitle({ part, display, macro, text }) {
    const name = part ?? (macro ? `Macro ${macro}` : `Display ${display}`);
    return [make('h3', {}, name), make('span', { className: 'wording' }, text ?? '')];
}

/** @param {Section} section @param {number} number */
const findingsAt = ({ part, display, macro }, number) =>
    chosenSubject()?.findings.filter(
        (each) => each.condition === number && each.part === part && each.display === display && each.macro === macro,
    ) ?? [];

/** @param {Section} section @param {Row[]} rows */
function makeBody(section, rows) {
    const groups = rows.map(({ index }) => plan.conditions[index].group);
    const groupName = (/** @type {number} */ group) => (section.is_value ? `Group ${group + 1}` : `Alt ${group}`);
    const body = make('tbody');
    rows.forEach(({ element }, place) => {
        if (groups[place] && groups[place] !== groups[place - 1])
            body.append(makeWideRow('group', groupName(groups[place])));
        body.append(element);
        for (const finding of findingsAt(section, place + 1)) body.append(makeWideRow('finding', makeFinding(finding)));
    });
    return body;
}

/** @param {number} index @param {number[]} members The indexes of its conditions. @returns {Block} */
function makeBlock(index, members) {
    const section = plan.sections[index];
    const rows = members.map((member, place) => makeRow(member, place + 1));
    const results = session.sides.map(() => make('span', { className: 'badge' }));
    const head = make('tbody', { className: section.macro === undefined ? 'head' : 'head macro' });
    if (plan.sections.length > 1) head.append(makeWideRow('', make('div', {}, ...makeTitle(section), ...results)));
    if (section.display && section.macro === undefined) {
        head.classList.add('foldable');
        head.onclick = () => {
            if (!unfolded.delete(section.display)) unfolded.add(section.display);
            repaint();
        };
    }
    return { index, section, head, results, body: makeBody(section, rows), rows };
}

const build = whenChanged(() => {
    /** @type {number[][]} */
    const members = plan.sections.map(() => []);
    plan.conditions.forEach(({ section }, index) => members[section].push(index));
    // A missing progress value, and a display's plain text, have nothing to show.
    const isShown = (/** @type {number} */ index) => members[index].length > 0 || !plan.sections[index].is_value;
    blocks = members.flatMap((own, index) => (isShown(index) ? [makeBlock(index, own)] : []));
    conditionTable.classList.toggle('paired', session.sides.length > 1);
    conditionTable.replaceChildren(...blocks.flatMap(({ head, body }) => [head, body]));
    shownDisplay = undefined;
});

/** @param {import('../format.js').Reading} value @param {boolean} isAddress */
function valueText(value, isAddress) {
    if (value === 'unknown') return '?';
    return isAddress && Number.isInteger(value) ? addressText(Number(value)) : decimalText(value);
}

/** @param {Condition} condition @param {Status} status */
function sidesText({ flag, operator, computes }, { left, right }) {
    if (computes || !/[=<>]/.test(operator)) return valueText(left, flag === 'AddAddress');
    return `${valueText(left, false)} ${operator} ${valueText(right, false)}`;
}

/** @param {Condition} condition @param {Status} status */
function hitsText({ computes, target, section }, { hits }) {
    // A value without targets keeps no counts.
    if (computes || (!target && plan.sections[section].is_value)) return '';
    return `(${valueText(hits, false)}${target && target !== ENDLESS_HITS ? `/${target}` : ''})`;
}

/** @param {Status | undefined} status */
function pointerText(status) {
    const pointers = [status?.left_pointer, status?.right_pointer].flatMap((each) => each ?? []);
    const texts = pointers.map(({ address, label }) => `→ ${valueText(address, true)} ${label}`.trim());
    return [...new Set(texts)].join('; ');
}

/** @param {Row} row @param {(SetFrames | undefined)[]} windows */
function paintRow({ index, element, cells, note, label }, windows) {
    const condition = plan.conditions[index];
    const statuses = session.sides.map((side, i) => {
        const own = windows[i]?.conditions[index];
        return own?.text === condition.text ? entryAt(own.history, frameOf(side))?.[1] : undefined;
    });
    statuses.forEach((status, i) => {
        const { dot, now, hits } = cells[i];
        const truth = !status || condition.computes ? 'none' : String(status.true);
        if (dot.dataset.truth !== truth) dot.ariaLabel = dot.dataset.truth = truth;
        setText(now, status ? sidesText(condition, status) : '');
        setText(hits, status ? hitsText(condition, status) : '');
        now.title = status?.cause ?? '';
        now.classList.toggle('unknown', Boolean(status?.cause));
    });
    const [first] = statuses;
    setText(note, pointerText(first) || label);
    element.classList.toggle('skipped', first?.verdict === 'skipped' && !condition.computes);
    element.classList.toggle('obstacle', Boolean(first?.holds_back));
}

/** Null where it has not run. @param {Block} block @param {(SetFrames | undefined)[]} windows */
const resultsOf = ({ index }, windows) =>
    session.sides.map((side, i) => entryAt(windows[i]?.sections[index]?.history, frameOf(side))?.[1] ?? null);

/** @param {Block} block @param {(SetFrames | undefined)[]} windows @param {boolean} isOpen */
function paintBlock(block, windows, isOpen) {
    resultsOf(block, windows).forEach((result, i) => {
        const badge = block.results[i];
        badge.hidden = result === null;
        badge.dataset.state = String(result);
        setText(badge, typeof result === 'number' ? decimalText(result) : String(result ?? ''));
    });
    block.head.hidden = !isOpen && block.section.macro !== undefined;
    block.head.ariaExpanded = String(isOpen);
    block.body.hidden = !isOpen;
    if (isOpen) for (const row of block.rows) paintRow(row, windows);
}

/**
 * The first that holds is shown, and so may any before it that is unknown.
 * @param {(SetFrames | undefined)[]} windows
 */
function listLiveDisplays(windows) {
    const live = [];
    for (const block of blocks.filter(({ section }) => section.display && !section.is_value)) {
        const [result] = resultsOf(block, windows);
        if (result) live.push(block);
        if (result === true) break;
    }
    return live;
}

/** @param {SetFrames | undefined} frames */
function adopt(frames) {
    if (!frames || frames === plan) return;
    plan = frames;
    planText = JSON.stringify([
        frames.achievement,
        frames.sections.map(({ text }) => text),
        frames.conditions.map(({ text, section, group }) => [text, section, group]),
    ]);
}

/** Gives why there are no conditions, if the server said. */
export function paintConditions() {
    const key = subjectKey();
    const windows = session.sides.map((side) => {
        const frames = side.framesAt(frameOf(side));
        return frames?.achievement === key ? frames : undefined;
    });
    adopt(windows.find((frames) => frames?.sections.length) ?? windows.find(Boolean));
    const subject = chosenSubject();
    conditionTable.hidden = !subject || Boolean(subject.problem) || plan.achievement !== key;
    build(planText, session.sides.length, session.sides[0].info.set.version, subject?.findings);
    const live = listLiveDisplays(windows);
    const isOpen = (/** @type {number | undefined} */ display) =>
        !display || unfolded.has(display) || live.some(({ section }) => section.display === display);
    const lastLive = live.at(-1)?.section.display ?? Infinity;
    for (const block of blocks) {
        paintBlock(block, windows, isOpen(block.section.display));
        block.head.classList.toggle('skipped', (block.section.display ?? 0) > lastLive);
    }
    if (live.length && live[0].section.display !== shownDisplay) {
        shownDisplay = live[0].section.display;
        live[0].head.scrollIntoView({ block: 'start' });
    }
    return subject && !subject.problem ? windows[0]?.set_error : undefined;
}
