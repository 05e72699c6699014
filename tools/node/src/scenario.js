import { engine, hex, unrecordedError, valueIn } from './engine.js';
import { bytesFromValues, createPeek, recordedFrames } from './memory.js';
import { bytesOf, checkAddress, traceOf } from './recording.js';

/**
 * @import * as api from '../index.js'
 * @import { History, Trace } from './engine.js'
 */

/** A trace, with the histories read from it so far. Slices share one. */
export class Source {
    /** @type {Map<number, History>} */
    #histories = new Map();

    /** @param {Trace} trace */
    constructor(trace) {
        this.trace = trace;
    }

    /**
     * @param {number} address
     * @param {number} bytes
     */
    history(address, bytes) {
        const key = address * 8 + bytes;
        const history = this.#histories.get(key) ?? engine.history(this.trace, address, bytes);
        this.#histories.set(key, history);
        return history;
    }
}

/**
 * @typedef {object} View
 * @property {Source} source
 * @property {number} from
 * @property {number} to
 */

/** @type {WeakMap<api.Scenario, Source>} */
const sources = new WeakMap();

/** @param {api.Scenario} scenario */
export function sourceOf(scenario) {
    const source = sources.get(scenario);
    if (!source) throw new TypeError('expected a Scenario, such as loadScenario() returns');
    return source;
}

/** @implements {api.Scenario} */
export class Scenario {
    /** @type {api.Row[] | undefined} */
    #rows;
    /** @type {number[][] | undefined} */
    #values;
    /** @type {api.Memory[] | undefined} */
    #frames;
    /** @type {Map<number, api.Size>} */
    #sizes;

    /** @param {{ meta?: api.Meta, columns: api.Column[], rows?: api.Row[], view?: View } & api.Options} parts */
    constructor({ meta = {}, columns, rows = [], view, assumeZero = false }) {
        const source = view?.source ?? new Source(traceOf({ columns, rows }));
        sources.set(this, source);
        this.meta = meta;
        this.columns = columns;
        this.assumeZero = assumeZero;
        this.firstFrame = view?.from ?? source.trace.firstFrame;
        this.lastFrame = view?.to ?? source.trace.lastFrame;
        this.length = this.lastFrame - this.firstFrame + 1;
        this.#rows = view ? undefined : [...rows].sort((a, b) => a.frame - b.frame);
        this.#sizes = new Map(columns.map(({ address, size }) => [address, size]));
    }

    get name() {
        return this.meta.name ?? '';
    }

    get description() {
        return this.meta.description ?? '';
    }

    get markers() {
        return this.meta.markers ?? {};
    }

    get #title() {
        return this.name ? `the scenario '${this.name}'` : 'the scenario';
    }

    /** @param {string} name */
    marker(name) {
        if (Object.hasOwn(this.markers, name)) return this.markers[name];
        const known = Object.keys(this.markers).join(', ');
        throw new Error(`${this.#title} has no marker '${name}'; it has ${known || 'none'}`);
    }

    /** @param {number} address */
    label(address) {
        return this.meta.addresses?.find((entry) => Number(entry.address) === address)?.label ?? '';
    }

    /** @param {number} index */
    frameNumberAt(index) {
        return this.firstFrame + index;
    }

    /** @param {api.When} when */
    indexOfFrame(when) {
        const frame = typeof when === 'string' ? this.marker(when) : when;
        if (Number.isInteger(frame) && frame >= this.firstFrame && frame <= this.lastFrame)
            return frame - this.firstFrame;
        throw new RangeError(
            `frame ${frame} is outside ${this.#title}, which has frames ${this.firstFrame} to ${this.lastFrame}`,
        );
    }

    /**
     * @param {api.When} when
     * @param {number} address
     * @param {api.Size} [size]
     */
    valueAt(when, address, size = this.columns.length > 0 ? this.#sizes.get(address) : 'u8') {
        const bytes = size ? bytesOf(size) : 1;
        checkAddress(address, bytes);
        const history = sourceOf(this).history(address, bytes);
        if (!history.recorded) throw unrecordedError(`${this.#title} did not record ${hex(address)}:${size ?? 'u8'}`);
        if (!size) throw new Error(`no column of ${this.#title} starts at ${hex(address)}; give a size, such as 'u8'`);
        return valueIn(history, this.frameNumberAt(this.indexOfFrame(when)));
    }

    /**
     * @param {api.When} from
     * @param {api.When} [to]
     * @returns {Scenario}
     */
    slice(from, to = this.lastFrame) {
        const [first, last] = [from, to].map((when) => this.frameNumberAt(this.indexOfFrame(when)));
        if (last < first) throw new RangeError(`the slice from frame ${first} to ${last} runs backwards`);
        const view = { source: sourceOf(this), from: first, to: last };
        return new Scenario({ meta: this.meta, columns: this.columns, view, assumeZero: this.assumeZero });
    }

    /** @returns {api.Row[]} */
    get rows() {
        if (this.#rows) return this.#rows;
        const histories = this.columns.map(({ address, size }) => sourceOf(this).history(address, bytesOf(size)));
        const changes = histories.flatMap(({ times }) => [...times]);
        const inside = changes.filter((frame) => frame > this.firstFrame && frame < this.lastFrame);
        this.#rows = [...new Set([this.firstFrame, ...inside, this.lastFrame])]
            .sort((a, b) => a - b)
            .map((frame) => ({ frame, values: histories.map((history) => valueIn(history, frame)) }));
        return this.#rows;
    }

    get values() {
        return (this.#values ??= this.#forEachFrame((values) => values));
    }

    get frames() {
        if (this.columns.length === 0) {
            return (this.#frames ??= Array.from({ length: this.length }, (_, index) =>
                this.#peekAt(this.firstFrame + index),
            ));
        }
        return (this.#frames ??= this.#forEachFrame((values) => {
            const cells = this.columns.map(({ address, size }, i) => [
                address,
                { value: values[i], size: bytesOf(size) },
            ]);
            const bytes = bytesFromValues(Object.fromEntries(cells));
            if (!this.assumeZero) recordedFrames.add(bytes);
            return bytes;
        }));
    }

    /**
     * @param {number} frame
     * @returns {api.Peek}
     */
    #peekAt(frame) {
        /** @type {api.Peek} */
        const peek = (address, bytes) => valueIn(sourceOf(this).history(address, bytes), frame);
        recordedFrames.add(peek);
        return createPeek(peek, this);
    }

    /**
     * The frames of one row share one result.
     * @template T
     * @param {(values: number[]) => T} convert
     * @returns {T[]}
     */
    #forEachFrame(convert) {
        const results = new Array(this.length);
        this.rows.forEach(({ frame, values }, i, rows) => {
            const end = rows[i + 1]?.frame ?? frame + 1;
            results.fill(convert(values), frame - this.firstFrame, end - this.firstFrame);
        });
        return results;
    }
}
