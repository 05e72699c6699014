// The entries of a set, and the one that is being looked at: the subject. Its key is its name for the server.
import { Feed } from './feed.js';
import { onPaint, session, update } from './session.js';

/**
 * @typedef {import('./side.js').Side} Side
 * @typedef {import('./format.js').Reading} Reading
 * @typedef {{ frame: number, kind: string, value: string }} BoardEvent
 * @typedef {{ id?: number, title?: string, description?: string, origin?: string, unofficial?: boolean,
 *     disabled?: string, problem?: string, unrecorded?: number[], triggered_frame?: number | null,
 *     measured_target?: number | null, unknown?: { address: number, from_frame: number, absence?: string },
 *     submitted?: BoardEvent, events?: BoardEvent[], event_count?: number }} Outcome
 * @typedef {'achievement' | 'leaderboard' | 'presence'} Kind
 * @typedef {{ part?: string, display?: number, macro?: number }} Place Which trigger or value of an entry.
 * @typedef {Place & { entry: Kind, id: number | null, condition?: number, rule: string, severity: string,
 *     message: string, frame?: number }} Finding
 * @typedef {{ file: string, name: string, module: boolean, chosen: boolean }} Offer
 * @typedef {{ version: string, files: string[], unread: string[], offers: Offer[], problems: string[],
 *     failure?: string, findings: Finding[], achievements: Outcome[], leaderboards: Outcome[],
 *     presence: Outcome | null, broken: (Outcome & { leaderboard: boolean })[] }} SetInfo
 * @typedef {Outcome & { key: string, kind: Kind, name: string, findings: Finding[] }} Subject
 *
 * @typedef {{ kind: string, size?: string, address?: number, value?: Reading }} Operand
 * @typedef {{ address: Reading, label: string }} Pointer
 * @typedef {{ true: boolean | 'unknown', verdict: string, holds_back: boolean, hits: Reading, left: Reading,
 *     right: Reading, left_pointer?: Pointer, right_pointer?: Pointer, cause?: string }} Status
 * @typedef {{ text: string, section: number, group: number, flag: string, left: Operand, operator: string,
 *     right: Operand | null, target: number, computes: boolean, history: [number, Status][] }} Condition
 * @typedef {Place & { text?: string, is_value: boolean, history: [number, Reading | boolean | null][] }} Section
 * @typedef {[frame: number, text: string, cause?: string][]} Texts
 * @typedef {{ presence: Texts, achievement?: string, sections: Section[], conditions: Condition[],
 *     set_error?: string }} SetFrames
 */

export const LOGIC = 'logic:';
export const PRESENCE_TEXT = 'state:presence';

/** @type {WeakMap<SetInfo, Subject[]>} */
const lists = new WeakMap();
/** @type {WeakMap<Side, Feed<SetInfo & { achievement: string }>>} */
const trials = new WeakMap();
/** @type {WeakMap<Side, { files: string, key: string }>} Kept, so that an edit does not move on to another. */
const defaults = new WeakMap();

/** @param {Kind} kind @param {number | null | undefined} id */
export const keyOf = (kind, id) => ({ achievement: `${id}`, leaderboard: `leaderboard:${id}`, presence: kind })[kind];

/** @param {SetInfo} set @returns {Subject[]} */
function makeSubjects(set) {
    /** @type {Map<string, Subject>} */
    const subjects = new Map();
    const add = (/** @type {Kind} */ kind, /** @type {Outcome} */ outcome) => {
        const key = keyOf(kind, outcome.id);
        const name = kind === 'presence' ? 'Rich presence' : outcome.title || `${kind} ${outcome.id}`;
        subjects.set(key, { ...outcome, key, kind, name, findings: [] });
    };
    for (const each of set.achievements) add('achievement', each);
    for (const each of set.leaderboards) add('leaderboard', each);
    if (set.presence) add('presence', set.presence);
    for (const each of set.broken) add(each.leaderboard ? 'leaderboard' : 'achievement', each);
    for (const finding of set.findings) subjects.get(keyOf(finding.entry, finding.id))?.findings.push(finding);
    return [...subjects.values()];
}

/** @param {SetInfo} set */
export function subjectsIn(set) {
    if (!lists.has(set)) lists.set(set, makeSubjects(set));
    return lists.get(set) ?? [];
}

/** The first that comes to something in this trace. @param {Side} side */
function defaultKey(side) {
    const subjects = subjectsIn(side.info.set);
    const files = String(side.info.set.files);
    if (defaults.get(side)?.files !== files && subjects.length) {
        const triggered = subjects.find((each) => typeof each.triggered_frame === 'number');
        const { key } = triggered ?? subjects.find((each) => each.submitted) ?? subjects[0];
        defaults.set(side, { files, key });
    }
    return defaults.get(side)?.files === files ? defaults.get(side)?.key : undefined;
}

export const subjectKey = () => session.achievement ?? (session.sides[0] && defaultKey(session.sides[0]));

/** The server's word on the pasted logic. @param {Side} side */
export function trialOf(side) {
    const feed = trials.get(side) ?? new Feed('trial');
    trials.set(side, feed);
    feed.ask({ trace: side.name, achievement: session.achievement });
    return feed;
}

/** Undefined when this side's set lacks it, and while pasted logic is being tried. @returns {Subject | undefined} */
export function chosenSubject(side = session.sides[0]) {
    const key = subjectKey();
    if (!key?.startsWith(LOGIC)) return side && subjectsIn(side.info.set).find((each) => each.key === key);
    const { answer } = trialOf(side);
    if (answer?.achievement !== key) return undefined;
    const [subject] = subjectsIn(answer);
    return Object.assign(subject, { key, name: `Pasted ${subject.kind === 'achievement' ? 'trigger' : subject.kind}` });
}

/** The values that hold the subject's state and what it measures. */
export const resultValues = () => (subjectKey() ? [`state:${subjectKey()}`, `measured:${subjectKey()}`] : []);

/** @param {string} key */
export const chooseSubject = (key) => update({ achievement: key, tab: 'set' });

/** @type {Side | undefined} */
let lastSide;

// A choice goes along to another trace, unless that is of another game.
onPaint(() => {
    const [side] = session.sides;
    const isStale = side && side !== lastSide && session.achievement && !session.achievement.startsWith(LOGIC);
    if (isStale && !chosenSubject(side)) update({ achievement: undefined });
    lastSide = side;
});
