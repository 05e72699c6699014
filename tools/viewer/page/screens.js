// Each trace's picture, with where it came from, the buttons held, and the rich presence.
import { entryAt, request } from './api.js';
import { byId, make, setText, whenChanged } from './dom.js';
import { buttonsOf, plural, shortNames } from './format.js';
import { frameOf, onPaint, session } from './session.js';

/** @typedef {{ source: string, frame: number, reason?: string }} About */

/** @param {About} about @param {number} wanted */
function caption({ source, frame, reason }, wanted) {
    if (source === 'replay') return 'Exact, by replay';
    if (source === 'inexact') return 'By replay, but not the recorded picture: the core does not restore it exactly';
    if (source === 'pending') return 'Replaying…';
    if (source !== 'screenshot') return `No picture: ${reason}`;
    if (frame === wanted) return 'Screenshot of this frame';
    return `Nearest screenshot, ${plural(Math.abs(frame - wanted), 'frame')} ${frame < wanted ? 'earlier' : 'later'}`;
}

class Screen {
    canvas = make('canvas', { width: 0, height: 0 });
    caption = make('figcaption');
    pad = make('p', { className: 'pad' });
    presence = make('p', { className: 'presence' });
    #shown = '';
    #busy = false;

    /** @param {import('./side.js').Side} side @param {string} label */
    constructor(side, label) {
        this.side = side;
        const name = make('p', { className: 'name' }, label);
        this.figure = make('figure', {}, name, this.canvas, this.caption, this.presence, this.pad);
    }

    /** @param {number} frame @returns {Promise<[About, ImageBitmap?]>} */
    async #fetch(frame) {
        if (!this.side.has(frame)) return [{ source: 'none', frame, reason: 'this trace has no such frame' }];
        try {
            const response = await request('picture', { trace: this.side.name, frame });
            const about = response.headers.get('Retrace-Picture');
            return about
                ? [JSON.parse(about), await createImageBitmap(await response.blob())]
                : [await response.json()];
        } catch (error) {
            return [{ source: 'none', frame, reason: /** @type {Error} */ (error).message }];
        }
    }

    /** One request at a time, always for the newest frame, so that a held key builds no queue. */
    async #showPicture() {
        const wanted = () => `${this.side.stamp} ${frameOf(this.side)} ${this.side.has(frameOf(this.side))}`;
        if (this.#busy) return;
        this.#busy = true;
        while (this.#shown !== wanted() && this.figure.isConnected) {
            const [key, frame] = [wanted(), frameOf(this.side)];
            const [about, bitmap] = await this.#fetch(frame);
            setText(this.caption, caption(about, frame));
            this.caption.title = about.reason ?? '';
            this.caption.dataset.source = about.source;
            if (about.source === 'pending') continue;
            Object.assign(this.canvas, { width: bitmap?.width ?? 0, height: bitmap?.height ?? 0 });
            if (bitmap) this.canvas.getContext('2d')?.drawImage(bitmap, 0, 0);
            bitmap?.close();
            this.canvas.dataset.frame = String(frame);
            this.#shown = key;
        }
        this.#busy = false;
    }

    paint() {
        const frame = frameOf(this.side);
        const frames = this.side.framesAt(frame);
        const held = ['pad.0', 'pad.1', 'pad.2', 'pad.3'].flatMap((column, port) =>
            buttonsOf(Number(entryAt(frames?.values[column], frame)?.[1])).map(
                ({ name }) => `${port ? `P${port + 1}:` : ''}${name}`,
            ),
        );
        this.pad.hidden = !this.side.info.columns.some(({ name }) => name === 'pad.0');
        setText(this.pad, held.join(' + '));
        setText(this.presence, entryAt(frames?.presence, frame)?.[1] ?? '');
        this.#showPicture();
    }
}

/** @type {Screen[]} */
let screens = [];

const explainEmptiness = whenChanged(() => {
    if (!screens.length)
        byId('screens').replaceChildren(make('p', { className: 'dim' }, 'Traces appear here as they are recorded.'));
});

onPaint(() => {
    const { sides } = session;
    if (sides.length !== screens.length || sides.some((side, index) => side !== screens[index].side)) {
        const labels = shortNames(sides.map(({ name }) => name));
        screens = sides.map((side, index) => new Screen(side, sides.length > 1 ? labels[index] : ''));
        byId('screens').replaceChildren(...screens.map(({ figure }) => figure));
    }
    explainEmptiness(screens.length);
    for (const screen of screens) screen.paint();
});
