// The set as a whole: its files, the modules that may be run, and a count of each kind of result, which opens a list.
import { request } from '../api.js';
import { complain, make, whenChanged } from '../dom.js';
import { plural } from '../format.js';
import { goTo, repaint, session } from '../session.js';
import { chooseSubject, subjectsIn } from '../subjects.js';
import { doubtText, eventText } from './subject-summary.js';

/**
 * @typedef {import('../subjects.js').SetInfo} SetInfo
 * @typedef {{ subject?: import('../subjects.js').Subject, text: string, frame?: number }} Line
 * @typedef {{ id: string, tone: string, label: string, lines: Line[] }} Tally
 */

export const offerList = make('div', { id: 'set-offers' });
export const tallyRow = make('div', { id: 'set-tallies', className: 'tools' });
export const tallyList = make('ul', { id: 'set-list', className: 'scroll' });
/** @type {string | undefined} The id of the tally whose list is open. Errors are, until the user has a say. */
let openTally;
/** @type {Tally[]} */
let tallies = [];
/** @type {SetInfo | undefined} */
let talliedSet;

/** Without a file, the folder's own set comes back. @param {HTMLButtonElement} button @param {string} [file] */
async function chooseFile(button, file) {
    button.disabled = true;
    try {
        await request('set', { trace: session.sides[0].name, file }, 'POST');
        await Promise.all(session.sides.map((side) => side.refresh()));
    } catch (error) {
        complain(error);
    }
    button.disabled = false;
}

/** @param {string} label @param {string} className @param {string} [file] */
function makeChooser(label, className, file) {
    const button = make('button', { className }, label);
    button.onclick = () => chooseFile(button, file);
    return button;
}

/** @param {import('../subjects.js').Offer} offer */
function makeOffer({ file, name, module, chosen }) {
    const remark = (/** @type {string} */ text) => make('span', { className: 'dim' }, text);
    if (chosen) {
        const again = module ? [makeChooser('Run again', 'link', file)] : [];
        const use = module ? `${name} runs whenever it is saved.` : `${name} is in use.`;
        return make('p', {}, remark(use), ...again, makeChooser(module ? 'Stop' : 'Put it back', 'link'));
    }
    if (!module) return make('p', {}, remark('There is also'), makeChooser(name, 'link', file));
    const caution = 'A cruncheevos module is a program, so run it only if you trust it.';
    return make('p', { title: file }, makeChooser(`Run ${name}`, 'offer', file), remark(caution));
}

const buildOffers = whenChanged(() => {
    const { set } = session.sides[0].info;
    const isEmpty = !subjectsIn(set).length && !set.problems.length && !set.failure;
    const advice = set.offers.length
        ? 'No set is loaded. Choose one:'
        : 'No set was found for this trace. Put <id>-User.txt or <id>.json beside it, start the viewer with ' +
          '--set FILE, or paste a trigger above.';
    offerList.replaceChildren(make('p', {}, isEmpty ? advice : ''), ...set.offers.map(makeOffer));
});

/** @param {SetInfo} set @returns {Tally[]} */
function listTallies(set) {
    const subjects = subjectsIn(set);
    /** @param {(subject: import('../subjects.js').Subject) => Line[]} linesOf */
    const gather = (linesOf) => subjects.flatMap((subject) => linesOf(subject).map((line) => ({ ...line, subject })));
    const byFrame = (/** @type {Line[]} */ lines) => lines.sort((a, b) => (a.frame ?? 0) - (b.frame ?? 0));
    const triggers = gather(({ triggered_frame: frame }) =>
        typeof frame === 'number' ? [{ text: `triggers at ${frame}`, frame }] : [],
    );
    const attempts = gather(({ events = [] }) => events.map((each) => ({ text: eventText(each), frame: each.frame })));
    const count = subjects.reduce((sum, each) => sum + (each.event_count ?? 0), 0);
    const doubts = gather((each) => (each.unknown ? [{ text: doubtText(each), frame: each.unknown.from_frame }] : []));
    const findings = gather((each) => each.findings.map(({ message, frame }) => ({ text: message, frame })));
    const errors = [
        ...[set.failure ?? [], set.problems].flat().map((text) => ({ text })),
        ...gather(({ disabled }) => (disabled ? [{ text: `disabled: ${disabled}` }] : [])),
    ];
    return [
        { id: 'errors', tone: 'bad', label: `✕ ${plural(errors.length, 'error')}`, lines: errors },
        { id: 'triggers', tone: 'good', label: `✓ ${triggers.length} triggered`, lines: byFrame(triggers) },
        { id: 'events', tone: 'started', label: `▶ ${plural(count, 'leaderboard event')}`, lines: byFrame(attempts) },
        { id: 'doubts', tone: 'unknown', label: `? ${doubts.length} unknown`, lines: doubts },
        { id: 'findings', tone: 'warning', label: `⚠ ${plural(findings.length, 'lint finding')}`, lines: findings },
    ].filter(({ lines }) => lines.length);
}

/** @param {Line} line @param {string} tone */
function makeLine({ subject, text, frame }, tone) {
    const saying = make('span', { className: tone }, text);
    if (!subject) return make('li', {}, saying);
    const onclick = () => {
        chooseSubject(subject.key);
        if (frame !== undefined) goTo(frame);
    };
    return make('li', {}, make('button', { className: 'plain', onclick }, subject.name, ' ', saying));
}

const openId = () => openTally ?? 'errors';

/** @param {Tally} tally */
function makeTally({ id, tone, label }) {
    const onclick = () => {
        openTally = openId() === id ? '' : id;
        repaint();
    };
    return make('button', { className: `tally ${tone}`, ariaExpanded: String(id === openId()), onclick }, label);
}

const buildTallies = whenChanged(() => {
    const { achievements, leaderboards, files } = session.sides[0].info.set;
    const size = `${plural(achievements.length, 'achievement')}, ${plural(leaderboards.length, 'leaderboard')}`;
    const extent = make('span', { className: 'dim', title: files.join('\n') }, size);
    tallyRow.hidden = !tallies.length && !achievements.length && !leaderboards.length;
    tallyRow.replaceChildren(...tallies.map(makeTally), extent);
});

const openLines = () => tallies.find(({ id }) => id === openId());

const buildList = whenChanged(() => {
    const { lines = [], tone = '' } = openLines() ?? {};
    tallyList.hidden = !lines.length;
    tallyList.replaceChildren(...lines.map((line) => makeLine(line, tone)));
});

let paintedTally = '';

export function paintOverview() {
    const { set } = session.sides[0].info;
    if (set === talliedSet && paintedTally === openId()) return;
    talliedSet = set;
    paintedTally = openId();
    tallies = listTallies(set);
    buildOffers(set.version, set.offers);
    buildTallies(set.version, openId(), tallies.map(({ label }) => label));
    buildList(openLines()?.lines.map(({ subject, text }) => [subject?.key, subject?.name, text]));
}
