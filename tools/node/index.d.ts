/** `reset` is reported on a frame that clears hit counts, and `inactive` after the triggering one. */
export type State = 'inactive' | 'waiting' | 'active' | 'paused' | 'reset' | 'primed' | 'triggered' | 'disabled';
export type Size = 'u8' | 'u16' | 'u32';
/** A frame number, or a marker's name. */
export type When = number | string;

/** Conditions that print as RetroAchievements syntax: an array, or what cruncheevos's `$(...)` returns. */
export type Group = Iterable<{ toString(): string }>;
/** A trigger string, a cruncheevos Achievement, its groups (such as a leaderboard's `conditions.start`), or one group. */
export type Logic = string | { conditions: readonly Group[] } | readonly Group[] | Group;

/** Gives 1 to 4 bytes as a little-endian number. */
export type Peek = (address: number, size: number) => number;
/** One frame's memory. Bytes that are missing read as 0, except in a scenario's `frames`, where reading one throws. */
export type Memory = Peek | ArrayLike<number> | Map<number, number> | Record<number, number>;

export interface Options {
    /**
     * Bytes that were never recorded read as 0, as in playtest. Otherwise an answer that rests on one is an error that
     * names the address, with the `code` RETRACE_UNRECORDED.
     */
    assumeZero?: boolean;
}

export interface Column {
    address: number;
    size: Size;
}

/** One value for each column. They hold until the next row. */
export interface Row {
    frame: number;
    values: number[];
}

export interface Recording {
    columns: Column[];
    rows: Row[];
}

/** A scenario's meta.json. */
export interface Meta {
    name?: string;
    description?: string;
    markers?: Record<string, number>;
    addresses?: { address: string | number; size?: Size; label?: string }[];
    [key: string]: unknown;
}

/** Recorded memory over a range of frames, both ends included. */
export class Scenario {
    constructor(recording: Recording & Options & { meta?: Meta });
    /** The default for all that runs on it. */
    readonly assumeZero: boolean;
    readonly meta: Meta;
    readonly name: string;
    readonly description: string;
    readonly markers: Record<string, number>;
    readonly firstFrame: number;
    readonly lastFrame: number;
    readonly length: number;
    /** Empty for a trace that holds all of memory. */
    readonly columns: Column[];
    readonly rows: Row[];
    /** For each frame, the columns' values. */
    readonly values: number[][];
    /** For each frame, its memory, as `runTrigger` takes it. */
    readonly frames: Memory[];

    /** Throws for an unknown name. */
    marker(name: string): number;
    label(address: number): string;
    frameNumberAt(index: number): number;
    /** Throws for a frame outside the scenario. */
    indexOfFrame(when: When): number;
    /** Without a size it reads the column at the address, or one byte of a trace that holds all of memory. */
    valueAt(when: When, address: number, size?: Size): number;
    /** Keeps the frame numbers. An achievement starts afresh on it. */
    slice(from: When, to?: When): Scenario;
}

/** Reads the text of a recording.txt. */
export function parseRecording(text: string): Recording;

/** Gives the text of a recording.txt. */
export function serializeRecording(columns: Column[], rows: Row[]): string;

export interface CodeNote {
    address: number;
    /** From a leading tag such as [16-bit], or else 8. */
    sizeBits: number;
    bytes: number;
    /** The first line, without that tag. */
    label: string;
    note: string;
}

/** Reads the text of an <id>-Notes.json or <id>-User.txt. The notes come by address. */
export function parseCodeNotes(text: string): CodeNote[];
/** A column for each note. */
export function codeNotesToWatchlist(notes: Pick<CodeNote, 'address' | 'bytes'>[]): Column[];

/** The measured value while a trigger with a target has measured nothing. */
export const MEASURED_UNKNOWN: number;

export class ParseError extends Error {}

export interface ConditionGroup {
    readonly conditions: { readonly text: string; readonly currentHits: number }[];
}

export class Trigger {
    /** The same as parseTrigger. Without a definition it has no conditions. */
    constructor(definition?: string);
    /** The core, which is null if the definition begins with an alt group, and then the alt groups. */
    readonly groups: (ConditionGroup | null)[];
    readonly requirement: ConditionGroup | null;
    readonly alternatives: ConditionGroup[];
    /** The stored state, which is never `reset` or `inactive`. */
    readonly state: State;
    readonly measuredValue: number;
    readonly measuredTarget: number;
    readonly measuredAsPercent: boolean;
    readonly hasHits: boolean;
    /** Runs one frame. */
    evaluate(peek: Peek): State;
    /** Runs one frame from the state `active`, whatever the state was, and says whether it triggered. */
    test(peek: Peek): boolean;
    /** Group 0 is the core. */
    getHitCount(group: number, condition: number): number | undefined;
    /** Back to `waiting`, with no hits. Delta and prior values stay. */
    reset(): void;
}

/** Throws a ParseError that names the column of the mistake. */
export function parseTrigger(definition: string): Trigger;
/** For each group, core first, where its conditions are in the text. `end` is just past one. */
export function conditionSpans(definition: string): { start: number; end: number; text: string }[][];
export function achievementToTriggerDefinition(logic: Logic): string;

/** Steps one trigger through frames that count from 0. */
export class TriggerRunner {
    constructor(logic: Logic, options?: Options);
    readonly definition: string;
    readonly trigger: Trigger;
    /** The last frame that ran; -1 before the first. */
    readonly frame: number;
    readonly triggeredFrame: number | null;
    readonly states: State[];
    readonly measuredValue: number;
    readonly measuredTarget: number;
    tick(memory: Memory): State;
    reset(): void;
}

/** Stops at the frame that triggers. */
export function runTrigger(
    logic: Logic,
    frames: Iterable<Memory>,
    options?: Options,
): { triggeredFrame: number | null; states: State[] };

/** Spreads values over their bytes, little-endian. A bare number is one byte. */
export function bytesFromValues(
    values: Record<number, number | { value: number; size?: number }>,
): Record<number, number>;
export function createPeek(memory: Memory, options?: Options): Peek;
