export { hasScenario, loadScenario } from './src/files.js';
export { runAchievement } from './src/result.js';
export { runLeaderboard, runPresence } from './src/set-results.js';
