// The grid of the memory view. Its cells stay, and only their text and marks change.
import { make, setText } from '../dom.js';
import { addressText, hex } from '../format.js';

/**
 * @typedef {import('./memory-window.js').Bytes} Bytes
 * @typedef {{ label: string, isNoted: boolean }} Label What one byte is called.
 */

export const ROW_BYTES = 16;
const ROW_PIXELS = 19;

const DIGITS = Array.from({ length: 256 }, (_, byte) => hex(byte, 2));
const printable = (/** @type {number | null} */ byte) => (byte && byte >= 32 && byte < 127 ? byte : 46);

export class HexGrid {
    element = make('div', { id: 'hex', className: 'code' });
    /** @type {{ address: HTMLElement, cells: HTMLElement[], text: HTMLElement, labels: HTMLElement }[]} */
    #rows = [];
    /** @type {HTMLElement[]} */
    #cells = [];

    get size() {
        return this.#cells.length;
    }

    /** Makes as many rows as there is room for. */
    fit() {
        const count = Math.max(1, Math.floor(this.element.clientHeight / ROW_PIXELS));
        if (count === this.#rows.length || !this.element.clientHeight) return;
        this.#rows = Array.from({ length: count }, () => ({
            address: make('span', { className: 'address' }),
            cells: Array.from({ length: ROW_BYTES }, () => make('span', { className: 'byte' })),
            text: make('span', { className: 'characters' }),
            labels: make('span', { className: 'labels' }),
        }));
        this.#cells = this.#rows.flatMap(({ cells }) => cells);
        this.element.replaceChildren(
            ...this.#rows.map(({ address, cells, text, labels }) => make('div', {}, address, ...cells, text, labels)),
        );
    }

    /** @param {number} top The first address. @param {(address: number) => Label} labelAt @param {number} digits */
    label(top, labelAt, digits) {
        this.#rows.forEach((row, index) => {
            const start = top + index * ROW_BYTES;
            const names = row.cells.map((cell, offset) => {
                const { label, isNoted } = labelAt(start + offset);
                cell.dataset.address = String(start + offset);
                cell.title = `${addressText(start + offset)}  ${label}`.trim();
                cell.toggleAttribute('data-noted', isNoted);
                // An array is named once, and not for each element.
                return label.replace(/(\+\w+|\[\d+\].*)$/, '');
            });
            setText(row.address, hex(start, digits));
            row.labels.textContent = row.labels.title = [...new Set(names.filter(Boolean))].join(' · ');
        });
    }

    /** @param {Bytes | undefined} own @param {Bytes | undefined} other The other trace's. @param {number} chosen */
    fill(own, other, chosen) {
        this.#cells.forEach((cell, index) => {
            const byte = own?.bytes[index];
            const rival = other?.bytes[index] ?? byte;
            let marks = 'byte';
            if (!byte) marks += byte === 0 ? ' zero' : ' unknown';
            if (byte !== own?.before[index]) marks += ' changed';
            if (typeof byte === 'number' && byte !== rival) marks += ' differs';
            if (index === chosen) marks += ' chosen';
            if (cell.className !== marks) cell.className = marks;
            setText(cell, byte === null ? '??' : (DIGITS[byte ?? -1] ?? ''));
        });
        this.#rows.forEach(({ text }, index) => {
            const bytes = own?.bytes.slice(index * ROW_BYTES, (index + 1) * ROW_BYTES) ?? [];
            setText(text, String.fromCharCode(...bytes.map(printable)));
        });
    }
}
