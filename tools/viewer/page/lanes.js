// The rows of the timeline: a set's, the buttons, and the watched values.
import { PADS, buttonsOf, decimalText, parseValueName } from './format.js';
import { curvesOf, fillStretches, plotOf, sideColour } from './plots.js';
import { session, update } from './session.js';
import { listSetLanes } from './set-lanes.js';

/**
 * @typedef {import('./plots.js').Lane} Lane
 * @typedef {import('./plots.js').Scale} Scale
 */

const MOST_PLOTS = 4;

/** One lane for each button that is pressed in view. @param {Scale} scale @returns {Lane[]} */
function inputLanes(scale) {
    return PADS.flatMap((column, port) => {
        const pads = session.sides.map((side) =>
            side.info.columns.some(({ name }) => name === column) ? plotOf(side, column, scale).plot : undefined,
        );
        const pressed = pads.flatMap((plot) => plot?.buckets ?? []).reduce((bits, each) => bits | (each?.[2] ?? 0), 0);
        const thickness = 8 / pads.length;
        return buttonsOf(pressed, port, session.sides[0].info.map.buttons).map(({ name, mask }) => ({
            label: name,
            height: 13,
            choose: () => update({ selected: column }),
            draw: (pen) =>
                pads.forEach((plot, index) => {
                    const fill = sideColour(index);
                    const colourOf = (/** @type {number} */ bits) => (bits & mask ? fill : undefined);
                    fillStretches(pen, scale, plot, colourOf, 2.5 + index * thickness, thickness);
                }),
        }));
    });
}

/** @param {string} value @param {Scale} scale @returns {Lane} */
function plotLane(value, scale) {
    const { range, error, height, draw } = curvesOf(value, scale);
    const label = session.sides[0].noteAt(parseValueName(value).address)?.label || value;
    const detail = range?.map(decimalText).join(' to ') ?? (error ? 'unknown' : '');
    return { label, detail, hint: error, height, draw, choose: () => update({ selected: value }) };
}

/** @param {Scale} scale */
export function listLanes(scale) {
    const plotted = [...new Set([session.selected, ...session.watches])].filter(Boolean).slice(0, MOST_PLOTS);
    return [...listSetLanes(scale), ...inputLanes(scale), ...plotted.map((value) => plotLane(value, scale))];
}
