// The rows of the timeline: which there are, what each needs from the server, and how it is drawn.
import { get } from './api.js';
import { buttonsOf, decimalText, parseValueName } from './format.js';
import { chosenAchievement, repaint, session } from './session.js';

/**
 * @typedef {import('./api.js').Plot} Plot
 * @typedef {{ from: number, to: number, step: number, x: (frame: number) => number }} Scale
 * @typedef {{ label: string, detail?: string, height: number,
 *     draw: (pen: CanvasRenderingContext2D, scale: Scale) => void }} Lane
 */

const MOST_PLOTS = 4;
const STATES = ['inactive', 'waiting', 'active', 'paused', 'reset', 'primed', 'triggered', 'disabled', 'unknown'];
/** Where a pixel holds several states, the rarest shows. */
const STATE_PRECEDENCE = [
    'triggered',
    'unknown',
    'reset',
    'primed',
    'paused',
    'waiting',
    'active',
    'inactive',
    'disabled',
];

const style = getComputedStyle(document.documentElement);
/** @param {string} name */
export const colour = (name) => style.getPropertyValue(`--${name}`);
/** @param {number} index */
const sideColour = (index) => colour(index ? 'other' : 'accent');

/** @type {WeakMap<object, Map<string, { key: string, busy: boolean, plot?: Plot }>>} */
const plots = new WeakMap();

/**
 * The last plot that came, which serves until the right one does.
 * @param {import('./side.js').Side} side @param {string} value @param {Scale} scale
 */
function plotOf(side, value, scale) {
    const { step } = scale;
    const [left, to] = [scale.from + side.shift, scale.to + side.shift];
    const { first_frame: first, last_frame: last, set } = side.info;
    const own = plots.get(side) ?? new Map();
    const entry = own.get(value) ?? { key: '', busy: false };
    plots.set(side, own.set(value, entry));
    const from = Math.max(first, Math.floor(left / step) * step);
    const count = Math.ceil((Math.min(to, last + 1) - from) / step);
    const key = [from, step, count, side.stamp, side.shift, set.version, Math.min(to, last)].join();
    if (entry.key !== key && !entry.busy && count > 0) {
        Object.assign(entry, { key, busy: true });
        get('plot', { trace: side.name, value, from, step, count })
            .catch(() => undefined)
            .then((plot) => {
                Object.assign(entry, { plot: plot && { ...plot, from: plot.from - side.shift }, busy: false });
                repaint();
            });
    }
    return /** @type {Plot | undefined} */ (entry.plot);
}

/**
 * Fills each stretch of buckets that have one colour.
 * @param {CanvasRenderingContext2D} pen @param {Scale} scale @param {Plot | undefined} plot
 * @param {(bits: number) => string | undefined} colourOf @param {number} top @param {number} height
 */
function fillStretches(pen, { x }, plot, colourOf, top, height) {
    const colours = plot?.buckets.map((bucket) => (bucket ? colourOf(bucket[2]) : undefined)) ?? [];
    for (let start = 0, end = 1; plot && start < colours.length; end++) {
        const fill = colours[start];
        if (end < colours.length && colours[end] === fill) continue;
        const left = x(plot.from + start * plot.step);
        pen.fillStyle = fill ?? 'transparent';
        pen.fillRect(left, top, Math.max(1.5, x(plot.from + end * plot.step) - left), height);
        start = end;
    }
}

/** One lane for each button that is pressed in view. @param {Scale} scale @returns {Lane[]} */
function inputLanes(scale) {
    return ['pad.0', 'pad.1', 'pad.2', 'pad.3'].flatMap((column, port) => {
        const pads = session.sides.map((side) =>
            side.info.columns.some(({ name }) => name === column) ? plotOf(side, column, scale) : undefined,
        );
        const pressed = pads.flatMap((plot) => plot?.buckets ?? []).reduce((bits, each) => bits | (each?.[2] ?? 0), 0);
        const thickness = 8 / pads.length;
        return buttonsOf(pressed).map(({ name, bit }) => ({
            label: `${port ? `P${port + 1}:` : ''}${name}`,
            height: 13,
            draw: (pen) =>
                pads.forEach((plot, index) => {
                    const fill = sideColour(index);
                    const colourOf = (/** @type {number} */ bits) => (bits & (1 << bit) ? fill : undefined);
                    fillStretches(pen, scale, plot, colourOf, 2.5 + index * thickness, thickness);
                }),
        }));
    });
}

/** @param {import('./side.js').Side} side @returns {Lane[]} */
function achievementLanes(side) {
    const achievement = chosenAchievement(side);
    if (!achievement) return [];
    const palette = STATE_PRECEDENCE.map((state) => ({ mask: 1 << STATES.indexOf(state), fill: colour(state) }));
    /** @type {Lane['draw']} */
    const draw = (pen, scale) => {
        const plot = plotOf(side, `state:${achievement.id}`, scale);
        fillStretches(pen, scale, plot, (bits) => palette.find(({ mask }) => bits & mask)?.fill, 5, 12);
        pen.textAlign = 'center';
        for (const { id, triggered_frame: frame } of side.info.set.achievements) {
            pen.fillStyle = colour(id === achievement.id ? 'triggered' : 'dim');
            if (frame !== null) pen.fillText('◆', scale.x(frame - side.shift + 0.5), 11.5);
        }
    };
    return [{ label: achievement.title || String(achievement.id), height: 22, draw }];
}

/** @param {string} value @param {Scale} scale @returns {Lane} */
function plotLane(value, scale) {
    const height = 40;
    const curves = session.sides.map((side) => plotOf(side, value, scale));
    const buckets = curves.flatMap((plot) => plot?.buckets.filter((bucket) => bucket !== null) ?? []);
    const least = Math.min(...buckets.map((bucket) => bucket[0]));
    const most = Math.max(...buckets.map((bucket) => bucket[1]));
    const y = (/** @type {number} */ number) =>
        height - 6 - (most > least ? (number - least) / (most - least) : 0.5) * (height - 12);
    /** @type {Lane['draw']} */
    const draw = (pen) =>
        curves.forEach((plot, index) => {
            pen.beginPath();
            plot?.buckets.forEach((bucket, place) => {
                if (!bucket) return;
                const [left, right] = [place, place + 1].map((edge) => scale.x(plot.from + edge * plot.step));
                const falls = (plot.buckets[place + 1]?.[1] ?? Infinity) < bucket[1];
                pen.lineTo(left, y(bucket[falls ? 1 : 0]));
                pen.lineTo(right, y(bucket[falls ? 0 : 1]));
            });
            pen.strokeStyle = sideColour(index);
            pen.lineWidth = 1.25;
            pen.stroke();
        });
    const label = session.sides[0].noteAt(parseValueName(value).address)?.label || value;
    return { label, detail: buckets.length ? `${decimalText(least)} to ${decimalText(most)}` : '', height, draw };
}

/** @param {Scale} scale */
export function listLanes(scale) {
    const plotted = [...new Set([session.selected, ...session.watches])].filter(Boolean).slice(0, MOST_PLOTS);
    return [
        ...session.sides.flatMap(achievementLanes),
        ...inputLanes(scale),
        ...plotted.map((value) => plotLane(value, scale)),
    ];
}
