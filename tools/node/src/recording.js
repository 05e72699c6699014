// Columns and rows, on their way from text and into a trace.
import { engine, hex, passOn } from './engine.js';

/**
 * @import * as api from '../index.js'
 * @import { Range } from './engine.js'
 */

/** @type {Map<number, api.Size>} */
const sizeOfBytes = new Map([
    [1, 'u8'],
    [2, 'u16'],
    [4, 'u32'],
]);

/** @param {api.Size} size */
export function bytesOf(size) {
    for (const [bytes, name] of sizeOfBytes) if (name === size) return bytes;
    throw new TypeError(`expected the size u8, u16 or u32, not ${size}`);
}

/**
 * @param {number} address
 * @param {number} bytes
 */
export function checkAddress(address, bytes) {
    if (!Number.isInteger(address) || address < 0 || address + bytes > 2 ** 32) {
        throw new RangeError(`expected a 32-bit address, not ${address}`);
    }
}

/**
 * None for whole regions of memory.
 * @param {Range[]} ranges
 * @returns {api.Column[]}
 */
export function columnsOf(ranges) {
    const columns = [];
    for (const [address, bytes] of ranges) {
        const size = sizeOfBytes.get(bytes);
        if (!size) return [];
        columns.push({ address, size });
    }
    return columns;
}

/** @param {api.Row[]} rows */
const byFrame = (rows) => [...rows].sort((a, b) => a.frame - b.frame);

/** @type {typeof api.parseRecording} */
export const parseRecording = (text) => {
    const parsed = engine.parseRecording(text);
    passOn(parsed.warnings);
    if (parsed.rows.length === 0) throw new Error('recording: there are no rows');
    let values = parsed.ranges.map(() => 0);
    const rows = parsed.rows.map(([frame, ...cells]) => {
        values = values.slice();
        for (let i = 0; i < cells.length; i += 2) values[cells[i]] = cells[i + 1];
        return { frame, values };
    });
    return { columns: columnsOf(parsed.ranges), rows: byFrame(rows) };
};

/** @type {typeof api.serializeRecording} */
export const serializeRecording = (columns, rows) => {
    let text = `frame,${columns.map(({ address, size }) => `${hex(address)}:${size}`)}\n`;
    for (const [row, { frame, values }] of rows.entries()) {
        text += frame;
        for (const [column, value] of values.entries()) {
            if (value !== rows[row - 1]?.values[column]) text += `,${hex(columns[column].address)}=${value}`;
        }
        text += '\n';
    }
    return text;
};

/**
 * For each byte that a column covers, by address, where its value comes from.
 * @param {api.Column[]} columns
 */
function layOut(columns) {
    /** @type {Map<number, { column: number, shift: number }>} */
    const owners = new Map();
    // Of two columns at one address the later counts, and the column that starts higher owns shared bytes.
    const positions = new Map(columns.map(({ address }, column) => [address, column]));
    for (const [address, column] of [...positions].sort(([a], [b]) => a - b)) {
        const bytes = bytesOf(columns[column].size);
        checkAddress(address, bytes);
        for (let place = 0; place < bytes; place++) owners.set(address + place, { column, shift: 8 * place });
    }
    return owners;
}

/** @param {api.Recording} recording */
export function traceOf({ columns, rows }) {
    if (rows.length === 0) throw new Error('a scenario needs at least one row');
    const wrong = rows.find(({ frame }) => !Number.isSafeInteger(frame) || frame < 0);
    if (wrong) throw new RangeError(`expected a row's frame number, not ${wrong.frame}`);
    const lastOfFrame = new Map(byFrame(rows).map(({ frame, values }) => [frame, values]));
    const owners = layOut(columns);
    const bytes = new Uint8Array(lastOfFrame.size * owners.size);
    let next = 0;
    for (const values of lastOfFrame.values()) {
        const large = columns.findIndex(({ size }, i) => values[i] >= 2 ** Number(size.slice(1)));
        if (large >= 0) throw new RangeError(`${values[large]} does not fit its ${columns[large].size} column`);
        for (const { column, shift } of owners.values()) bytes[next++] = values[column] >>> shift;
    }
    return engine.buildTrace(Uint32Array.from(owners.keys()), BigUint64Array.from(lastOfFrame.keys(), BigInt), bytes);
}
