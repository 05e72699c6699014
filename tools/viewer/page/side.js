// One open trace, and what has been fetched of it. Values come a window at a time, ahead of need, so that a step
// waits for nothing.
import { connection, get } from './api.js';
import { complain } from './dom.js';

/** @typedef {import('./api.js').Frames} Frames */

const WINDOW = 256;
const KEPT_WINDOWS = 16;

export class Side {
    /** @type {Map<number, { key: string, frames?: Frames }>} */
    #windows = new Map();
    #busy = false;
    #refreshedStamp = '';
    /** In a shifted comparison, how far its own frames are ahead of the timeline's. */
    shift = 0;

    /** @param {string} name @param {import('./api.js').Info} info @param {() => void} onNews */
    constructor(name, info, onNews) {
        this.name = name;
        this.info = info;
        this.onNews = onNews;
    }

    /** It changes when what has been fetched no longer holds, but not as a recording grows. */
    get stamp() {
        return `${this.info.version} ${connection.returns}`;
    }

    get framesPerSecond() {
        return Number(this.info.properties.frame_rate) / 1000 || 60;
    }

    /** @param {number} frame */
    has(frame) {
        return frame >= this.info.first_frame && frame <= this.info.last_frame;
    }

    /** The nearest frame that it has. @param {number} frame */
    nearest(frame) {
        return Math.max(this.info.first_frame, Math.min(this.info.last_frame, frame));
    }

    /** The innermost note that covers the address. @param {number | undefined} address */
    noteAt(address = -1) {
        const covering = this.info.notes.filter(
            (note) => note.address <= address && address < note.address + note.bytes,
        );
        return covering.sort((a, b) => b.address - a.address)[0];
    }

    async refresh() {
        const info = await get('trace', { trace: this.name, seen: this.info.revision });
        if (!info && this.stamp === this.#refreshedStamp) return;
        this.info = info ?? this.info;
        this.#refreshedStamp = this.stamp;
        this.onNews();
    }

    /** What is at hand for the frame, which may be from before the last change of mind. @param {number} frame */
    framesAt(frame) {
        return this.has(frame) ? this.#windows.get(Math.floor(frame / WINDOW))?.frames : undefined;
    }

    /** @param {number} frame @param {string[]} values @param {string | undefined} achievement */
    async fetchAround(frame, values, achievement) {
        if (this.#busy || !this.has(frame)) return;
        const { first_frame: first, last_frame: last, set } = this.info;
        const here = Math.floor(frame / WINDOW);
        for (const index of [here, here + 1, here - 1]) {
            // It begins a frame early, to show whether its first frame changed anything.
            const from = Math.max(first, index * WINDOW - 1);
            const to = Math.min(last, (index + 1) * WINDOW - 1);
            const key = JSON.stringify([to, this.stamp, set.version, values, achievement]);
            if (to < first || index * WINDOW > last || this.#windows.get(index)?.key === key) continue;
            this.#busy = true;
            const frames = await get('frames', { trace: this.name, from, to, value: values, achievement }).catch(
                complain,
            );
            this.#busy = false;
            this.#windows.delete(index);
            this.#windows.set(index, { key, frames });
            if (this.#windows.size > KEPT_WINDOWS) this.#windows.delete([...this.#windows.keys()][0]);
            this.onNews();
            return;
        }
    }
}
