// What is being looked at. It is kept in the address, so that a reload or a link shows the same.
import { get } from './api.js';
import { complain } from './dom.js';
import { Side } from './side.js';

export const session = {
    /** @type {Side[]} One trace, or two side by side. */
    sides: [],
    frame: 0,
    playing: false,
    /** @type {string | undefined} The key of the subject that the user chose: see subjects.js. */
    achievement: undefined,
    /** @type {string[]} */
    watches: [],
    selected: '',
    /** The id of the panel in front. */
    tab: '',
    /** @type {{ from: number, to: number } | undefined} The selected frames, both ends included. */
    span: undefined,
    /** Which of two traces the tabs show: 0 or 1. */
    side: 0,
    /** @type {Record<string, string> | undefined} The options of a comparison, once the user has chosen any. */
    comparison: undefined,
    /** @type {number | undefined} The frame on which two traces part. */
    parting: undefined,
    /** Whether the playhead goes there once that is known. Moving it by hand ends the wait. */
    seeksParting: false,
};

const ADDRESS_DELAY_MILLISECONDS = 300;
const OPTION_PREFIX = 'diff.';

/** @type {(() => void)[]} */
const painters = [];
let paintIsDue = false;
let addressTimer = 0;
let openings = 0;

/** @param {() => void} painter */
export const onPaint = (painter) => painters.push(painter);

/** Paints once after any run of changes, before the browser next draws. */
export function repaint() {
    if (paintIsDue) return;
    paintIsDue = true;
    queueMicrotask(() => {
        paintIsDue = false;
        for (const painter of painters) painter();
    });
}

const tracesInAddress = () => new URLSearchParams(location.hash.slice(1)).getAll('trace');

function writeAddress() {
    const words = new URLSearchParams(session.sides.map((side) => ['trace', side.name]));
    words.set('frame', String(session.frame));
    if (session.achievement !== undefined) words.set('achievement', session.achievement);
    if (session.selected) words.set('selected', session.selected);
    if (session.tab) words.set('tab', session.tab);
    if (session.side) words.set('side', 'b');
    // This word alone stands for options that have all been taken away.
    if (session.comparison) words.set('diff', '');
    for (const [option, value] of Object.entries(session.comparison ?? {})) words.set(OPTION_PREFIX + option, value);
    for (const watch of session.watches) words.append('watch', watch);
    // Back goes to the traces that were open before.
    const before = tracesInAddress();
    const isElsewhere = before.length > 0 && String(before) !== String(words.getAll('trace'));
    history[isElsewhere ? 'pushState' : 'replaceState'](null, '', `#${words}`);
}

/** @param {Partial<typeof session>} changes */
export function update(changes) {
    Object.assign(session, changes);
    repaint();
    clearTimeout(addressTimer);
    addressTimer = window.setTimeout(writeAddress, ADDRESS_DELAY_MILLISECONDS);
}

export const firstFrame = () => Math.min(...session.sides.map((side) => side.info.first_frame - side.shift));
export const lastFrame = () => Math.max(...session.sides.map((side) => side.info.last_frame - side.shift));

export const chosenSide = () => session.sides[session.side] ?? session.sides[0];

/** The side's own frame at the playhead. @param {Side} side */
export const frameOf = (side) => session.frame + side.shift;

/** @param {number} frame */
const nearestFrame = (frame) => Math.max(firstFrame(), Math.min(lastFrame(), Math.round(frame)));

/** @param {number} frame */
export const seek = (frame) => update({ frame: nearestFrame(frame), seeksParting: false });

/** Stops playing, and goes there. @param {number | null | undefined} frame @param {string} [otherwise] */
export function goTo(frame, otherwise = '') {
    update({ playing: false });
    if (typeof frame === 'number') seek(frame);
    else complain(otherwise);
}

/** The ends may come in either order. @param {number} one @param {number} other */
export const selectSpan = (one, other) =>
    update({ span: { from: nearestFrame(Math.min(one, other)), to: nearestFrame(Math.max(one, other)) } });

/** Pins a value, and makes it the one that is plotted and followed. @param {string} name */
export const watch = (name) => update({ watches: [...new Set([...session.watches, name])], selected: name });

/**
 * Without a frame, two traces open where they part.
 * @param {string[]} names @param {number} [frame] @param {Partial<typeof session>} [changes] Made as they open.
 */
export async function open(names, frame, changes) {
    const opening = ++openings;
    // Back returns to the last frame seen, however soon it was left. After Back itself, the address is another's.
    clearTimeout(addressTimer);
    const shown = session.sides.map((side) => side.name);
    if (shown.length && String(shown) === String(tracesInAddress())) writeAddress();
    const sides = await Promise.all(
        names.map(async (trace) => new Side(trace, await get('trace', { trace }), repaint)),
    );
    if (opening !== openings) return;
    update({ sides, playing: false, span: undefined, side: 0, comparison: undefined, parting: undefined });
    seek(frame ?? (sides[0].info.state === 'recording' ? Infinity : 0));
    if (sides.length > 1 && frame === undefined) update({ tab: 'comparison', seeksParting: true });
    update(changes ?? {});
    writeAddress();
}

/** False when the address names no trace. */
export async function openAddress() {
    const words = new URLSearchParams(location.hash.slice(1));
    const number = (/** @type {string} */ key) =>
        /^\d+$/.test(words.get(key) ?? '') ? Number(words.get(key)) : undefined;
    if (!words.has('trace')) return false;
    update({
        watches: words.getAll('watch'),
        selected: words.get('selected') ?? '',
        tab: words.get('tab') ?? '',
        achievement: words.get('achievement') ?? undefined,
    });
    // Until they have opened, the address would be written with the traces that are being left.
    clearTimeout(addressTimer);
    const options = [...words].flatMap(([key, value]) =>
        key.startsWith(OPTION_PREFIX) ? [[key.slice(OPTION_PREFIX.length), value]] : [],
    );
    const comparison = words.has('diff') || options.length ? Object.fromEntries(options) : undefined;
    const changes = { side: Number(words.get('side') === 'b'), comparison };
    await open(words.getAll('trace').slice(0, 2), number('frame'), changes).catch(complain);
    return session.sides.length > 0;
}

/** Picks up edits to the set, and the new frames of a recording, which it follows from its end. */
export async function refresh() {
    const { sides } = session;
    const contents = () => JSON.stringify(sides.map(({ info }) => [info.version, info.last_frame]));
    const before = contents();
    const following = session.frame === lastFrame() && sides.some((side) => side.info.state === 'recording');
    const { frame } = session;
    await Promise.all(sides.map((side) => side.refresh()));
    if (contents() === before || sides !== session.sides) return;
    update({ frame: nearestFrame(following && frame === session.frame ? Infinity : session.frame) });
}
