// Some bytes of one trace on the frames around the playhead, fetched ahead of need so that a step waits for nothing.
import { Feed } from '../feed.js';
import { frameOf } from '../session.js';

/** @typedef {{ frame: number, address: number, bytes: (number | null)[], before: (number | null)[] }} Bytes */

/** So many frames are fetched on each side of the playhead, and again when it has gone half as far. */
const REACH = 24;

/** @param {string} text */
const decode = (text) => (text.match(/../g) ?? []).map((pair) => (pair === '??' ? null : parseInt(pair, 16)));

export class MemoryWindow {
    /** @type {Feed<{ from: number, address: number, frames: string[] }>} */
    feed = new Feed('memory');
    /** @type {Bytes | undefined} Until the playhead's frame has come, the last that were shown. */
    shown;
    #middle = -Infinity;
    #source = '';

    /**
     * Call it on every paint.
     * @param {import('../side.js').Side} side @param {{ address: number, size: number }} range
     */
    follow(side, range) {
        this.shown = side.has(frameOf(side)) ? this.#find(side, range) : undefined;
        return this.shown;
    }

    /** @param {import('../side.js').Side} side @param {{ address: number, size: number }} range */
    #find(side, range) {
        const frame = frameOf(side);
        if (Math.abs(frame - this.#middle) > REACH / 2 || !side.has(this.#middle)) this.#middle = frame;
        const from = side.nearest(this.#middle - REACH);
        const answer = this.feed.ask({ trace: side.name, from, to: this.#middle + REACH, ...range });
        if (this.feed.isCurrent) this.#source = side.name;
        if (!answer || this.#source !== side.name) return undefined;
        const [before, now] = [side.nearest(frame - 1), frame].map((each) => answer.frames[each - answer.from]);
        if (!before || !now) return this.shown;
        return { frame, address: answer.address, bytes: decode(now), before: decode(before) };
    }
}
