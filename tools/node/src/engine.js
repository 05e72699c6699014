// Loads the native module, whose source is in ../addon.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/**
 * @import { Meta, Peek, State } from '../index.js'
 * @typedef {{ times: Float64Array, values: Float64Array }} Series Each value holds from its time on.
 * @typedef {Series & { recorded: boolean }} History
 * @typedef {[address: number, bytes: number]} Range
 * @typedef {{ firstFrame: number, lastFrame: number }} Trace
 * @typedef {{ ranges: Range[], markers: [string, number][], meta: Meta | null, warnings: string[] }} Description
 * @typedef {{ measuredTarget: number, measuredAsPercent: boolean }} Parsed
 * @typedef {object} Run
 * @property {number | null} triggeredFrame
 * @property {Series} states Indexes into stateNames.
 * @property {State[]} stateNames
 * @property {Series} measured
 * @property {number[]} unrecorded
 * @typedef {object} Engine
 * @property {(path: string) => Trace & Description} openTrace
 * @property {(addresses: Uint32Array, frames: Float64Array, bytes: Uint8Array) => Trace} buildTrace
 * @property {(trace: Trace, address: number, bytes: number) => History} history
 * @property {(text: string) => { ranges: Range[], rows: number[][], warnings: string[] }} parseRecording
 * @property {(definition: string) => Parsed} parseTrigger
 * @property {(trigger: Parsed, trace: Trace, from: number, to: number) => Run} run
 * @property {(trigger: Parsed, peek: Peek) => State} evaluate
 * @property {(trigger: Parsed) => void} reset
 * @property {(trigger: Parsed) => { state: State, measured: number, hasHits: boolean, hits: number[][] }} status
 */

function findModule() {
    const { RETRACE } = process.env;
    const installed = fileURLToPath(new URL('../retrace.node', import.meta.url));
    const build = RETRACE ? dirname(RETRACE) : fileURLToPath(new URL('../../../build', import.meta.url));
    const built = resolve(build, 'tools/node/retrace.node');
    const found = [installed, built].find(existsSync);
    if (!found) {
        throw new Error(
            `retrace's engine is not built: there is no ${built}. ` +
                "Install Node's headers (libnode-dev on Debian) and run tools/quickstart build.",
        );
    }
    return found;
}

/** @type {Engine} */
export const engine = createRequire(import.meta.url)(findModule());

/** @param {string[]} warnings */
export function passOn(warnings) {
    for (const message of warnings) process.emitWarning(message, 'RetraceWarning');
}

/**
 * @param {Series} series
 * @param {number} time
 */
export function valueIn({ times, values }, time) {
    let low = 0;
    for (let high = times.length; high - low > 1;) {
        const middle = (low + high) >>> 1;
        if (times[middle] <= time) low = middle;
        else high = middle;
    }
    return values[low];
}
