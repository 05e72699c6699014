// One leaderboard, or a rich presence script, over one scenario.
import { advising, engine } from './engine.js';
import { sourceOf } from './scenario.js';
import { ParseError } from './trigger.js';

/**
 * @import * as api from '../index.js'
 * @import * as testing from '../testing.js'
 * @import { ParsedSet } from './engine.js'
 */

/**
 * @param {() => ParsedSet} parse
 * @param {api.Scenario} scenario
 * @param {api.Options} options
 */
function runSet(parse, scenario, options) {
    let set;
    try {
        set = parse();
    } catch (error) {
        throw new ParseError(/** @type {Error} */ (error).message);
    }
    const assumeZero = Boolean(options.assumeZero ?? scenario.assumeZero);
    return engine.runSet(set, sourceOf(scenario).trace, scenario.firstFrame, scenario.lastFrame, assumeZero);
}

/**
 * @param {api.Scenario} scenario
 * @param {api.When} when
 */
const frameOf = (scenario, when) => scenario.frameNumberAt(scenario.indexOfFrame(when));

/**
 * @param {testing.LeaderboardPart} part
 * @param {string} separator
 */
function definitionOfPart(part, separator) {
    if (typeof part === 'string') return part;
    return Array.from(part, (group) => Array.from(group, String).join('_')).join(separator);
}

/** @param {testing.Leaderboard} leaderboard */
function definitionOf(leaderboard) {
    if (typeof leaderboard === 'string') return leaderboard;
    const { start, cancel, submit, value } = leaderboard?.conditions ?? {};
    if (!start || !cancel || !submit || !value) {
        throw new TypeError('expected a Leaderboard, or a string such as STA:...::CAN:...::SUB:...::VAL:...');
    }
    const triggers = [start, cancel, submit].map((part) => definitionOfPart(part, 'S'));
    return `STA:${triggers[0]}::CAN:${triggers[1]}::SUB:${triggers[2]}::VAL:${definitionOfPart(value, '$')}`;
}

/** @implements {testing.LeaderboardResult} */
class LeaderboardResult {
    #run;

    /**
     * @param {testing.Leaderboard} leaderboard
     * @param {api.Scenario} scenario
     * @param {testing.LeaderboardOptions} options
     */
    constructor(leaderboard, scenario, options) {
        const definition = definitionOf(leaderboard);
        const format = options.format ?? (typeof leaderboard === 'string' ? undefined : leaderboard.type) ?? 'VALUE';
        this.#run = runSet(() => engine.parseLeaderboard(definition, format), scenario, options);
        this.scenario = scenario;
        this.definition = definition;
    }

    get events() {
        return advising(() => engine.events(this.#run));
    }

    get submissions() {
        return this.events.filter(({ event }) => event === 'submitted');
    }

    /** @param {api.When} when */
    stateAt(when) {
        return advising(() => engine.boardStateAt(this.#run, frameOf(this.scenario, when)));
    }

    /** @param {api.When} when */
    valueAt(when) {
        return advising(() => engine.boardValueAt(this.#run, frameOf(this.scenario, when)));
    }
}

/** @implements {testing.PresenceResult} */
class PresenceResult {
    #run;

    /**
     * @param {string} script
     * @param {api.Scenario} scenario
     * @param {api.Options} options
     */
    constructor(script, scenario, options) {
        this.#run = runSet(() => engine.parsePresence(script), scenario, options);
        this.scenario = scenario;
        this.script = script;
    }

    get changes() {
        const changes = [];
        /** @type {number | null} */
        let frame = this.scenario.firstFrame;
        for (; frame !== null; frame = engine.nextPresence(this.#run, frame)) {
            changes.push({ frame, text: this.textAt(frame) });
        }
        return changes;
    }

    /** @param {api.When} when */
    textAt(when) {
        return advising(() => engine.presenceAt(this.#run, frameOf(this.scenario, when)));
    }
}

/** @type {typeof testing.runLeaderboard} */
export const runLeaderboard = (leaderboard, scenario, options = {}) =>
    new LeaderboardResult(leaderboard, scenario, options);

/** @type {typeof testing.runPresence} */
export const runPresence = (script, scenario, options = {}) => new PresenceResult(String(script), scenario, options);
