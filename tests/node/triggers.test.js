import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Achievement, define as $, Leaderboard } from '@cruncheevos/core';
import {
    achievementToTriggerDefinition,
    bytesFromValues,
    MEASURED_UNKNOWN,
    ParseError,
    parseTrigger,
    runTrigger,
    TriggerRunner,
} from '../../tools/node/index.js';

test('a trigger waits until it has been false', () => {
    assert.deepEqual(runTrigger('0xH0001=5', [{ 1: 5 }, { 1: 4 }, { 1: 5 }, { 1: 5 }]), {
        triggeredFrame: 2,
        states: ['waiting', 'active', 'triggered'],
    });
    assert.equal(runTrigger('0xH0001=5', [{ 1: 5 }, { 1: 5 }]).triggeredFrame, null);
});

test('test() neither waits nor stays triggered, and keeps hits', () => {
    const trigger = parseTrigger('0xH0001=5.2._0xH0002=0');
    assert.deepEqual([trigger.test(() => 5), trigger.test((address) => (address === 1 ? 5 : 0))], [false, true]);
    assert.deepEqual([trigger.test(() => 0), trigger.test(() => 1)], [true, false]);
    assert.equal(
        parseTrigger('0xH0001=5').test(() => 5),
        true,
    );
});

test('memory is an array, bytes, a Map, an object or a function', () => {
    const sources = [
        [0, 0x34, 0x12],
        Uint8Array.of(0, 0x34, 0x12),
        new Map([
            [1, 0x34],
            [2, 0x12],
        ]),
        bytesFromValues({ 1: { value: 0x1234, size: 2 } }),
        (address, size) => (address === 1 && size === 4 ? 0x1234 : 0),
    ];
    for (const memory of sources) assert.equal(runTrigger('0xX0001=4660', [[], memory]).triggeredFrame, 1);
    assert.throws(() => runTrigger('0xH0001=1', [7]), /expected memory as a function/);
});

test('values spread over their bytes', () => {
    assert.deepEqual(bytesFromValues({ 0x10: 0x1ff, 0x20: { value: 0xfedcba98, size: 4 }, 0x30: { value: 7 } }), {
        0x10: 0xff,
        0x20: 0x98,
        0x21: 0xba,
        0x22: 0xdc,
        0x23: 0xfe,
        0x30: 7,
    });
});

test('a runner shows hits and measured values, and starts again', () => {
    const runner = new TriggerRunner('M:0xH0000=1.3._R:0xH0001=1S0=1S1=1');
    assert.deepEqual([runner.frame, runner.measuredValue, runner.measuredTarget], [-1, MEASURED_UNKNOWN, 3]);
    const frames = [[1], [1], [1, 1], [1], [1], [1], [1]];
    assert.deepEqual(
        frames.map((memory) => `${runner.tick(memory)} ${runner.measuredValue}`),
        ['active 1', 'active 2', 'reset 0', 'active 1', 'active 2', 'triggered 3', 'inactive 3'],
    );
    assert.deepEqual([runner.frame, runner.triggeredFrame, runner.trigger.state], [6, 5, 'triggered']);
    assert.deepEqual(
        [0, 1, 2, 3].map((group) => runner.trigger.getHitCount(group, 0)),
        [3, 0, 3, undefined],
    );
    assert.equal(runner.trigger.hasHits, true);
    runner.reset();
    assert.deepEqual([runner.frame, runner.triggeredFrame, runner.trigger.state], [-1, null, 'waiting']);
    assert.deepEqual([runner.trigger.getHitCount(0, 0), runner.measuredValue], [0, MEASURED_UNKNOWN]);
});

test('deltas and pointers carry from frame to frame', () => {
    const frames = [
        [2, 0, 0, 1],
        [2, 0, 0, 1],
        [3, 0, 0, 1, 2],
    ];
    assert.equal(runTrigger('I:0xH0000_0xH0001=2_I:0xH0000_d0xH0001=1', frames).triggeredFrame, 2);
});

test('an error from peek reaches the caller, and costs no hit', () => {
    const trigger = parseTrigger('G:0xH0000=0.5.');
    assert.equal(trigger.measuredAsPercent, true);
    assert.throws(() => trigger.evaluate(() => assert.fail('unmapped')), /unmapped/);
    assert.throws(() => trigger.evaluate(() => trigger.evaluate(() => 0)), /cannot evaluate the trigger that called/);
    assert.deepEqual([trigger.evaluate(() => 0), trigger.getHitCount(0, 0)], ['active', 1]);
});

test('a mistake in a trigger is named with its column', () => {
    assert.throws(
        () => parseTrigger('0xH0001=1_?'),
        (error) => error instanceof ParseError && /:11: /.test(error),
    );
    assert.throws(() => parseTrigger('0xH0001=1\0_?'), /NUL/);
    assert.throws(() => parseTrigger(5), TypeError);
});

test('cruncheevos objects give their logic', () => {
    const core = $(['', 'Mem', '8bit', 1, '=', 'Value', '', 2], '0xH3=4');
    const conditions = { core, alt1: '0xH5=6', alt2: '0xH7=8' };
    const achievement = new Achievement({ id: 1, title: 'A', description: '', points: 1, conditions });
    const board = new Leaderboard({
        id: 1,
        title: 'B',
        description: '',
        type: 'SCORE',
        lowerIsBetter: false,
        conditions: { start: conditions, cancel: '0=1', submit: '1=1', value: 'M:0xH1' },
    });
    assert.equal(achievementToTriggerDefinition(achievement), '0xH1=2_0xH3=4S0xH5=6S0xH7=8');
    assert.equal(achievementToTriggerDefinition(board.conditions.start), '0xH1=2_0xH3=4S0xH5=6S0xH7=8');
    assert.equal(achievementToTriggerDefinition(core), '0xH1=2_0xH3=4');
    assert.throws(() => new TriggerRunner(board), /conditions\.start/);
    assert.throws(() => new TriggerRunner(undefined), /expected an Achievement or a trigger string, not undefined/);
});
