// The ways to give one frame's memory.
import { hex, isUnrecorded, unrecordedError } from './engine.js';

/** @import * as api from '../index.js' */

/**
 * Frames of a recording. Unlike in memory that a test spells out, a byte that they lack is not known to be 0.
 * @type {WeakSet<object>}
 */
export const recordedFrames = new WeakSet();

/** @type {typeof api.bytesFromValues} */
export const bytesFromValues = (values) => {
    /** @type {Record<number, number>} */
    const bytes = {};
    for (const [address, given] of Object.entries(values)) {
        const { value, size = 1 } = typeof given === 'object' ? given : { value: given };
        const wide = BigInt(Math.floor(value));
        for (let place = 0; place < size; place++) {
            bytes[Number(address) + place] = Number(BigInt.asUintN(8, wide >> BigInt(8 * place)));
        }
    }
    return bytes;
};

/**
 * @param {(address: number) => number} byteAt
 * @returns {api.Peek}
 */
const peekOfBytes = (byteAt) => (address, size) => {
    let value = 0;
    for (let place = 0; place < size; place++) value |= (byteAt(address + place) & 0xff) << (8 * place);
    return value >>> 0;
};

/** @param {api.Peek} peek */
const orZero = (peek) =>
    peekOfBytes((address) => {
        try {
            return peek(address, 1);
        } catch (error) {
            if (isUnrecorded(error)) return 0;
            throw error;
        }
    });

/** @type {typeof api.createPeek} */
export const createPeek = (memory, { assumeZero } = {}) => {
    if (typeof memory === 'function') return assumeZero && recordedFrames.has(memory) ? orZero(memory) : memory;
    if (typeof memory !== 'object' || memory === null) {
        throw new TypeError(`expected memory as a function, an array, a Map or an object, not ${memory}`);
    }
    const isStrict = !assumeZero && recordedFrames.has(memory);
    return peekOfBytes((address) => {
        const byte = memory instanceof Map ? memory.get(address) : memory[address];
        if (byte === undefined && isStrict) throw unrecordedError(`address ${hex(address)} was never recorded`);
        return byte ?? 0;
    });
};
