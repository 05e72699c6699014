// Numbers, times and addresses as the page writes them.

/** @typedef {number | string} Reading A value; text when JSON has no number for it. */

/** @param {number} number @param {number} digits */
export const hex = (number, digits) => number.toString(16).padStart(digits, '0');

/** @param {number} address */
export const addressText = (address) => `0x${hex(address, 4)}`;

/** @param {number} count @param {string} noun */
export const plural = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** @param {number} seconds @param {number} [decimals] */
export function clock(seconds, decimals = 0) {
    const scale = 10 ** decimals;
    const ticks = Math.floor(seconds * scale);
    const whole = Math.floor(ticks / scale);
    const two = (/** @type {number} */ number) => String(Math.floor(number) % 60).padStart(2, '0');
    const minutes = whole < 3600 ? Math.floor(whole / 60) : `${Math.floor(whole / 3600)}:${two(whole / 60)}`;
    return `${minutes}:${two(whole)}${decimals ? `.${String(ticks % scale).padStart(decimals, '0')}` : ''}`;
}

/** @param {Reading | undefined} value */
export function decimalText(value) {
    if (typeof value === 'number' && !Number.isInteger(value)) return String(Number(value.toPrecision(7)));
    return String(value ?? '');
}

/** Empty for what is not a whole number from 0 up. @param {Reading | undefined} value */
export const hexText = (value) => (/^\d+$/.test(String(value)) ? `0x${BigInt(value ?? 0).toString(16)}` : '');

/**
 * One spelling for each ADDR[:SIZE], so that `$10` and `0x0010:U8` are the same watch. Anything else is a column.
 * @param {string} text
 * @returns {{ name: string, address?: number, size?: string }}
 */
export function parseValueName(text) {
    const match = /^(0x[\da-f]+|\$[\da-f]+|\d+)(?:\s*:\s*(\w+))?$/i.exec(text.trim());
    if (!match) return { name: text.trim() };
    const address = Number(match[1].replace('$', '0x'));
    const size = (match[2] ?? 'u8').toLowerCase();
    return { name: `${addressText(address)}:${size}`, address, size };
}

/** Paths without the folders that they all share. @param {string[]} paths */
export function shortNames(paths) {
    const parts = paths.map((path) => path.split('/'));
    let shared = 0;
    while (parts.length && parts.every((each) => shared < each.length - 1 && each[shared] === parts[0][shared]))
        shared++;
    return parts.map((each) => each.slice(shared).join('/'));
}

export const PADS = ['pad.0', 'pad.1', 'pad.2', 'pad.3'];
const BUTTONS = 'SELECT L3 R3 START UP RIGHT DOWN LEFT L2 R2 L1 R1 TRIANGLE CIRCLE CROSS SQUARE'.split(' ');

/**
 * By the console's own names, where the trace has them.
 * @param {number} held @param {number} port @param {Record<string, number>} masks
 */
export function buttonsOf(held, port, masks) {
    const prefix = port ? `P${port + 1}:` : '';
    return BUTTONS.flatMap((usual, bit) => {
        const mask = 1 << bit;
        if (!(held & mask)) return [];
        return [{ name: prefix + (Object.keys(masks).find((name) => masks[name] === mask) ?? usual), mask }];
    });
}
