// The answer to a question that keeps changing. One request is out at a time, always for the newest question, so that a
// held key builds no queue.
import { requestJob } from './api.js';
import { repaint, session } from './session.js';

/** Longer than a held key takes to repeat. */
const SETTLE_MILLISECONDS = 100;

/** @template Answer */
export class Feed {
    /** @type {Answer | undefined} The last that came, which serves until the right one does. */
    answer;
    /** Why the last question had no answer. */
    error = '';
    /** Counts what has come, so that a painter can tell news. */
    arrivals = 0;
    /** @type {import('./api.js').Progress | undefined} While the server is working on a slow one. */
    progress;
    /** @type {import('./api.js').Query} */
    #query = {};
    #question = '';
    #wanted = '';
    #answered = '';
    #busy = false;

    /**
     * @param {string} route
     * @param {object} [options]
     * @param {boolean} [options.settles] A question costs a replay or a long table, so it waits for a held key to rest.
     * @param {boolean} [options.looksBack] The answer does not change as a recording grows.
     */
    constructor(route, { settles = false, looksBack = false } = {}) {
        this.route = route;
        this.settles = settles;
        this.looksBack = looksBack;
    }

    /** Whether `answer` and `error` belong to the last question, though perhaps from before a recording grew. */
    get isCurrent() {
        return this.#answered.startsWith(this.#question);
    }

    /**
     * Call it on every paint. It asks only when the query or an open trace has changed, and repaints with the answer.
     * @param {import('./api.js').Query} query
     */
    ask(query) {
        const { sides } = session;
        this.#query = query;
        this.#question = JSON.stringify([query, sides.map(({ stamp, info }) => [stamp, info.set.version])]);
        this.#wanted = `${this.#question}${this.looksBack ? '' : sides.map(({ info }) => info.last_frame)}`;
        if (!this.#busy && this.#answered !== this.#wanted) this.#fetch();
        return this.answer;
    }

    async #fetch() {
        this.#busy = true;
        for (let seen; this.settles && seen !== this.#question;) {
            seen = this.#question;
            await new Promise((resolve) => setTimeout(resolve, SETTLE_MILLISECONDS));
        }
        const [question, wanted] = [this.#question, this.#wanted];
        try {
            const response = await requestJob(this.route, this.#query, (progress) => {
                this.progress = progress;
                repaint();
                return question === this.#question;
            });
            if (response) this.#take(wanted, await response.json(), '');
        } catch (error) {
            this.#take(wanted, undefined, /** @type {Error} */ (error).message);
        }
        this.progress = undefined;
        this.#busy = false;
        repaint();
    }

    /** @param {string} answered @param {Answer | undefined} answer @param {string} error */
    #take(answered, answer, error) {
        Object.assign(this, { answer, error });
        this.#answered = answered;
        this.arrivals++;
    }
}
