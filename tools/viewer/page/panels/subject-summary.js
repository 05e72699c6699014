// What the subject is, where it stands on this frame, and what it comes to in the whole trace.
import { entryAt } from '../api.js';
import { complain, make, setText, whenChanged } from '../dom.js';
import { addressText } from '../format.js';
import { frameOf, goTo, session } from '../session.js';
import { LOGIC, chosenSubject, resultValues, subjectKey, trialOf } from '../subjects.js';
import { goToChange } from '../transport.js';

/**
 * @typedef {import('../subjects.js').Subject} Subject
 * @typedef {import('../side.js').Side} Side
 */

export const subjectSummary = make('div', { id: 'achievement-summary' });
/** @type {HTMLElement[]} */
let badges = [];

/** @param {number} frame @param {string} text @param {string} [tone] */
const makeLink = (frame, text, tone = '') =>
    make('button', { className: `link ${tone}`, onclick: () => goTo(frame) }, text);

/** @param {import('../subjects.js').Finding} finding */
export function makeFinding({ severity, message, rule, frame }) {
    const line = make('p', { className: severity === 'error' ? 'bad' : 'warning' }, `⚠ ${message} `);
    line.append(make('span', { className: 'dim' }, `[${rule}]`));
    if (frame !== undefined) line.append(' ', makeLink(frame, `at ${frame}`));
    return line;
}

/** @param {Subject} subject */
export function doubtText({ kind, unknown }) {
    if (!unknown) return '';
    const opening = kind === 'achievement' ? 'may trigger at' : 'unknown from';
    const { from_frame: frame, address, absence = '' } = unknown;
    return `${opening} ${frame}: ${addressText(address)} was never recorded${absence}`;
}

/** @param {import('../subjects.js').BoardEvent} event */
export const eventText = ({ kind, value, frame }) => `${kind} ${value && `${value} `}at ${frame}`;

/** @param {Subject} subject @param {Side} side @returns {(Node | string)[]} */
function makeOutcome(subject, { shift, info }) {
    const { kind, disabled, unknown, triggered_frame: frame, events = [], event_count: count = 0 } = subject;
    if (disabled) return [make('span', { className: 'bad' }, `An emulator never runs it: ${disabled}`)];
    const parts = events.map((event) => makeLink(event.frame - shift, eventText(event), event.kind));
    if (typeof frame === 'number') parts.push(makeLink(frame - shift, `triggers at ${frame}`, 'good'));
    if (unknown) parts.unshift(makeLink(unknown.from_frame - shift, doubtText(subject), 'unknown'));
    if (count > events.length) return [...parts, `and ${count - events.length} more`];
    if (parts.length || kind === 'presence') return parts;
    const [never, notYet] = kind === 'leaderboard' ? ['starts', 'started'] : ['triggers', 'triggered'];
    const verdict = info.state === 'recording' ? `has not ${notYet} yet` : `never ${never}`;
    const certainty = subject.unrecorded?.length ? ', whatever the unrecorded bytes held' : '';
    return [make('span', { className: 'dim' }, verdict + certainty)];
}

/** @param {boolean} backwards */
function makeStepper(backwards) {
    const title = `The ${backwards ? 'previous' : 'next'} change of state`;
    const onclick = () => goToChange(resultValues()[0], backwards, 'It').catch(complain);
    return make('button', { className: 'step', title, ariaLabel: title, onclick }, backwards ? '‹' : '›');
}

/** @param {Side} side */
function explainAbsence(side) {
    const isPasted = subjectKey()?.startsWith(LOGIC);
    if (isPasted) return trialOf(side).error;
    return subjectKey() && !side.info.set.failure ? `The set of ${side.name} has no entry ${subjectKey()}.` : '';
}

/** @param {Side} side @param {number} index */
function makeStanding(side, index) {
    const subject = chosenSubject(side);
    if (!subject) return make('p', { className: 'bad' }, explainAbsence(side));
    if (subject.problem) return make('p', { className: 'bad' }, `It is broken, so it does not run: ${subject.problem}`);
    const letter = make('strong', { className: 'side', title: side.name }, 'AB'[index]);
    const lead = session.sides.length > 1 ? [letter] : [makeStepper(true), makeStepper(false)];
    return make('div', { className: 'standing' }, ...lead, badges[index], ...makeOutcome(subject, side));
}

/** @param {Subject} subject */
function makeRemarks({ key, description, origin, unofficial, unrecorded = [], findings }) {
    const [side] = session.sides;
    const { unread } = side.info.set;
    const source = key.startsWith(LOGIC) ? '' : [unofficial && 'unofficial', origin].filter(Boolean).join(' · ');
    const lacking = unrecorded.map((address) => `${addressText(address)} ${side.noteAt(address)?.label ?? ''}`.trim());
    const lack = lacking.length ? `It reads what was never recorded: ${lacking.join('; ')}` : '';
    const doubt = source && unread.length ? `This is the version in ${origin}. ${unread} cannot be read.` : '';
    return [
        make('p', {}, `${description ?? ''} `, make('span', { className: 'dim origin' }, source)),
        make('p', { className: 'bad' }, doubt),
        make('p', { className: 'unknown lacking' }, lack),
        ...findings.filter(({ condition }) => !condition).map(makeFinding),
    ];
}

const build = whenChanged(() => {
    const subject = chosenSubject();
    badges = session.sides.map(() => make('span', { className: 'badge state' }));
    const [about, ...remarks] = subject ? makeRemarks(subject) : [''];
    subjectSummary.replaceChildren(about, ...session.sides.map(makeStanding), ...remarks);
});

/** @param {Side} side @param {number} index */
function paintBadge(side, index) {
    const subject = chosenSubject(side);
    const frame = frameOf(side);
    const values = side.framesAt(frame)?.values;
    const [state, measured] = resultValues().map((name) => String(entryAt(values?.[name], frame)?.[1] ?? ''));
    const target = subject?.measured_target ? ` / ${subject.measured_target}` : '';
    const hasMeasure = measured && (target || subject?.kind === 'leaderboard');
    setText(badges[index], `${state ?? ''}${hasMeasure ? ` · ${measured}${target}` : ''}`);
    badges[index].dataset.state = subject?.kind === 'presence' ? 'text' : state;
}

export function paintSummary() {
    build(
        session.sides.map((side) => {
            const { name, shift, info } = side;
            return [name, shift, info.state, info.set.version, chosenSubject(side) ?? explainAbsence(side)];
        }),
    );
    session.sides.forEach(paintBadge);
}
