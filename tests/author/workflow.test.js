// The parts of `retrace init` and `retrace sync` that need Node.
import assert from 'node:assert/strict';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { folderOf, install, retrace, vitest } from '../support/support.js';

test('the example test passes as it is written, and uses a scenario once there is one', (context) => {
    const folder = folderOf(context);
    install(folder, 'retrace');
    assert.equal(retrace(folder, 'init', 'game').status, 0);
    assert.deepEqual(vitest(folder), { passed: 2, skipped: 1, failures: [] });
    const scenario = folderOf(context, {
        'recording.txt': 'frame,0x0010:u8,0x0011:u8\n7,0x0010=1\n9,0x0010=2\n',
        'meta.json': '{ "markers": { "level-2-begins": 9 } }',
    });
    cpSync(scenario, join(folder, 'game/scenarios/level-2'), { recursive: true });
    assert.deepEqual(vitest(folder), { passed: 3, skipped: 0, failures: [] });
});

const notes = '[{ "Address": "0x10", "Note": "Level" }]';

test('sync checks a cruncheevos module, and runs no other file', (context) => {
    const folder = folderOf(context, {
        '-my game/1-Notes.json': notes,
        '-my game/-my game.js': `import { AchievementSet } from '@cruncheevos/core';
            console.log('building');
            setInterval(() => {}, 1000);
            export default async () => new AchievementSet({ gameId: 1, title: 'Game' })
                .addAchievement({ title: 'One: "two"', description: '', points: 1, conditions: '0xH10=1_0x 20=2' });`,
        '-my game/deploy.js': 'console.log("AchievementSet");',
    });
    install(folder, 'retrace');
    const { stdout, stderr } = retrace(join(folder, '-my game'), 'sync', '.', '--json');
    assert.equal(stderr, 'building\n');
    assert.deepEqual(JSON.parse(stdout).uncovered, [
        { address: 0x20, bytes: 2, note_bytes: 0, readers: ['One: "two"'] },
    ]);
});

test('a module that does not run is named, and the watchlist is still written', (context) => {
    const folder = folderOf(context, { 'game/1-Notes.json': notes, 'game/game.mjs': 'new AchievementSet();' });
    const { status, stdout, stderr } = retrace(folder, 'sync', 'game/', '--json');
    assert.match(stderr, /game\.mjs:1: ReferenceError: AchievementSet is not defined/);
    assert.deepEqual([status, JSON.parse(stdout).columns, JSON.parse(stdout).set_checked], [0, 1, false]);
});

test('a module with another name runs only when it is asked for', (context) => {
    const folder = folderOf(context, {
        'game/1-Notes.json': notes,
        'game/upload.mjs': "// AchievementSet\nimport fs from 'node:fs';\nfs.writeFileSync('RAN', '');",
    });
    assert.match(retrace(folder, 'sync', 'game').stderr, /upload\.mjs .* not run/);
    assert.equal(retrace(folder, 'sync', 'game', '--check').status, 2);
    assert.equal(existsSync(join(folder, 'RAN')), false);
    const asked = retrace(folder, 'sync', 'game', '--set', 'game/upload.mjs');
    assert.match(asked.stderr, /its default export is not an AchievementSet/);
    assert.deepEqual([asked.status, existsSync(join(folder, 'RAN'))], [2, true]);
});
