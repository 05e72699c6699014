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

/** Its text, or its groups of conditions. */
export type LeaderboardPart = string | Iterable<Iterable<unknown>>;
/** From `@cruncheevos/core`, or a string such as `STA:...::CAN:...::SUB:...::VAL:...`. */
export type Leaderboard =
    | string
    | { type?: string; conditions: Record<'start' | 'cancel' | 'submit' | 'value', LeaderboardPart> };
export type LeaderboardState = 'waiting' | 'ready' | 'running' | 'disabled';

export interface LeaderboardOptions extends Options {
    /** Such as 'SCORE' or 'FRAMES', in place of the leaderboard's own `type`. */
    format?: string;
}

export interface LeaderboardEvent {
    frame: number;
    event: 'started' | 'canceled' | 'submitted';
    value: number;
    formatted: string;
}

export interface LeaderboardResult {
    readonly scenario: Scenario;
    readonly definition: string;
    /** An attempt that starts and submits on one frame gives only `submitted`. */
    readonly events: LeaderboardEvent[];
    readonly submissions: LeaderboardEvent[];
    /** After the frame. It is `waiting` until its start has been false. */
    stateAt(when: When): LeaderboardState;
    /** What its tracker shows while it is running, and otherwise 0. */
    valueAt(when: When): number;
}

export function runLeaderboard(
    leaderboard: Leaderboard,
    scenario: Scenario,
    options?: LeaderboardOptions,
): LeaderboardResult;

export interface PresenceResult {
    readonly scenario: Scenario;
    readonly script: string;
    /** The text on the first frame, and each change of it. */
    readonly changes: { frame: number; text: string }[];
    textAt(when: When): string;
}

/** The script is its text, or what `RichPresence()` of `@cruncheevos/core` gives. */
export function runPresence(script: { toString(): string }, scenario: Scenario, options?: Options): PresenceResult;
