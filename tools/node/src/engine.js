// Loads the native module, whose source is in ../addon.
import { createRequire } from 'node:module';
import { addonPath } from './native.js';

/**
 * @import { Peek, State } from '../index.js'
 * @import { LeaderboardEvent, LeaderboardState } from '../testing.js'
 * @typedef {{ times: number[], values: number[], recorded: boolean }} History Each value holds from its time on.
 * @typedef {[address: number, bytes: number]} Range
 * @typedef {{ firstFrame: number, lastFrame: number }} Trace
 * @typedef {{ ranges: Range[], markers: [string, number][], meta: string | null, warnings: string[] }} Description
 * @typedef {{ measuredTarget: number, measuredAsPercent: boolean }} Parsed
 * @typedef {{ unrecorded: number[] }} Run
 * @typedef {object} ParsedSet
 * @typedef {{ set: ParsedSet }} SetRun
 * @typedef {object} Engine
 * @property {(path: string) => Trace & Description} openTrace
 * @property {(addresses: Uint32Array, frames: BigUint64Array, bytes: Uint8Array) => Trace} buildTrace
 * @property {(trace: Trace, address: number, bytes: number) => History} history
 * @property {(text: string) => { ranges: Range[], rows: number[][], warnings: string[] }} parseRecording
 * @property {(definition: string) => Parsed} parseTrigger
 * @property {(trigger: Parsed, peek: Peek) => State} evaluate
 * @property {(trigger: Parsed) => void} reset
 * @property {(trigger: Parsed) => void} activate
 * @property {(trigger: Parsed) => { state: State, measured: number, hasHits: boolean }} status
 * @property {(trigger: Parsed, group: number, condition: number) => number | undefined} hits
 * @property {(trigger: Parsed, trace: Trace, from: number, to: number, assumeZero: boolean) => Run} run
 * @property {(run: Run) => number | null} triggeredFrame
 * @property {(run: Run, frame: number) => State} stateAt
 * @property {(run: Run, frame: number) => number} measuredAt
 * @property {(run: Run, state: State) => boolean} wasEver
 * @property {(run: Run, state: State) => { from: number, to: number }[]} framesInState
 * @property {(definition: string, format: string) => ParsedSet} parseLeaderboard
 * @property {(script: string) => ParsedSet} parsePresence
 * @property {(set: ParsedSet, trace: Trace, from: number, to: number, assumeZero: boolean) => SetRun} runSet
 * @property {(run: SetRun) => LeaderboardEvent[]} events
 * @property {(run: SetRun, frame: number) => LeaderboardState} boardStateAt
 * @property {(run: SetRun, frame: number) => number} boardValueAt
 * @property {(run: SetRun, frame: number) => string} presenceAt
 * @property {(run: SetRun, frame: number) => number | null} nextPresence
 */

/** @type {Engine} */
export const engine = createRequire(import.meta.url)(addonPath());

const UNRECORDED = 'RETRACE_UNRECORDED';

/** @param {unknown} error */
export const isUnrecorded = (error) => /** @type {{ code?: string }} */ (error)?.code === UNRECORDED;

/** @param {string} message */
export const unrecordedError = (message) => Object.assign(new Error(message), { code: UNRECORDED });

/**
 * Adds the way out to an error about unrecorded memory.
 * @template T
 * @param {() => T} question
 */
export function advising(question) {
    try {
        return question();
    } catch (error) {
        if (!isUnrecorded(error)) throw error;
        throw unrecordedError(`${/** @type {Error} */ (error).message}; { assumeZero: true } reads it as 0`);
    }
}

/** @param {number} address */
export const hex = (address) => `0x${address.toString(16).padStart(4, '0')}`;

/** @param {string[]} warnings */
export function passOn(warnings) {
    for (const message of warnings) process.emitWarning(message, 'RetraceWarning');
}

/**
 * @param {History} history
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
