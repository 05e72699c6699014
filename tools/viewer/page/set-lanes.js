// The timeline's rows for a set: the subject's states and value, every leaderboard's events, and rich presence.
import { colour, curvesOf, fillStretches, plotOf } from './plots.js';
import { session, update } from './session.js';
import { PRESENCE_TEXT, chooseSubject, chosenSubject } from './subjects.js';

/**
 * @typedef {import('./plots.js').Lane} Lane
 * @typedef {import('./plots.js').Scale} Scale
 * @typedef {import('./side.js').Side} Side
 */

/** By the server's bit. */
const STATES =
    'inactive waiting active paused reset primed triggered disabled unknown ready running started canceled submitted';
/** Where a pixel holds several states, the rarest shows. */
const PRECEDENCE =
    'triggered submitted canceled started unknown reset primed paused running waiting active ready inactive disabled';
const HEIGHT = 22;
const BAR = 12;

const bitOf = (/** @type {string} */ state) => 1 << STATES.split(' ').indexOf(state);
const palette = PRECEDENCE.split(' ').map((state) => ({ mask: bitOf(state), fill: colour(state) }));
const UNKNOWN = bitOf('unknown');

/** @param {number} bits */
const stateColour = (bits) => palette.find(({ mask }) => bits & mask)?.fill;

/** @param {Side} side @param {string} label */
const labelFor = (side, label) => (session.sides.length > 1 ? `${'AB'[session.sides.indexOf(side)]}: ${label}` : label);

/** @param {Side} side @param {Scale} scale @returns {Lane[]} */
function stateLanes(side, scale) {
    const subject = chosenSubject(side);
    if (!subject || subject.problem || subject.kind === 'presence') return [];
    const { plot } = plotOf(side, `state:${subject.key}`, scale);
    /** @type {Lane['draw']} */
    const draw = (pen) => {
        fillStretches(pen, scale, plot, stateColour, (HEIGHT - BAR) / 2, BAR);
        pen.textAlign = 'center';
        const others = subject.kind === 'achievement' ? side.info.set.achievements : [];
        for (const each of [...others, subject]) {
            const frame = each.triggered_frame;
            pen.fillStyle = colour(each === subject ? 'triggered' : 'dim');
            if (typeof frame === 'number') pen.fillText('◆', scale.x(frame - side.shift + 0.5), HEIGHT / 2 + 0.5);
        }
    };
    return [{ label: labelFor(side, subject.name), height: HEIGHT, draw, choose: () => update({ tab: 'set' }) }];
}

/** @param {Scale} scale @returns {Lane[]} */
function measuredLanes(scale) {
    const subject = chosenSubject();
    if (!subject || subject.problem || !(subject.measured_target || subject.kind === 'leaderboard')) return [];
    const { range, height, draw } = curvesOf(`measured:${subject.key}`, scale);
    const label = subject.kind === 'leaderboard' ? 'Its value' : 'Its progress';
    const without = subject.unrecorded?.length ? 'none that is known' : 'none';
    return [{ label, detail: range?.join(' to ') ?? without, height, draw }];
}

/** @param {Side} side @param {Scale} scale @returns {Lane[]} */
function leaderboardLanes(side, scale) {
    if (!side.info.set.leaderboards.length) return [];
    const { plot } = plotOf(side, 'state:leaderboards', scale);
    /** @type {Lane['draw']} */
    const draw = (pen) => {
        fillStretches(pen, scale, plot, (bits) => colour(bits & UNKNOWN ? 'unknown' : 'inactive'), HEIGHT / 2 - 1, 2);
        pen.textAlign = 'center';
        for (const [state, sign] of Object.entries({ started: '▶', canceled: '✕', submitted: '◆' })) {
            const bit = bitOf(state);
            pen.fillStyle = colour(state);
            plot?.buckets.forEach((bucket, place) => {
                if (bucket && bucket[2] & bit)
                    pen.fillText(sign, scale.x(plot.from + (place + 0.5) * plot.step), HEIGHT / 2 + 0.5);
            });
        }
    };
    const hint = 'Leaderboards: ▶ started, ✕ canceled, ◆ submitted';
    return [{ label: labelFor(side, 'Leaderboards'), hint, height: HEIGHT, draw }];
}

/**
 * Gives the place of each bucket in which the text changes.
 * @param {import('./api.js').Plot} plot
 */
function listChanges({ buckets }) {
    return buckets.flatMap((bucket, place) => {
        const before = buckets[place - 1] ?? bucket;
        return bucket && (bucket[0] !== bucket[1] || bucket[0] !== before?.[1]) ? [place] : [];
    });
}

/** @param {CanvasRenderingContext2D} pen @param {Scale} scale @param {import('./api.js').Plot} plot */
function drawPresence(pen, scale, plot) {
    fillStretches(pen, scale, plot, (bits) => colour(bits & UNKNOWN ? 'unknown' : 'raised'), 3, HEIGHT - 6);
    const edges = listChanges(plot).map((place) => scale.x(plot.from + place * plot.step));
    pen.fillStyle = colour('dim');
    for (const edge of edges) pen.fillRect(edge, 3, 1, HEIGHT - 6);
    pen.fillStyle = colour('text');
    for (const [frame, text, cause] of plot.texts ?? []) {
        const left = scale.x(Math.max(frame, scale.from));
        const right = edges.find((edge) => edge > left + 2) ?? scale.x(plot.from + plot.buckets.length * plot.step);
        pen.save();
        pen.beginPath();
        pen.rect(left, 0, right - left - 3, HEIGHT);
        pen.clip();
        pen.fillText(cause ? `Unknown: ${cause}` : text, left + 5, HEIGHT / 2 + 0.5);
        pen.restore();
    }
}

/** @param {Side} side @param {Scale} scale @returns {Lane[]} */
function presenceLanes(side, scale) {
    if (!side.info.set.presence) return [];
    const { plot } = plotOf(side, PRESENCE_TEXT, scale);
    const label = labelFor(side, 'Rich presence');
    /** @type {Lane['draw']} */
    const draw = (pen) => plot && drawPresence(pen, scale, plot);
    return [{ label, height: HEIGHT, draw, choose: () => chooseSubject('presence') }];
}

/** @param {Scale} scale */
export const listSetLanes = (scale) => [
    ...session.sides.flatMap((side) => stateLanes(side, scale)),
    ...measuredLanes(scale),
    ...session.sides.flatMap((side) => leaderboardLanes(side, scale)),
    ...session.sides.flatMap((side) => presenceLanes(side, scale)),
];
