import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ParseError, parseRecording, Scenario } from '../../tools/node/index.js';
import { runLeaderboard, runPresence } from '../../tools/node/testing.js';

// 0x01 is the mode: 1 while racing, 2 at the goal.
const recording = 'frame,0x0001:u8,0x0002:u8\n10,0x0001=0,0x0002=0\n20,0x0001=1\n25,0x0002=7\n80,0x0001=2\n90\n';
const race = new Scenario({ ...parseRecording(recording), meta: { markers: { goal: 80 } } });
const timed = 'STA:0xH1=1::CAN:0xH1=3::SUB:0xH1=2::VAL:M:0xH1=1';

test('a leaderboard gives its events, and its state and value on any frame', () => {
    const result = runLeaderboard(timed, race, { format: 'FRAMES' });
    assert.deepEqual(result.events, [
        { frame: 20, event: 'started', value: 1, formatted: '0:00.01' },
        { frame: 80, event: 'submitted', value: 60, formatted: '0:01.00' },
    ]);
    assert.equal(result.submissions.length, 1);
    assert.deepEqual(
        [50, 10, 'goal', 81].map((when) => [result.stateAt(when), result.valueAt(when)]),
        [
            ['running', 31],
            ['ready', 0],
            ['waiting', 0],
            ['ready', 0],
        ],
    );
    assert.deepEqual(runLeaderboard(timed, race.slice(30)).events, []);
});

test('a leaderboard may come as groups of conditions', () => {
    const value = [['M:0xH2'], ['M:0xH1']];
    const conditions = { start: [['0xH1=1']], cancel: [[], ['0xH1=3']], submit: [['0xH1=2', '1=1']], value };
    const result = runLeaderboard({ type: 'SCORE', conditions }, race);
    assert.equal(result.submissions[0].formatted, '000007');
    assert.throws(() => runLeaderboard('STA:0xH1=1', race), ParseError);
    assert.throws(() => runLeaderboard({ conditions: [] }, race), TypeError);
});

test('presence gives its text on any frame, and each change', () => {
    const result = runPresence({ toString: () => 'Display:\n?0xH1=1?Lap @Number(0xH2)\nResting\n' }, race);
    assert.equal(result.textAt('goal'), 'Resting');
    assert.deepEqual(
        result.changes.map(({ frame, text }) => `${frame} ${text}`),
        ['10 Resting', '20 Lap 0', '25 Lap 7', '80 Resting'],
    );
    assert.throws(() => runPresence('Lookup:A\n', race), ParseError);
});

test('what rests on unrecorded memory throws, and the rest is answered', () => {
    const unrecorded = { code: 'RETRACE_UNRECORDED', message: /0x0099/ };
    const scored = 'STA:0xH1=1::CAN:0xH1=3::SUB:0xH1=2::VAL:0xH99';
    const board = runLeaderboard(scored, race);
    assert.equal(board.stateAt(50), 'running');
    assert.throws(() => board.valueAt(50), unrecorded);
    assert.throws(() => board.events, unrecorded);
    assert.equal(runLeaderboard(scored, race, { assumeZero: true }).submissions[0].value, 0);

    const presence = runPresence('Display:\n?0xH1=1?Lap @Number(0xH99)\nResting\n', race);
    assert.equal(presence.textAt(10), 'Resting');
    assert.throws(() => presence.changes, unrecorded);
});
