// The chosen achievement's state, and each condition's truth and hits. With two traces, each has its own columns.
import { entryAt } from '../api.js';
import { make, setText, whenChanged } from '../dom.js';
import { addressText, decimalText } from '../format.js';
import { addKeys } from '../keys.js';
import { chosenAchievement, frameOf, goTo, seek, session, update, watch } from '../session.js';

/** @typedef {import('../api.js').Condition} Condition */

const choice = make('select', { id: 'achievement-choice', className: 'wide', ariaLabel: 'Achievement' });
const problemText = make('p', { id: 'set-problems', className: 'bad' });
const summary = make('p', { id: 'achievement-summary' });
const table = make('table', { id: 'conditions' });
/** @type {Condition[]} */
let conditions = [];
/** @type {{ element: HTMLElement, sides: { dot: HTMLElement, now: HTMLElement, hits: HTMLElement }[] }[]} */
let rows = [];
/** @type {HTMLElement[]} */
let badges = [];

export const resultValues = () =>
    chosenAchievement() ? [`state:${session.achievement}`, `measured:${session.achievement}`] : [];

/** @param {import('../api.js').Achievement | undefined} achievement */
function makeOutcome(achievement) {
    const frame = achievement?.triggered_frame ?? achievement?.unknown?.from_frame;
    if (frame === undefined) return make('span', { className: 'dim' }, ' never triggers');
    const unknown = achievement?.unknown;
    const label = unknown
        ? `may trigger at ${frame}: ${addressText(unknown.address)} was never recorded${unknown.absence ?? ''}`
        : `triggers at ${frame}`;
    return make('button', { className: 'plain', onclick: () => seek(frame) }, label);
}

const buildChoice = whenChanged(() => {
    const { achievements, problems } = session.sides[0].info.set;
    setText(problemText, problems.join('\n'));
    choice.replaceChildren(
        ...achievements.map(({ id, title, triggered_frame: frame, unknown }) => {
            const label = `${unknown ? '? ' : ''}${frame === null ? '' : '✓ '}${title} (${id})`;
            return new Option(label, String(id), false, id === session.achievement);
        }),
    );
    badges = session.sides.map(() => make('span', { className: 'badge' }));
    const outcomes = session.sides.flatMap((side, i) => [badges[i], ' ', makeOutcome(chosenAchievement(side)), ' ']);
    const description = make('span', { className: 'dim' }, chosenAchievement()?.description ?? '');
    summary.replaceChildren(...(chosenAchievement() ? [description, make('br'), ...outcomes] : []));
});

/** @param {import('../api.js').Operand | null} operand */
function operandText(operand) {
    if (operand?.address === undefined) return operand?.kind === 'recall' ? 'recall' : decimalText(operand?.value);
    return `${operand.kind === 'memory' ? '' : `${operand.kind} `}${addressText(operand.address)}:${operand.size}`;
}

/** @param {Condition} condition @param {number} index */
function makeRow({ text, flag, left, operator, right }, index) {
    const read = conditions[index - 1]?.flag === 'AddAddress' ? undefined : [left, right].find((each) => each?.size);
    const note = session.sides[0].noteAt(read?.address);
    const sides = session.sides.map(() => ({
        dot: make('span', { className: 'dot', role: 'img' }),
        now: make('td', { className: 'number' }),
        hits: make('td', { className: 'number hits dim' }),
    }));
    const element = make(
        'tr',
        { title: text },
        make('td', { className: 'number dim' }, String(index + 1)),
        ...sides.map(({ dot }) => make('td', {}, dot)),
        make('td', { className: 'dim' }, flag),
        make('td', { className: 'code' }, `${operandText(left)} ${operator} ${operandText(right)}`),
        ...sides.flatMap(({ now, hits }) => [now, hits]),
        make('td', { className: 'note', title: note?.text ?? '' }, note?.label ?? ''),
    );
    if (read?.address !== undefined) {
        const name = (element.dataset.name = `${addressText(read.address)}:${read.size}`);
        element.onclick = () => watch(name);
    }
    return { element, sides };
}

const buildRows = whenChanged(() => {
    rows = conditions.map(makeRow);
    const lines = rows.flatMap(({ element }, index) => {
        const { group } = conditions[index];
        if (!group || group === conditions[index - 1]?.group) return [element];
        return [make('tr', {}, make('th', { colSpan: 5 }, `Alt ${group}`)), element];
    });
    table.replaceChildren(...lines);
});

/** @param {import('../side.js').Side} side @param {number} sideIndex */
function paintSide(side, sideIndex) {
    const frame = frameOf(side);
    const frames = side.framesAt(frame);
    const [state, measured] = resultValues().map((name) => entryAt(frames?.values[name], frame)?.[1] ?? '');
    const target = chosenAchievement(side)?.measured_target;
    setText(badges[sideIndex], `${state}${target && state ? ` · ${measured} / ${target}` : ''}`);
    badges[sideIndex].dataset.state = String(state);
    rows.forEach(({ element, sides }, index) => {
        const { dot, now, hits } = sides[sideIndex];
        const { computes, target: needed } = conditions[index];
        const status = entryAt(frames?.conditions[index]?.history, frame)?.[1];
        dot.ariaLabel = dot.dataset.truth = !status || computes ? 'none' : String(status.true);
        setText(now, decimalText(status?.left));
        setText(hits, !status || computes ? '' : `(${status.hits}${needed ? `/${needed}` : ''})`);
        if (!sideIndex) element.classList.toggle('skipped', status?.verdict === 'skipped' && !computes);
    });
}

choice.onchange = () => {
    choice.blur();
    update({ achievement: Number(choice.value) });
};

addKeys('T', 'The frame on which the achievement triggers', {
    t: () => goTo(chosenAchievement()?.triggered_frame, 'The achievement has no certain trigger in this trace.'),
});

function paint() {
    const { sides } = session;
    const outcomes = sides.map(({ name, info }) => [
        name,
        info.set.version,
        info.set.achievements.map((each) => [each.triggered_frame, each.unknown]),
    ]);
    buildChoice(outcomes, session.achievement);
    conditions = sides.map((side) => side.framesAt(frameOf(side))).find(Boolean)?.conditions ?? conditions;
    buildRows(
        sides.length,
        sides[0].info.set.version,
        conditions.map(({ text, group }) => [text, group]),
    );
    sides.forEach(paintSide);
}

/** @type {import('../tabs.js').Panel} */
export const achievementPanel = {
    id: 'set',
    title: 'Set',
    parts: [
        make('div', { className: 'tools' }, choice),
        problemText,
        summary,
        make('div', { className: 'scroll' }, table),
    ],
    applies() {
        const { achievements, problems } = session.sides[0].info.set;
        return achievements.length > 0 || problems.length > 0;
    },
    paint,
};
