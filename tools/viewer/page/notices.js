// What must be known of the open traces before they are trusted: their kind in the header, and below it whatever is
// wrong or missing, with the next step.
import { byId, complain, make, whenChanged } from './dom.js';
import { Feed } from './feed.js';
import { shortNames } from './format.js';
import { pictureNotice } from './screens.js';
import { goTo, onPaint, repaint, session } from './session.js';

/**
 * @typedef {{ level: string, title: string, text: string, advice?: string, command?: string, frame?: number }} Notice
 * @typedef {import('./side.js').Side} Side
 */

/** @type {WeakMap<Side, { feed: Feed<{ complete: boolean, notices: Notice[] }>, round: number }>} */
const checks = new WeakMap();
/** @type {{ notice: Notice, sides: Side[] } | undefined} Of a trace that would not open in place of these. */
let refusal;
/** @type {Notice[]} */
let notices = [];

/** @param {Notice} notice */
export function showRefusal(notice) {
    refusal = { notice, sides: session.sides };
    repaint();
}

/** The server reads a little more of the trace each time that it is asked. @param {Side} side */
function damageNotices(side) {
    const check = checks.get(side) ?? { feed: new Feed('damage'), round: 0 };
    checks.set(side, check);
    if (check.feed.isCurrent && check.feed.answer?.complete === false) check.round++;
    return check.feed.ask({ trace: side.name, revision: side.info.revision, round: check.round })?.notices ?? [];
}

function listNotices() {
    const names = shortNames(session.sides.map(({ name }) => name));
    const ofSides = session.sides.flatMap((side, index) =>
        [...damageNotices(side), ...side.info.notices, ...pictureNotice(side)].map((notice) => ({
            ...notice,
            title: names.length > 1 ? `${names[index]}: ${notice.title}` : notice.title,
            frame: notice.frame === undefined ? undefined : notice.frame - side.shift,
        })),
    );
    return refusal?.sides === session.sides ? [refusal.notice, ...ofSides] : ofSides;
}

/** @param {string} command */
function makeCommand(command) {
    const onclick = () => navigator.clipboard.writeText(command).catch(complain);
    return make('span', {}, make('code', {}, command), ' ', make('button', { className: 'link', onclick }, 'Copy'));
}

/** @param {Notice} notice */
function makeNotice({ level, title, text, advice, command, frame }) {
    const item = make('li', {}, make('strong', {}, title), ' ', text);
    item.dataset.level = level;
    if (advice) item.append(' ', make('em', {}, advice));
    if (command) item.append(' ', makeCommand(command));
    if (frame !== undefined)
        item.append(' ', make('button', { className: 'link', onclick: () => goTo(frame) }, `Go to frame ${frame}`));
    return item;
}

const buildNotices = whenChanged(() => byId('notices').replaceChildren(...notices.map(makeNotice)));

const buildFacts = whenChanged(() => {
    const badges = session.sides.map(({ info: { kind, meaning, map } }) => {
        const text = [map.title, kind === 'data' ? 'imported' : kind].filter(Boolean).join(' · ');
        return make('span', { className: 'badge', title: `${kind}: ${meaning}` }, text);
    });
    const description = session.sides.length === 1 ? session.sides[0].info.description : '';
    byId('facts').replaceChildren(...badges, make('span', { id: 'description', title: description }, description));
});

onPaint(() => {
    notices = listNotices();
    buildNotices(notices);
    buildFacts(session.sides.map(({ info }) => [info.kind, info.meaning, info.map.title, info.description]));
});
