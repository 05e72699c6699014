// The answer to a question that keeps changing. One request is out at a time, always for the newest question, so that a
// held key builds no queue.
import { get } from './api.js';
import { repaint, session } from './session.js';

/** @template Answer */
export class Feed {
    /** @type {Answer | undefined} The last that came, which serves until the right one does. */
    answer;
    /** Why the last question had no answer. */
    error = '';
    /** Counts what has come, so that a painter can tell news. */
    arrivals = 0;
    #wanted = '';
    #answered = '';
    #busy = false;

    /** @param {string} route */
    constructor(route) {
        this.route = route;
    }

    /** Whether `answer` and `error` belong to the last question. */
    get isCurrent() {
        return this.#answered === this.#wanted;
    }

    /**
     * Call it on every paint. It asks only when the query or an open trace has changed, and repaints with the answer.
     * @param {import('./api.js').Query} query
     */
    ask(query) {
        const stamps = session.sides.map(({ stamp, info }) => [stamp, info.last_frame, info.set.version]);
        this.#wanted = JSON.stringify([query, stamps]);
        if (!this.#busy && !this.isCurrent) this.#fetch(query, this.#wanted);
        return this.answer;
    }

    /** @param {import('./api.js').Query} query @param {string} key */
    async #fetch(query, key) {
        this.#busy = true;
        try {
            this.answer = await get(this.route, query);
            this.error = '';
        } catch (error) {
            this.answer = undefined;
            this.error = /** @type {Error} */ (error).message;
        }
        this.#busy = false;
        this.#answered = key;
        this.arrivals++;
        repaint();
    }
}
