// Each trace's picture, with where it came from, the buttons held, and the rich presence.
import { entryAt, request } from './api.js';
import { byId, make, setText, whenChanged } from './dom.js';
import { PADS, buttonsOf, plural, shortNames } from './format.js';
import { frameOf, onPaint, repaint, session } from './session.js';

/**
 * @typedef {{ source: string, frame: number, reason?: string, cause?: string }} About
 * @typedef {import('./side.js').Side} Side
 */

/** The replayer looks for what it lacks this often. */
const RETRY_MILLISECONDS = 2100;

/** @type {Record<string, [title: string, advice: string]>} By the cause of having no replay. */
const LACKS = {
    'no-content': ['The game is missing', 'Put it beside the trace, or start the viewer with --content FILE.'],
    'other-content': [
        'That is not the recorded game',
        'Give --content the file that was recorded. To see the same inputs on this one, record them on it with ' +
            '“retrace replay TRACE --content FILE --other-content -o new.rtr”.',
    ],
    'no-core': ['The core is missing', 'Install it, or start the viewer with --core NAME or --core PATH.'],
    'no-firmware': ['The firmware is missing', 'Start the viewer with --system-dir and the folder that has it.'],
    failed: ['It does not replay here', 'For the particulars, run “retrace replay” on the trace.'],
};

/** @param {number} frame @param {number} wanted */
const distance = (frame, wanted) =>
    `${plural(Math.abs(frame - wanted), 'frame')} ${frame < wanted ? 'earlier' : 'later'}`;

/** @param {About} about @param {number} wanted */
function caption({ source, frame, reason, cause = '' }, wanted) {
    const isOwn = frame === wanted;
    if (source === 'pending') return frame < wanted ? `Catching up: this is ${distance(frame, wanted)}` : 'Replaying…';
    if (source === 'inexact') return 'By replay, but not the recorded picture: the core does not restore it exactly';
    if (source === 'replay') return isOwn ? 'Exact, by replay' : 'The next frame: a savestate holds no picture';
    if (source === 'none') return `No picture: ${LACKS[cause]?.[0].toLowerCase() ?? reason}`;
    return isOwn ? 'Screenshot of this frame' : `Nearest screenshot, ${distance(frame, wanted)}`;
}

class Screen {
    canvas = make('canvas', { width: 0, height: 0 });
    caption = make('figcaption');
    pad = make('p', { className: 'pad' });
    presence = make('p', { className: 'presence' });
    /** @type {import('./notices.js').Notice[]} */
    notices = [];
    #shown = '';
    #busy = false;
    #retryTimer = 0;

    /** @param {Side} side @param {string} label */
    constructor(side, label) {
        this.side = side;
        const name = make('p', { className: 'name' }, label);
        const status = make('div', { className: 'status' }, this.pad, this.caption);
        this.figure = make('figure', {}, name, this.canvas, status, this.presence);
    }

    /** @param {number} frame @returns {Promise<[About, ImageBitmap?]>} */
    async #fetch(frame) {
        const { name, info } = this.side;
        if (!this.side.has(frame)) return [{ source: 'none', frame, reason: 'this trace has no such frame' }];
        try {
            const following = info.state === 'recording' && frame === info.last_frame ? '' : undefined;
            const response = await request('picture', { trace: name, frame, following });
            const about = response.headers.get('Retrace-Picture');
            return about
                ? [JSON.parse(about), await createImageBitmap(await response.blob())]
                : [await response.json()];
        } catch (error) {
            return [{ source: 'none', frame, reason: /** @type {Error} */ (error).message }];
        }
    }

    /** @param {number} frame @param {ImageBitmap | undefined} bitmap */
    #draw(frame, bitmap) {
        Object.assign(this.canvas, { width: bitmap?.width ?? 0, height: bitmap?.height ?? 0 });
        if (bitmap) this.canvas.getContext('2d')?.drawImage(bitmap, 0, 0);
        bitmap?.close();
        this.canvas.dataset.frame = String(frame);
    }

    /** What is missing may turn up. @param {About} about */
    #noteLack({ source, cause = '', reason = '' }) {
        const [title, advice] = LACKS[cause] ?? [];
        // One frame without a picture must not move the page about.
        this.figure.classList.toggle('pictureless', source === 'none' && !['', 'blank', 'failed'].includes(cause));
        if (!title && !this.notices.length) return;
        this.notices = title ? [{ level: 'warning', title, text: reason, advice }] : [];
        repaint();
        clearTimeout(this.#retryTimer);
        this.#retryTimer = window.setTimeout(() => {
            this.#shown = '';
            this.#showPicture();
        }, RETRY_MILLISECONDS);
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
            if (about.source === 'pending') {
                if (bitmap) this.#draw(about.frame, bitmap);
                continue;
            }
            this.#draw(frame, bitmap);
            this.#noteLack(about);
            this.#shown = key;
        }
        this.#busy = false;
    }

    paint() {
        const { columns, map, set } = this.side.info;
        const frame = frameOf(this.side);
        const frames = this.side.framesAt(frame);
        const held = PADS.flatMap((column, port) =>
            buttonsOf(Number(entryAt(frames?.values[column], frame)?.[1]), port, map.buttons),
        );
        this.pad.hidden = !columns.some(({ name }) => name === PADS[0]);
        setText(this.pad, held.map(({ name }) => name).join(' + '));
        const [, text = '', cause] = frames?.presence.findLast(([since]) => since <= frame) ?? [];
        this.presence.hidden = !set.presence;
        this.presence.classList.toggle('unknown', Boolean(cause));
        setText(this.presence, cause ? `Rich presence is unknown: ${cause}` : text);
        this.presence.title = this.presence.textContent ?? '';
        this.#showPicture();
    }
}

/** @type {Screen[]} */
let screens = [];

/** What the side lacks for a replay, if anything. @param {Side} side */
export const pictureNotice = (side) => screens.find((screen) => screen.side === side)?.notices ?? [];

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
