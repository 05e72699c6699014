// The exports that tools written for playtest use.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as api from '../../tools/node/index.js';

test('conditionSpans tells an alt group from bit 6, and refuses what is no condition', () => {
    assert.deepEqual(api.conditionSpans('S0xS0004=1_R:0xH1=2.3.SSd0xs1=0'), [
        [],
        [
            { start: 1, end: 10, text: '0xS0004=1' },
            { start: 11, end: 22, text: 'R:0xH1=2.3.' },
        ],
        [],
        [{ start: 24, end: 31, text: 'd0xs1=0' }],
    ]);
    assert.equal(api.conditionSpans('M:0xH1=1_M:0xH2=2')[0].length, 2);
    assert.throws(() => api.conditionSpans('0xH1=1__0xH2=2'), api.ParseError);
    assert.throws(() => api.conditionSpans('0xZ1=1'), api.ParseError);
});

test('a Trigger shows the hits of its groups', () => {
    const trigger = api.parseTrigger('0xH1=5.3.S0xH2=1');
    assert.ok(trigger instanceof api.Trigger);
    const [condition] = trigger.requirement.conditions;
    trigger.evaluate(() => 5);
    trigger.evaluate(() => 5);
    assert.deepEqual([condition.currentHits, trigger.alternatives[0].conditions[0].currentHits], [2, 0]);
    assert.equal(api.parseTrigger('S0xH2=1').requirement, null);
    assert.equal(new api.Trigger().state, 'waiting');
    assert.throws(() => api.parseTrigger(), TypeError);
});

test('serializeRecording writes only what changed', () => {
    const text = 'frame,0x0001:u8,0x12345:u32\n10,0x0001=0,0x12345=7\n20,0x0001=5\n30\n';
    const { columns, rows } = api.parseRecording(text);
    assert.equal(api.serializeRecording(columns, rows), text);
});

test('code notes come from JSON or a user file, and give a watchlist', () => {
    const notes = [
        { address: 1, sizeBits: 8, bytes: 1, label: 'State', note: 'State' },
        { address: 0x20, sizeBits: 24, bytes: 3, label: 'Score', note: '[24-bit BE] Score\n0 = none' },
    ];
    const listed = [
        { Address: '0x000020', Note: '[24-bit BE] Score\r\n0 = none' },
        { Address: '0x000030', Note: '' },
        { Address: 1, Note: 'State' },
    ];
    assert.deepEqual(api.parseCodeNotes(`\ufeff${JSON.stringify({ CodeNotes: listed })}`), notes);
    const local = '1.0\r\nGame\r\nN0:0x0020:"[24-bit BE] Score\\r\\n0 = none"\r\nN0:0x01:"State"\r\n';
    assert.deepEqual(api.parseCodeNotes(local), notes);
    assert.deepEqual(api.codeNotesToWatchlist(notes), [
        { address: 1, size: 'u8' },
        { address: 0x20, size: 'u32' },
    ]);
    assert.throws(() => api.parseCodeNotes('{ "Sets": [] }'), /patch data/);
});
