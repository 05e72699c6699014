// Code notes in playtest's shapes, which take a size only from a leading tag. `retrace sync` knows more spellings.

/** @import * as api from '../index.js' */

/**
 * @param {number} address
 * @param {string} note
 * @returns {api.CodeNote}
 */
function describe(address, note) {
    const { bits = '8', label = '' } =
        /^(?:\s*\[(?<bits>\d+)[\s-]?bits?(?: BE)?\]\s*)?(?<label>[^\n]*)/i.exec(note)?.groups ?? {};
    const sizeBits = Number(bits);
    return { address, sizeBits, bytes: Math.ceil(sizeBits / 8), label: label.trim(), note };
}

/** @param {string} text */
function fromJson(text) {
    const document = JSON.parse(text);
    const list = Array.isArray(document) ? document : (document.CodeNotes ?? document.codeNotes);
    if (!Array.isArray(list)) {
        const isSet = document.Sets || 'RichPresencePatch' in document;
        const found = isSet ? "the game's patch data" : 'JSON of an unrecognized kind';
        throw new Error(`expected code notes, as in <id>-Notes.json, not ${found}`);
    }
    return list
        .map((entry) => describe(Number.parseInt(entry.Address ?? entry.address), textOf(entry)))
        .filter(({ address, note }) => !Number.isNaN(address) && note.trim());
}

/** @param {{ Note?: unknown, note?: unknown }} entry */
const textOf = (entry) => String((entry.Note ?? entry.note) || '').replaceAll('\r\n', '\n');

/** @param {string} text */
const fromUserFile = (text) =>
    [...text.matchAll(/^N0:(0x[\da-fA-F]+):"(.*)"[ \t]*$/gm)].map(([, address, quoted]) =>
        describe(Number(address), quoted.replace(/(\\r)?\\n/g, '\n')),
    );

/** @type {typeof api.parseCodeNotes} */
export const parseCodeNotes = (text) => {
    const content = text.trim();
    const notes = /^[[{]/.test(content) ? fromJson(content) : fromUserFile(content);
    return notes.sort((one, other) => one.address - other.address);
};

/** @type {api.Size[]} */
const sizeByBytes = ['u8', 'u8', 'u16'];

/** @type {typeof api.codeNotesToWatchlist} */
export const codeNotesToWatchlist = (notes) =>
    notes.map(({ address, bytes }) => ({ address, size: sizeByBytes[bytes] ?? 'u32' }));
