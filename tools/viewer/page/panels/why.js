// The instruction that last wrote the selected value, with its call stack and source.
import { entryAt } from '../api.js';
import { make, setText, whenChanged } from '../dom.js';
import { Feed } from '../feed.js';
import { decimalText, parseValueName } from '../format.js';
import { addKeys } from '../keys.js';
import { chosenSide, frameOf, repaint, session, update } from '../session.js';
import { actorText, makeRegisters, makeSpot } from './instructions.js';
import { listingUnit, showInstruction } from './listing.js';
import { makeButton, makeEntry, makeFrameLink, makeTools, paintFeed } from './parts.js';

/**
 * @typedef {import('../format.js').Reading} Reading
 * @typedef {import('./instructions.js').Spot & { frame: number, value: Reading, before?: Reading, cycle?: number,
 *     scanline?: number, dot?: number }} Write
 * @typedef {{ writes: Write[], only_frames?: boolean, problem?: string }} Writes
 */

const EARLIER_WRITES = 8;

/** @type {Feed<Writes>} */
const feed = new Feed('why', { settles: true, looksBack: true });
const subject = make('h2', { id: 'why-subject', className: 'code' });
const status = make('p', { id: 'why-status', className: 'dim' });
const answer = make('div', { id: 'why-answer', className: 'scroll grows stacked' });
const entry = makeEntry('Another address or name', (text) => {
    entry.value = '';
    update({ selected: parseValueName(text).name });
});

let asked = { trace: '', value: '', frame: 0, count: 1 };

/** Whether the last answer is right for this frame too, which spares a replay. @param {number} frame */
function stillHolds(frame) {
    const side = chosenSide();
    if (asked.trace !== side.name || asked.value !== session.selected) return false;
    if (frame === asked.frame) return true;
    // A name may go by a pointer, which leads elsewhere on another frame.
    if (!feed.isCurrent || !feed.answer || parseValueName(asked.value).address === undefined) return false;
    if (frame < asked.frame) return frame >= (feed.answer.writes[0]?.frame ?? 0);
    // A bus also has writes that change nothing.
    if (listingUnit(side) === 'cycle') return false;
    const [since] = entryAt(side.framesAt(frame)?.values[asked.value], frame) ?? [Infinity];
    return since <= asked.frame;
}

/** @param {Write} write */
function makeHeading(write) {
    const change = write.before === undefined ? 'Given' : `Went from ${decimalText(write.before)} to`;
    const beam = write.scanline === undefined ? '' : `, at dot ${write.dot} of scanline ${write.scanline}`;
    const cycle = write.cycle === undefined ? '' : `, on cycle ${write.cycle}${beam}`;
    const actor = actorText(write);
    return make(
        'p',
        { className: 'write' },
        `${change} `,
        make('strong', {}, decimalText(write.value)),
        ' in ',
        makeFrameLink(write.frame, chosenSide()),
        `${cycle}${actor && `, ${actor}`}`,
    );
}

/** A bus has a 6502's registers in the instruction itself. @param {Write} write @returns {Record<string, number>} */
function registersOf({ registers, instruction }) {
    const own = Object.entries(instruction ?? {}).filter(([name]) => /^[axyps]$/.test(name));
    const general = Object.entries(registers ?? {}).filter(([name]) => !/^(pc|f\d+)$/.test(name));
    return Object.fromEntries(/** @type {[string, number][]} */ ([...own, ...general]));
}

/** @param {Write} write */
function makeWrite(write) {
    if (!write.instruction) return [makeHeading(write)];
    const place = { ...write.instruction, frame: write.instruction.frame ?? write.frame };
    const unit = listingUnit(chosenSide());
    const link = unit && place[/** @type {'step'} */ (unit)] !== undefined;
    const after = link ? [makeButton('Show in the listing', () => showInstruction(place), 'link')] : [];
    return [makeHeading(write), ...makeSpot(write, after), makeRegisters(registersOf(write))];
}

/** @param {Writes} found */
function remarkOn({ writes, only_frames: onlyFrames, problem }) {
    const core = chosenSide().info.properties['core.name'] ?? 'what recorded this trace';
    if (problem) return `The instruction is not known: ${problem}`;
    if (!writes.length && onlyFrames === undefined) return 'The CPU had not written to it by then.';
    if (!writes.length) return 'It has had this value since the first frame.';
    return onlyFrames ? `Only the frame is known: retrace cannot step through the instructions of ${core}.` : '';
}

function askForMore() {
    asked.count = EARLIER_WRITES;
    repaint();
}

const build = whenChanged(() => {
    const found = feed.answer;
    if (!found) return answer.replaceChildren();
    const mayHaveMore = found.writes.length > 0 && asked.count === 1 && !found.problem;
    return answer.replaceChildren(
        ...found.writes.flatMap(makeWrite),
        make('p', { className: found.problem ? 'warning' : 'dim' }, remarkOn(found)),
        make('p', {}, ...(mayHaveMore ? [makeButton('Earlier writes', askForMore)] : [])),
    );
});

function paint() {
    const side = chosenSide();
    const { selected: value } = session;
    const label = side.noteAt(parseValueName(value).address)?.label;
    setText(subject, [value, label].filter(Boolean).join('  '));
    answer.hidden = !value;
    if (!value) {
        status.className = 'dim';
        setText(status, 'Click a value, or a byte of memory, to see the instruction that last wrote it.');
        return;
    }
    if (!stillHolds(frameOf(side))) asked = { trace: side.name, value, frame: frameOf(side), count: 1 };
    feed.ask(asked);
    paintFeed(feed, status, answer, 'Looking for the write…');
    build(feed.arrivals);
}

/** @param {string} name */
export const explain = (name) => update({ selected: name, tab: 'why' });

addKeys('Y', 'Why: the instruction that last wrote the selected value', { y: () => explain(session.selected) });

/** @type {import('../tabs.js').Panel} */
export const whyPanel = {
    id: 'why',
    title: 'Why',
    isOfOneSide: true,
    parts: [makeTools(subject, entry), answer, status],
    applies: () => session.sides.some(({ info }) => info.columns.some(({ kind }) => kind === 'memory')),
    paint,
};
