// Triggers, stepped a frame at a time.
import { advising, engine } from './engine.js';
import { createPeek } from './memory.js';

/** @import * as api from '../index.js' */

export const MEASURED_UNKNOWN = 0xffffffff;

export class ParseError extends Error {
    name = 'ParseError';
}

/**
 * @param {unknown} value
 * @returns {value is Iterable<unknown>}
 */
const isList = (value) => typeof value === 'object' && value !== null && Symbol.iterator in value;

/** @type {typeof api.achievementToTriggerDefinition} */
export const achievementToTriggerDefinition = (logic) => {
    if (typeof logic === 'string') return logic;
    const list = isList(logic) ? logic : logic?.conditions;
    if (!isList(list)) {
        const hint = list
            ? "a leaderboard's conditions.start, .cancel or .submit"
            : 'an Achievement or a trigger string';
        throw new TypeError(`expected ${hint}, not ${list ? 'all of it' : logic}`);
    }
    const items = [...list];
    const groups = items.every(isList) ? items : [items];
    return groups.map((group) => Array.from(group, String).join('_')).join('S');
};

/** @param {string} definition */
export function parse(definition) {
    if (typeof definition !== 'string') throw new TypeError(`expected a trigger string, not ${definition}`);
    try {
        return engine.parseTrigger(definition);
    } catch (error) {
        throw new ParseError(/** @type {Error} */ (error).message);
    }
}

/**
 * An S begins an alt group, unless it is the size of bit 6 in 0xS1234.
 * @param {string} definition
 */
function spansOf(definition) {
    let next = 0;
    return definition.split(/(?<!0x)s/i).map((group) => {
        const spans = group.split('_').map((text) => {
            const start = next;
            next += text.length + 1;
            return { start, end: start + text.length, text };
        });
        return group ? spans : [];
    });
}

/** @param {string} condition */
function isCondition(condition) {
    try {
        return Boolean(condition && parse(condition));
    } catch {
        return false;
    }
}

/** @type {typeof api.conditionSpans} */
export const conditionSpans = (definition) => {
    const groups = spansOf(definition);
    // Conditions that only clash with each other still have spans. The whole names the column of any other mistake.
    if (!groups.flat().every(({ text }) => isCondition(text))) parse(definition);
    return groups;
};

/** @implements {api.Trigger} */
export class Trigger {
    #definition;
    #parsed;

    constructor(definition = '') {
        this.#definition = definition;
        this.#parsed = parse(definition);
        this.measuredTarget = this.#parsed.measuredTarget;
        this.measuredAsPercent = this.#parsed.measuredAsPercent;
    }

    get state() {
        return engine.status(this.#parsed).state;
    }

    get measuredValue() {
        return engine.status(this.#parsed).measured;
    }

    get hasHits() {
        return engine.status(this.#parsed).hasHits;
    }

    get groups() {
        const trigger = this;
        return spansOf(this.#definition).map((spans, group) => {
            const conditions = spans.map(({ text }, index) => ({
                text,
                get currentHits() {
                    return trigger.getHitCount(group, index) ?? 0;
                },
            }));
            return group === 0 && /^s/i.test(this.#definition) ? null : { conditions };
        });
    }

    get requirement() {
        return this.groups[0];
    }

    get alternatives() {
        return this.groups.slice(1).filter((group) => group !== null);
    }

    /**
     * @param {number} group
     * @param {number} condition
     */
    getHitCount(group, condition) {
        return engine.hits(this.#parsed, group, condition);
    }

    /** @param {api.Peek} peek */
    evaluate(peek) {
        return advising(() => engine.evaluate(this.#parsed, createPeek(peek)));
    }

    /** @param {api.Peek} peek */
    test(peek) {
        engine.activate(this.#parsed);
        return this.evaluate(peek) === 'triggered';
    }

    reset() {
        engine.reset(this.#parsed);
    }
}

/** @type {typeof api.parseTrigger} */
export const parseTrigger = (definition) => new Trigger(definition ?? null);

/** @implements {api.TriggerRunner} */
export class TriggerRunner {
    /** @type {api.State[]} */
    states = [];
    #options;

    /**
     * @param {api.Logic} logic
     * @param {api.Options} [options]
     */
    constructor(logic, options) {
        this.#options = options;
        this.definition = achievementToTriggerDefinition(logic);
        this.trigger = parseTrigger(this.definition);
        /** @type {number | null} */
        this.triggeredFrame = null;
    }

    get frame() {
        return this.states.length - 1;
    }

    get measuredValue() {
        return this.trigger.measuredValue;
    }

    get measuredTarget() {
        return this.trigger.measuredTarget;
    }

    /** @param {api.Memory} memory */
    tick(memory) {
        const state = this.trigger.evaluate(createPeek(memory, this.#options));
        this.states.push(state);
        if (state === 'triggered') this.triggeredFrame ??= this.frame;
        return state;
    }

    reset() {
        this.trigger.reset();
        this.states = [];
        this.triggeredFrame = null;
    }
}

/** @type {typeof api.runTrigger} */
export const runTrigger = (logic, frames, options) => {
    const runner = new TriggerRunner(logic, options);
    for (const memory of frames) {
        runner.tick(memory);
        if (runner.triggeredFrame !== null) break;
    }
    return { triggeredFrame: runner.triggeredFrame, states: runner.states };
};
