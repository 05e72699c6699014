// One achievement over one scenario.
import { advising, engine } from './engine.js';
import { sourceOf } from './scenario.js';
import { achievementToTriggerDefinition, parse } from './trigger.js';

/**
 * @import * as api from '../index.js'
 * @import * as testing from '../testing.js'
 */

/** @implements {testing.ScenarioResult} */
class ScenarioResult {
    #run;
    /** @type {api.State[] | undefined} */
    #states;

    /**
     * @param {string} definition
     * @param {api.Scenario} scenario
     * @param {api.Options} options
     */
    constructor(definition, scenario, options) {
        const trigger = parse(definition);
        const { trace } = sourceOf(scenario);
        const assumeZero = Boolean(options.assumeZero ?? scenario.assumeZero);
        this.#run = engine.run(trigger, trace, scenario.firstFrame, scenario.lastFrame, assumeZero);
        this.scenario = scenario;
        this.definition = definition;
        this.measuredTarget = trigger.measuredTarget;
        this.unrecorded = this.#run.unrecorded;
        // As own properties, so that spreading or printing a result shows them.
        for (const name of ['triggered', 'triggeredFrame', 'triggeredIndex']) {
            const getter = Object.getOwnPropertyDescriptor(ScenarioResult.prototype, name);
            Object.defineProperty(this, name, { ...getter, enumerable: true });
        }
    }

    get triggered() {
        return this.wasEver('triggered');
    }

    get triggeredFrame() {
        return advising(() => engine.triggeredFrame(this.#run));
    }

    get triggeredIndex() {
        const frame = this.triggeredFrame;
        return frame === null ? null : this.scenario.indexOfFrame(frame);
    }

    get states() {
        const { firstFrame, length } = this.scenario;
        return (this.#states ??= Array.from({ length }, (_, index) => this.stateAt(firstFrame + index)));
    }

    /** @param {api.When} when */
    #frameOf(when) {
        return this.scenario.frameNumberAt(this.scenario.indexOfFrame(when));
    }

    /** @param {api.When} when */
    stateAt(when) {
        return advising(() => engine.stateAt(this.#run, this.#frameOf(when)));
    }

    /** @param {api.When} when */
    measuredAt(when) {
        return advising(() => engine.measuredAt(this.#run, this.#frameOf(when)));
    }

    /** @param {api.State} state */
    framesInState(state) {
        return advising(() => engine.framesInState(this.#run, state));
    }

    /** @param {api.State} state */
    wasEver(state) {
        return advising(() => engine.wasEver(this.#run, state));
    }
}

/** @type {typeof testing.runAchievement} */
export const runAchievement = (logic, scenario, options = {}) =>
    new ScenarioResult(achievementToTriggerDefinition(logic), scenario, options);
