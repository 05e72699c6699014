// Run in a folder where the packed package is installed under playtest's name, on Linux and on Windows.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { loadScenario, runAchievement } from 'cruncheevos-playtest/testing';

const folder = resolve('сцена 一');
mkdirSync(folder);
writeFileSync(join(folder, 'recording.txt'), 'frame,0x0010:u8\r\n0,0x0010=0\r\n7,0x0010=1\r\n9,0x0010=2\r\n');

const command = resolve('node_modules/cruncheevos-playtest/retrace.js');
const retrace = (...words) => execFileSync(process.execPath, [command, ...words], { encoding: 'utf8', stdio: 'pipe' });

test('the addon runs an achievement over a scenario', () => {
    assert.equal(runAchievement('0xH0010=2', loadScenario(pathToFileURL(folder))).triggeredFrame, 9);
    assert.throws(() => runAchievement('0xH0011=2', loadScenario(folder)).triggeredFrame, /never recorded/);
});

test('the command writes a trace that the addon reads', () => {
    retrace('import', folder, '-o', 'след.rtr');
    assert.equal(runAchievement('0xH0010=1', loadScenario('след.rtr')).triggeredFrame, 7);
});

test("the command's status is passed on", () => {
    assert.throws(() => retrace('info', 'absent.rtr'), { status: 2, stderr: /absent\.rtr/ });
});
