// Run with `npx vitest run`. To test your own set, import it and pass its achievements to runAchievement:
//
//     import set from '../my-game.js';
//     const achievement = (title) => Object.values(set.achievements).find((each) => each.title === title);
import { parseRecording, Scenario } from 'retrace';
import { hasScenario, loadScenario, runAchievement } from 'retrace/testing';
import { expect, test } from 'vitest';

// The level at 0x10 becomes 2, and the cheat flag at 0x11 was never set.
const reachLevel2 = 'd0xH0010=1_0xH0010=2_P:0xH0011=1.1.';

// These two spell their recordings out, so they run before you have recorded anything.
const play = (...rows) => new Scenario(parseRecording(['frame,0x0010:u8,0x0011:u8', ...rows, ''].join('\n')));

test('pops on the frame that level 2 begins', () => {
    const result = runAchievement(reachLevel2, play('100,0x0010=1', '160,0x0010=2', '200'));
    expect(result.triggeredFrame).toBe(160);
});

test('stays locked after a cheat', () => {
    const result = runAchievement(reachLevel2, play('100,0x0010=1', '120,0x0011=1', '130,0x0011=0', '160,0x0010=2'));
    expect(result.triggered).toBe(false);
    expect(result.stateAt(160)).toBe('paused');
});

// This one is skipped until you record a scenario named level-2. Set its marker with `retrace view`.
const recorded = new URL('../scenarios/level-2', import.meta.url);

test.skipIf(!hasScenario(recorded))('pops at the marker in a recorded scenario', () => {
    const scenario = loadScenario(recorded);
    expect(runAchievement(reachLevel2, scenario).triggeredFrame).toBe(scenario.marker('level-2-begins'));
});
