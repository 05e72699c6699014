// Values over the timeline's span, a bucket of frames to each pixel: fetching them, and the two ways of drawing them.
import { get } from './api.js';
import { repaint, session } from './session.js';

/**
 * @typedef {import('./api.js').Plot} Plot
 * @typedef {import('./side.js').Side} Side
 * @typedef {{ from: number, to: number, step: number, x: (frame: number) => number }} Scale
 * @typedef {{ label: string, detail?: string, hint?: string, height: number, choose?: () => void,
 *     draw: (pen: CanvasRenderingContext2D, scale: Scale) => void }} Lane `choose` is for a click on its label.
 * @typedef {{ key: string, busy: boolean, plot?: Plot, error?: string }} Fetched
 */

const CURVE_HEIGHT = 40;
const KEPT_PLOTS = 32;

const style = getComputedStyle(document.documentElement);
/** @param {string} name */
export const colour = (name) => style.getPropertyValue(`--${name}`);
/** @param {number} index */
export const sideColour = (index) => colour(index ? 'other' : 'accent');

/** Counts the plots that have come, so that the timeline can tell news. */
export const plotTraffic = { arrivals: 0 };
/** @type {WeakMap<Side, Map<string, Fetched>>} */
const plots = new WeakMap();

/** The least recently used are dropped. @param {Side} side @param {string} value */
function fetchedOf(side, value) {
    /** @type {Map<string, Fetched>} */
    const own = plots.get(side) ?? new Map();
    const fetched = own.get(value) ?? { key: '', busy: false };
    own.delete(value);
    plots.set(side, own.set(value, fetched));
    if (own.size > KEPT_PLOTS) own.delete([...own.keys()][0]);
    return fetched;
}

/** @param {Fetched} fetched @param {Side} side @param {import('./api.js').Query} query */
async function fetchPlot(fetched, side, query) {
    const { shift } = side;
    fetched.busy = true;
    try {
        /** @type {Plot} */
        const plot = await get('plot', { trace: side.name, ...query });
        const texts = plot.texts?.map(([frame, ...rest]) => [frame - shift, ...rest]);
        Object.assign(fetched, { plot: { ...plot, from: plot.from - shift, texts }, error: undefined });
    } catch (error) {
        Object.assign(fetched, { plot: undefined, error: /** @type {Error} */ (error).message });
    }
    fetched.busy = false;
    plotTraffic.arrivals++;
    repaint();
}

/**
 * The last plot that came, which serves until the right one does, or why there is none.
 * @param {Side} side @param {string} value @param {Scale} scale
 */
export function plotOf(side, value, scale) {
    const { step } = scale;
    const [left, to] = [scale.from + side.shift, scale.to + side.shift];
    const { first_frame: first, last_frame: last, set } = side.info;
    const fetched = fetchedOf(side, value);
    const from = Math.max(first, Math.floor(left / step) * step);
    const count = Math.ceil((Math.min(to, last + 1) - from) / step);
    const key = [from, step, count, side.stamp, side.shift, set.version, Math.min(to, last)].join();
    if (fetched.key !== key && !fetched.busy && count > 0) {
        fetched.key = key;
        fetchPlot(fetched, side, { value, from, step, count });
    }
    return fetched;
}

/**
 * Fills each stretch of buckets that have one colour.
 * @param {CanvasRenderingContext2D} pen @param {Scale} scale @param {Plot | undefined} plot
 * @param {(bits: number) => string | undefined} colourOf @param {number} top @param {number} height
 */
export function fillStretches(pen, { x }, plot, colourOf, top, height) {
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

/**
 * The line breaks where there is no value.
 * @param {CanvasRenderingContext2D} pen @param {Scale} scale @param {Plot} plot @param {(value: number) => number} y
 */
function strokeCurve(pen, { x }, plot, y) {
    pen.beginPath();
    plot.buckets.forEach((bucket, place) => {
        if (!bucket) return;
        const [left, right] = [place, place + 1].map((edge) => x(plot.from + edge * plot.step));
        const falls = (plot.buckets[place + 1]?.[1] ?? Infinity) < bucket[1];
        if (!plot.buckets[place - 1]) pen.moveTo(left, y(bucket[falls ? 1 : 0]));
        pen.lineTo(left, y(bucket[falls ? 1 : 0]));
        pen.lineTo(right, y(bucket[falls ? 0 : 1]));
    });
    pen.stroke();
}

/**
 * One curve for each side. The range is undefined when they have no value in view.
 * @param {string} value @param {Scale} scale
 */
export function curvesOf(value, scale) {
    const fetched = session.sides.map((side) => plotOf(side, value, scale));
    const buckets = fetched.flatMap(({ plot }) => plot?.buckets.filter((bucket) => bucket !== null) ?? []);
    const least = Math.min(...buckets.map((bucket) => bucket[0]));
    const most = Math.max(...buckets.map((bucket) => bucket[1]));
    const y = (/** @type {number} */ number) =>
        CURVE_HEIGHT - 6 - (most > least ? (number - least) / (most - least) : 0.5) * (CURVE_HEIGHT - 12);
    const error = fetched.find((each) => each.error)?.error;
    /** @type {Lane['draw']} */
    const draw = (pen) => {
        pen.lineWidth = 1.25;
        fetched.forEach(({ plot }, index) => {
            pen.strokeStyle = sideColour(index);
            if (plot) strokeCurve(pen, scale, plot, y);
        });
        pen.fillStyle = colour('dim');
        if (error && !buckets.length) pen.fillText(error, scale.x(scale.from) + 4, CURVE_HEIGHT / 2);
    };
    return { range: buckets.length ? [least, most] : undefined, error, height: CURVE_HEIGHT, draw };
}
