export { bytesFromValues, createPeek } from './src/memory.js';
export { codeNotesToWatchlist, parseCodeNotes } from './src/notes.js';
export { parseRecording, serializeRecording } from './src/recording.js';
export { Scenario } from './src/scenario.js';
export {
    achievementToTriggerDefinition,
    conditionSpans,
    MEASURED_UNKNOWN,
    ParseError,
    parseTrigger,
    runTrigger,
    Trigger,
    TriggerRunner,
} from './src/trigger.js';
