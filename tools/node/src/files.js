// Scenarios on disk.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { engine, passOn } from './engine.js';
import { columnsOf } from './recording.js';
import { Scenario, Source } from './scenario.js';

/**
 * @import { Meta } from '../index.js'
 * @import * as testing from '../testing.js'
 */

const RECORDING = 'recording.txt';

/** @param {string | URL} place */
const pathOf = (place) => (String(place).startsWith('file:') ? fileURLToPath(String(place)) : String(place));

/**
 * A folder gives its recording.txt, which spares reading the screenshots. NAME also finds NAME.rtr, so a scenario can
 * be imported without touching its tests.
 * @param {string} path
 */
function findFile(path) {
    const isFile = (/** @type {string} */ candidate) => existsSync(candidate) && statSync(candidate).isFile();
    return [path, join(path, RECORDING), `${path}.rtr`].find(isFile);
}

/**
 * @param {string} file
 * @returns {Meta}
 */
function metaBeside(file) {
    const path = join(dirname(file), 'meta.json');
    return existsSync(path) ? JSON.parse(new TextDecoder().decode(readFileSync(path))) : {};
}

/** @type {typeof testing.hasScenario} */
export const hasScenario = (place) => findFile(pathOf(place)) !== undefined;

/** @type {typeof testing.loadScenario} */
export const loadScenario = (place, { assumeZero } = {}) => {
    const file = findFile(pathOf(place));
    if (!file) throw new Error(`${pathOf(place)}: expected a folder with a ${RECORDING}, or a .rtr file`);
    const trace = engine.openTrace(file);
    passOn(trace.warnings);
    const meta =
        basename(file) === RECORDING
            ? { name: basename(dirname(file)), ...metaBeside(file) }
            : { name: basename(file, '.rtr'), ...JSON.parse(trace.meta ?? '{}'), markers: {} };
    // The trace's markers come last, because they follow its frame numbers past a loaded state.
    const written = Object.entries(meta.markers ?? {}).filter(([, frame]) => Number.isInteger(frame));
    meta.markers = Object.fromEntries([...written, ...trace.markers]);
    const view = { source: new Source(trace), from: trace.firstFrame, to: trace.lastFrame };
    return new Scenario({ meta, columns: columnsOf(trace.ranges), view, assumeZero });
};
