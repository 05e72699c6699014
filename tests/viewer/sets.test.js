import assert from 'node:assert/strict';
import { once } from 'node:events';
import { copyFileSync, existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { folderOf, retrace, root } from '../support/support.js';
import { isAt, needsBrowser, openPage, openTab, press, says, seek, shows, texts, type } from './browser.js';
import { serve } from './support.js';

// A race runs from frame 10 to 40, and a second is given up at 70. The player's record moves at frame 30.
const RECORDING = `frame,0x0010:u8,0x0011:u8,0x0020:u8,0x0044:u8,0x0054:u8
0,0x0010=0,0x0011=0,0x0020=64,0x0044=3,0x0054=9
10,0x0010=1
30,0x0020=80,0x0011=5
40,0x0010=2
50,0x0010=0
60,0x0010=1
70,0x0010=3
90
`;
const SET = `1.0
Game
1:"0xH10=2_d0xH10<0xH11":Finish:Cross the line::::me:1:::::0
2:"I:0xH20_0xH4=9":Healthy:Through a pointer::::me:1:::::0
3:"0xH10=9_0xH98=0_0xH99=1":Blind:Never, whatever they held::::me:1:::::0
4:"0xH10=2_0xH99=0":Doubtful:It may::::me:1:::::0
5:"0xH10=1_0xH11=300":Hopeless:Lint objects::::me:1:::::0
L6:"0xH10=1":"0xH10=3":"0xH10=2":"M:1=1":FRAMES:Fastest:Race:1
N0:0x0010:"Phase"
N0:0x0020:"[8-bit pointer] Player\\n+0x04 = Health"
N0:0x0099:"Keys"
`;
const PRESENCE = 'Display:\n?0xH10=1?Racing with @Number(0xH11) coins\n?0xH10=3?@Number(0xH99) keys\nIdle\n';
const MODULE = `import { writeFileSync } from 'node:fs';
import { AchievementSet } from '@cruncheevos/core';
writeFileSync(new URL('ran', import.meta.url), '');
export default new AchievementSet({ gameId: 7, title: 'Game' })
    .addAchievement({ title: 'From the module', description: 'd', points: 1, conditions: '0xH10=2' });
`;
const SCENARIO = { 'scenarios/race/recording.txt': RECORDING, 'scenarios/race/meta.json': '{"console": "nes"}' };

const gameFolder = (context, files) =>
    folderOf(context, { ...SCENARIO, '7-User.txt': SET, '7-Rich.txt': PRESENCE, ...files });

async function openGame(context, files, ...words) {
    const folder = gameFolder(context, files);
    return { folder, page: await openPage(context, await serve(context, folder, ...words)) };
}

function moduleFolder(context, source) {
    const folder = folderOf(context, { ...SCENARIO, 'game.mjs': source, 'helper.mjs': 'export const one = 1;' });
    symlinkSync(join(root, 'tests/node_modules'), join(folder, 'node_modules'));
    return folder;
}

const choose = (page, key) => page.selectOption('#achievement-choice', key);
const chosen = ([select]) => select.selectedOptions[0]?.text;
const visibleTexts = (all) => all.filter((each) => each.checkVisibility()).map((each) => each.textContent);
const laneNames = ([canvas]) => canvas.ariaLabel.split('\n').slice(1);
const STATE = '#achievement-summary .state';

test('a leaderboard has a lane, its four parts and a running value', needsBrowser, async (context) => {
    const { folder, page } = await openGame(context);
    await choose(page, 'leaderboard:6');
    await shows(page, '#timeline', laneNames, ['Fastest', 'Its value: 1 to 31', 'Leaderboards', 'Rich presence']);
    await shows(page, '#conditions h3', texts, ['start', 'cancel', 'submit', 'value']);
    await seek(page, 39);
    await says(page, STATE, /^running · 0:00.50$/);
    await shows(page, '#conditions .head .badge', texts, ['true', 'false', 'false', '0:00.50']);
    await shows(page, '#conditions .obstacle .now', texts, ['1 = 2']);

    await press(page, 't', 40);
    const [, submitted] = retrace(folder, 'cheevos', '7-User.txt', 'scenarios/race').stdout.match(/submitted (\S+)/);
    await shows(page, STATE, texts, [`submitted · ${submitted}`]);
    await page.getByRole('button', { name: 'canceled at 70' }).click();
    await says(page, STATE, /^canceled$/);
    await page.getByLabel('The previous change of state').click();
    await isAt(page, 61);
});

test('presence shows the display that holds, and a key goes to its next change', needsBrowser, async (context) => {
    const { page } = await openGame(context);
    await choose(page, 'presence');
    await press(page, 'p', 10);
    await press(page, 'p', 30);
    await shows(page, 'figure .presence', texts, ['Racing with 5 coins']);
    await shows(page, '#conditions .now', visibleTexts, ['1 = 1', '5']);
    await press(page, 'Shift+P', 10);
    await seek(page, 70);
    await says(page, 'figure .presence', /^Rich presence is unknown: 0x0099 was never recorded/);
    await shows(page, '#conditions .now', visibleTexts, ['3 = 3', '?']);
    await page.getByText('Display 1').click();
    await shows(page, '#conditions .now', (all) => all[0].checkVisibility() && all[0].textContent, '3 = 1');
});

test('conditions show both sides, and where a pointer led', needsBrowser, async (context) => {
    const { page } = await openGame(context);
    await press(page, 't', 40);
    await shows(page, '#conditions .now', texts, ['2 = 2', '1 < 5']);
    await choose(page, '2');
    await seek(page, 29);
    await shows(page, '#conditions .now', texts, ['0x0040', '3 = 9']);
    await shows(page, '#conditions .remark', texts, ['Player', '→ 0x0044 Health']);
    await press(page, 'ArrowRight', 30);
    await shows(page, '#conditions .remark', texts, ['Player', '→ 0x0054 Health']);
    await page.getByText('→ 0x0054').click();
    await says(page, '#value-table .selected', /0x0054:u8/);
});

test('unknown results name their addresses, in conditions and plots too', needsBrowser, async (context) => {
    const { page } = await openGame(context);
    await choose(page, '3');
    await shows(page, '#conditions .now', texts, ['0 = 9', '? = 0', '? = 1']);
    await shows(page, '#conditions .dot', (all) => all.map((dot) => dot.ariaLabel), ['false', 'unknown', 'unknown']);
    await says(page, '#achievement-summary', /never triggers, whatever .*never recorded: 0x0098; 0x0099 Keys/);
    await page.getByRole('button', { name: '? 2 unknown' }).click();
    await page.getByRole('button', { name: /^Doubtful may trigger at 40: 0x0099/ }).click();
    await isAt(page, 40);
    await says(page, STATE, /^unknown$/);
    await type(page, 'w', '0x0099');
    await shows(page, '#timeline', (all) => all[0].ariaLabel.split('\n').at(-1), 'Keys: unknown');
});

test("lint's findings are counted, and stand under their conditions", needsBrowser, async (context) => {
    const { folder, page } = await openGame(context);
    const words = ['lint', '7-User.txt', 'scenarios/race', '--json'];
    const { findings } = JSON.parse(retrace(folder, ...words).stdout);
    await page.getByRole('button', { name: `${findings.length} lint finding` }).click();
    const messages = findings.map(({ message }) => message);
    await shows(page, '#set-list span', (all) => all.map((each) => each.textContent).sort(), messages.sort());
    await page.locator('#set-list button', { hasText: 'Hopeless' }).click();
    await shows(page, '#achievement-choice', chosen, '⚠ Hopeless (5)');
    await says(page, '#conditions tr:has(+ .finding) .now', /^0 = 300$/);
});

test('pasted logic is tried at once, and a mistake in it is placed', needsBrowser, async (context) => {
    const { page } = await openGame(context);
    await choose(page, '2');
    await page.fill('#logic', '"0xH10=1.25."');
    await page.getByRole('button', { name: 'triggers at 34' }).click();
    await shows(page, '#conditions :is(.hits, .remark)', texts, ['(25/25)', 'Phase']);
    await shows(page, '#achievement-choice', chosen, 'Pasted logic');
    await page.fill('#logic', 'STA:0xH10=1::CAN:0=1::SUB:0xH10=3::VAL:0xH11');
    await says(page, '#achievement-summary', /submitted 5 at 70/);
    await page.fill('#logic', '0xH10=1_<b>');
    await says(page, '#achievement-summary', /^logic:1:9: /);
    await shows(page, '#conditions .now', visibleTexts, []);
    await page.fill('#logic', '');
    await shows(page, '#achievement-choice', chosen, '✓ ⚠ Healthy (2)');
});

test("a broken entry is broken, and the server's version is never passed off as it", needsBrowser, async (context) => {
    const published = { Achievements: [{ ID: 1, Title: 'Finish', MemAddr: '0xH10=1' }] };
    const { folder, page } = await openGame(context, { '7.json': JSON.stringify(published) });
    await says(page, '#achievement-summary', /7-User.txt:3.*triggers at 40/);
    for (const broken of ['"0xH10=2_?"', '"0xH10=2']) {
        writeFileSync(join(folder, '7-User.txt'), `1.0\nGame\n\n1:${broken}:Finish\n`);
        const column = broken.endsWith('"') ? 12 : 3;
        await says(page, '#achievement-summary', new RegExp(`It is broken, .*7-User.txt:4:${column}: `));
        assert.doesNotMatch(await page.textContent('#achievement-summary'), /triggers/);
        await shows(page, '#conditions .now', visibleTexts, []);
        const run = retrace(folder, 'cheevos', '7.json', 'scenarios/race', '--with', '7-User.txt');
        assert.match(run.stdout, /0 of 0 achievements/);
    }
    writeFileSync(join(folder, '7-User.txt'), Buffer.from(`\ufeff${SET}`, 'utf16le'));
    await says(page, '#achievement-summary', /triggers at 10.*the version in 7.json:1. 7-User.txt cannot be read/);
});

test('the picker names no achievement but the chosen one', needsBrowser, async (context) => {
    const { folder, page } = await openGame(context);
    await choose(page, '2');
    writeFileSync(join(folder, '7-User.txt'), SET.replace(/^2:.*\n/m, ''));
    await shows(page, '#achievement-choice', chosen, '2 is not in the set');
    await shows(page, '#conditions .now', visibleTexts, []);
    writeFileSync(join(folder, '7-User.txt'), SET);
    await shows(page, '#conditions .now', visibleTexts, ['0x0040', '3 = 9']);
});

test('many errors keep to a box of their own', needsBrowser, async (context) => {
    const mistakes = Array.from({ length: 80 }, (_, index) => `${index + 100}:"0xH10=?":Bad\n`);
    const { page } = await openGame(context, { '7-User.txt': SET + mistakes.join('') });
    await shows(page, '#set-list li', (all) => all.length, 80);
    await shows(page, '#conditions .now', visibleTexts, ['0 = 2', '0 < 0']);
    const [errors, conditions, panel] = await Promise.all(
        ['#set-list', '#conditions', 'aside'].map((selector) => page.locator(selector).boundingBox()),
    );
    assert.ok(errors.y + errors.height <= conditions.y);
    assert.ok(conditions.y + conditions.height <= panel.y + panel.height);
});

test("a set is found beside a copy of itself, and from one scenario's folder", needsBrowser, async (context) => {
    const folder = gameFolder(context);
    copyFileSync(join(folder, '7-User.txt'), join(folder, 'old-7-User.txt'));
    const page = await openPage(context, await serve(context, join(folder, 'scenarios/race')));
    await says(page, '#achievement-summary', / 7-User.txt:3.*triggers at 40/);
    await page.getByRole('button', { name: 'old-7-User.txt' }).click();
    await says(page, '#achievement-summary', /old-7-User.txt:3.*triggers at 40/);
    await says(page, 'figure .presence', /^Idle$/);
    await page.getByRole('button', { name: 'Put it back' }).click();
    await says(page, '#achievement-summary', / 7-User.txt:3/);
});

test('without a set the page says so, and still tries a trigger', needsBrowser, async (context) => {
    const page = await openPage(context, await serve(context, folderOf(context, SCENARIO)));
    await openTab(page, 'Set');
    await says(page, '#set-offers', /No set was found.*--set FILE/);
    await page.fill('#logic', '0xH10=3');
    await says(page, '#achievement-summary', /triggers at 70/);
});

test("a folder's module runs when the user says so, and again when it is saved", needsBrowser, async (context) => {
    const folder = moduleFolder(context, MODULE);
    const page = await openPage(context, await serve(context, folder));
    await shows(page, '#set-offers button', texts, ['Run game.mjs']);
    assert.ok(!existsSync(join(folder, 'ran')));
    await page.getByRole('button', { name: 'Run game.mjs' }).click();
    await says(page, '#achievement-summary', /game.mjs:5.*triggers at 40/);
    writeFileSync(join(folder, 'game.mjs'), MODULE.replace('points: 1', 'points 1'));
    await says(page, '#set-list', /game.mjs:5: SyntaxError/);
    await page.getByRole('button', { name: 'Stop' }).click();
    await shows(page, '#set-offers button', texts, ['Run game.mjs']);
});

test('no other site, link or pasted text can run a module', needsBrowser, async (context) => {
    const folder = moduleFolder(context, MODULE);
    const address = await serve(context, folder);
    const page = await openPage(context, `${address}#trace=scenarios/race&achievement=logic:game.mjs`);
    await says(page, '#achievement-summary', /^logic:1:/);
    const { set } = await (await fetch(`${address}api/trace?trace=scenarios/race`)).json();
    const route = (file) => `${address}api/set?${new URLSearchParams({ trace: 'scenarios/race', file })}`;
    const [{ file }] = set.offers;

    const site = createServer((_, response) => response.end('<!doctype html><form method="post"></form>'));
    await once(site.listen(0, '127.0.0.1'), 'listening');
    const stranger = await page.context().browser().newPage();
    context.after(() => stranger.close().then(() => site.close()));
    await stranger.goto(`http://127.0.0.1:${site.address().port}/`);
    await stranger.evaluate((url) => fetch(url, { method: 'POST', mode: 'no-cors' }).catch(() => {}), route(file));
    await stranger.$eval('form', (form, action) => Object.assign(form, { action }).submit(), route(file));
    await stranger.getByText('the viewer answers only its own page').waitFor();

    assert.equal((await fetch(route(file))).status, 404, 'a GET runs nothing');
    assert.equal((await fetch(route(file.replace('game', 'helper')), { method: 'POST' })).status, 404, 'not offered');
    await fetch(`${address}api/trace?trace=scenarios/race`);
    assert.ok(!existsSync(join(folder, 'ran')));
});
