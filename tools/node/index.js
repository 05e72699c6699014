export { bytesFromValues, createPeek } from './src/memory.js';
export { parseRecording } from './src/recording.js';
export { Scenario } from './src/scenario.js';
export {
    achievementToTriggerDefinition,
    MEASURED_UNKNOWN,
    ParseError,
    parseTrigger,
    runTrigger,
    TriggerRunner,
} from './src/trigger.js';
