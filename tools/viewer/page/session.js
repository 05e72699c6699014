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
    /** @type {import('./api.js').Difference | undefined} */
    difference: undefined,
};

const ADDRESS_DELAY_MILLISECONDS = 300;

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

function writeAddress() {
    const words = new URLSearchParams(session.sides.map((side) => ['trace', side.name]));
    words.set('frame', String(session.frame));
    if (session.achievement !== undefined) words.set('achievement', session.achievement);
    if (session.selected) words.set('selected', session.selected);
    if (session.tab) words.set('tab', session.tab);
    for (const watch of session.watches) words.append('watch', watch);
    // Back goes to the traces that were open before.
    const before = new URLSearchParams(location.hash.slice(1)).getAll('trace');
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

/** The side's own frame at the playhead. @param {Side} side */
export const frameOf = (side) => session.frame + side.shift;

/** @param {number} frame */
const nearestFrame = (frame) => Math.max(firstFrame(), Math.min(lastFrame(), Math.round(frame)));

/** @param {number} frame */
export const seek = (frame) => update({ frame: nearestFrame(frame) });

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

/** @param {Side[]} sides @returns {Promise<import('./api.js').Difference | undefined>} */
const compare = async ([side, other]) => other && get('diff', { trace: side.name, other: other.name });

/** Without a frame, two traces open where they first differ. @param {string[]} names @param {number} [frame] */
export async function open(names, frame) {
    const opening = ++openings;
    const sides = await Promise.all(
        names.map(async (trace) => new Side(trace, await get('trace', { trace }), repaint)),
    );
    const difference = await compare(sides);
    if (opening !== openings) return;
    update({ sides, difference, playing: false, span: undefined });
    if (difference && frame === undefined) update({ tab: 'comparison' });
    seek(frame ?? difference?.first_frame ?? (sides[0].info.state === 'recording' ? Infinity : 0));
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
    await open(words.getAll('trace').slice(0, 2), number('frame')).catch(complain);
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
    if (contents() === before) return;
    const difference = await compare(sides);
    if (sides !== session.sides) return;
    update({ difference });
    seek(following && frame === session.frame ? Infinity : session.frame);
}
