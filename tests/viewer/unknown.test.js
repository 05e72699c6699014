import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folderOf, needsPrograms } from '../support/support.js';
import { serve } from './support.js';

test('what rests on an unrecorded byte is served as unknown', needsPrograms('retrace-view'), async (context) => {
    const folder = folderOf(context, {
        'boss/recording.txt': 'frame,0x0010:u8\n1,0x0010=0\n5,0x0010=1\n9\n',
        '7-User.txt': '1.0\nGame\n1:"0xH10=1_M:0xH99=1.2.":First\n',
        '7-Rich.txt': 'Display:\n?0xH10=1?@Number(0xH99)\nIdle\n',
    });
    const address = await serve(context, folder, '.');
    const get = async (path) => (await fetch(new URL(path, address))).json();
    const [{ name }] = (await get('/api/traces')).traces;
    const { set } = await get(`/api/trace?trace=${name}`);
    assert.deepEqual(set.achievements[0].unknown, { address: 0x99, from_frame: 5 });
    const frames = await get(`/api/frames?trace=${name}&from=1&to=9&achievement=1&value=state:1&value=measured:1`);
    assert.deepEqual(frames.values['state:1'].flat(), [1, 'active', 5, 'unknown']);
    assert.deepEqual(frames.values['measured:1'].flat(), [1, 'unknown']);
    assert.deepEqual(frames.presence.flat(), [1, 'Idle', 5, '?', '0x0099 was never recorded']);
    const [, status] = frames.conditions[1].history[0];
    assert.deepEqual([status.true, status.hits, status.left], ['unknown', 'unknown', 'unknown']);
});
