// The ways to give one frame's memory.
/** @import * as api from '../index.js' */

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

/** @type {typeof api.createPeek} */
export const createPeek = (memory) => {
    if (typeof memory === 'function') return memory;
    if (typeof memory !== 'object' || memory === null) {
        throw new TypeError(`expected memory as a function, an array, a Map or an object, not ${memory}`);
    }
    return (address, size) => {
        let value = 0;
        for (let place = 0; place < size; place++) {
            const byte = memory instanceof Map ? memory.get(address + place) : memory[address + place];
            value |= ((byte ?? 0) & 0xff) << (8 * place);
        }
        return value >>> 0;
    };
};
