// One achievement over one scenario.
import { engine, valueIn } from './engine.js';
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
     */
    constructor(definition, scenario) {
        const trigger = parse(definition);
        this.#run = engine.run(trigger, sourceOf(scenario).trace, scenario.firstFrame, scenario.lastFrame);
        this.scenario = scenario;
        this.definition = definition;
        this.triggeredFrame = this.#run.triggeredFrame;
        this.triggered = this.triggeredFrame !== null;
        this.triggeredIndex = this.triggeredFrame === null ? null : scenario.indexOfFrame(this.triggeredFrame);
        this.measuredTarget = trigger.measuredTarget;
        this.unrecorded = this.#run.unrecorded;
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
        return this.#run.stateNames[valueIn(this.#run.states, this.#frameOf(when))];
    }

    /** @param {api.When} when */
    measuredAt(when) {
        return valueIn(this.#run.measured, this.#frameOf(when));
    }

    /** @param {api.State} state */
    framesInState(state) {
        const { times, values } = this.#run.states;
        const end = this.scenario.lastFrame + 1;
        const stretches = Array.from(times, (from, i) => ({ from, to: (times[i + 1] ?? end) - 1 }));
        return stretches.filter((_, i) => this.#run.stateNames[values[i]] === state);
    }

    /** @param {api.State} state */
    wasEver(state) {
        return this.#run.states.values.includes(this.#run.stateNames.indexOf(state));
    }
}

/** @type {typeof testing.runAchievement} */
export const runAchievement = (logic, scenario) => new ScenarioResult(achievementToTriggerDefinition(logic), scenario);
