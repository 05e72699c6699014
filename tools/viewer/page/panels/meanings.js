// What the columns that our own recorders write are, in words for someone who does not know their names.

/** @typedef {import('../api.js').Column} Column */

/** @type {[name: RegExp, meaning: string, title?: string][]} The title is for events. */
const MEANINGS = [
    [/^stdout$/, "The program's output", 'Output'],
    [/^(psp\.)?stderr$/, "The program's error output", 'Errors'],
    [/^stop$/, 'Why the machine stopped: an exit, or a fault', 'Stop'],
    [/^reset$/, 'Resets of the console', 'Reset'],
    [/^load$/, 'Savestates that were loaded', 'Load'],
    [/^load\.saved$/, 'The frame that a loaded savestate was saved on', 'Loaded from'],
    [/^saved$/, 'Savestates that were saved, on a core that this disturbs', 'Saved'],
    [/^save$/, 'The battery save that the run began with', 'Battery'],
    [/^poke$/, 'Pokes: memory that was changed from outside', 'Poke'],
    [/^settings$/, 'Changes of options, cheats and devices', 'Settings'],
    [/^disc$/, 'The disc that is put in, while the lid is open', 'Disc'],
    [/^psp\.calls$/, 'System calls, with their arguments and results', 'Call'],
    [/^psp\.unimplemented$/, 'System calls and features that are not implemented', 'Unimplemented'],
    [/^psp\.switches$/, 'Thread switches', 'Switch'],
    [/^psp\.host$/, "The host's files that were read, with their hashes", 'File'],
    [/^psp\.dialogs$/, 'The text of message dialogs', 'Dialog'],
    [/^screenshot$/, 'Screenshots', 'Screenshot'],
    [/^keyframe$/, 'Savestates from which a replay can start', 'Keyframe'],
    [/^psp\.threads$/, 'The list of threads, and what each waits for', 'Threads'],
    [/^psp\.samples$/, 'Samples of the program counter, for profiles', 'Samples'],
    [/^psp\.instructions$/, 'How many instructions have run'],
    [/^psp\.screen$/, 'The screen: 0 when off, 1 when blank, 2 with a picture'],
    [/^psp\.ge\./, 'A count of what the graphics engine has been given so far'],
    [/\.running$/, 'A hash of many frames, with which a replay is checked'],
    [/\.check$/, 'A check value of what was stripped away'],
    [/^picture$/, 'A check value of the picture on the screen'],
    [/^audio$/, 'A check value of the sound'],
    [/^pad\.\d$/, 'The buttons held on a pad: the input'],
    [/^pad\./, "A pad's stick or other input"],
    [/^bus\./, "The CPU's bus, on every cycle"],
    [/^cycle$/, "The CPU's cycles, frame by frame"],
    [/^(cpu|ppu|log)\./, 'A field of the CPU log, for every instruction'],
];

/** @type {Record<string, (value: string) => string>} Signals that mostly rest at 0, and so read as events. */
const SIGNAL_EVENTS = {
    reset: () => 'the console was reset',
    saved: () => 'a state was saved',
    disc: (disc) => `the lid is open, for disc ${disc}`,
};

const find = (/** @type {string} */ name) => MEANINGS.find(([pattern]) => pattern.test(name));

/** @param {Column} column */
export const meaningOf = ({ name, kind }) => (kind === 'memory' ? undefined : find(name)?.[1]) ?? '';

/** For the order of a list: a column that we do not know is somebody's own, and comes first. @param {string} name */
export const rankOf = (name) => MEANINGS.findIndex(([pattern]) => pattern.test(name));

/** @param {string} name */
export const eventTitle = (name) => find(name)?.[2] ?? name;

/** @param {Column} column */
export const hasEvents = ({ name, kind, clock }) =>
    clock === 'frame' && (kind === 'event' || (kind === 'signal' && Object.hasOwn(SIGNAL_EVENTS, name)));

/** Whether its events are listed only when they are asked for. @param {string} name */
export const isBookkeeping = (name) => /^(keyframe|psp\.(samples|threads))$|\.(running|check)$/.test(name);

/** Undefined for other events. @param {string} name @param {string} value */
export const signalEventText = (name, value) =>
    Object.hasOwn(SIGNAL_EVENTS, name) && /^\d+$/.test(value) ? SIGNAL_EVENTS[name](value) : undefined;
