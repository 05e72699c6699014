import type { Logic, Options, Scenario, State, When } from './index.js';

/** Opens a scenario folder, its recording.txt or a .rtr file. The path may be a `file:` URL. */
export function loadScenario(path: string | URL, options?: Options): Scenario;
/** For `test.skipIf(!hasScenario(path))`, when a test comes before its recording. */
export function hasScenario(path: string | URL): boolean;

/** Frames are the scenario's own numbers. One outside it is an error, and so is an answer that is unknown. */
export interface ScenarioResult {
    readonly scenario: Scenario;
    readonly definition: string;
    readonly triggered: boolean;
    readonly triggeredFrame: number | null;
    /** The same, counted from the scenario's first frame. */
    readonly triggeredIndex: number | null;
    /** 0 without a Measured condition. */
    readonly measuredTarget: number;
    /** Addresses that the logic read and the scenario never recorded, whether or not anything rests on them. */
    readonly unrecorded: number[];
    /** One for each frame. */
    readonly states: State[];
    stateAt(when: When): State;
    /** Raw, and frozen once the achievement has triggered. */
    measuredAt(when: When): number;
    /** Both ends are included. */
    framesInState(state: State): { from: number; to: number }[];
    wasEver(state: State): boolean;
}

/** The achievement starts `waiting`, as in an emulator, so it cannot trigger on the first frame. */
export function runAchievement(logic: Logic, scenario: Scenario, options?: Options): ScenarioResult;
