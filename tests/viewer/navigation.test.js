// Finding one's way: the list of traces, markers and lanes.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, folderOf, retrace } from '../support/support.js';
import { isAt, needsBrowser, openPage, says, seek, shows, texts, type } from './browser.js';
import { serve } from './support.js';

const RECORDING = 'frame,0x0010:u8\n0,0x0010=1\n20,0x0010=2\n90000\n';
const LONG_NAME = 'cemetery-shadow-beaten-with-every-relic-and-no-damage-taken-in';
const NAMES = '#traces li:not([hidden]) .name';
const MARKERS = '#marker-list .name';

function gameFolder(context, names) {
    const files = Object.fromEntries(names.map((name) => [`game/scenarios/${name}/recording.txt`, RECORDING]));
    return folderOf(context, files);
}

async function openScenario(context, files) {
    const folder = folderOf(context, { 'recording.txt': RECORDING, ...files });
    const page = await openPage(context, await serve(context, folder, '.'));
    return { folder, page, meta: () => readFileSync(join(folder, 'meta.json'), 'utf8') };
}

test('the filter takes words, of the name that is shown and the description', needsBrowser, async (context) => {
    const folder = gameFolder(context, ['boss-fast', 'boss-slow', 'castle-fast', 'game-over']);
    writeFileSync(join(folder, 'game/scenarios/boss-fast/meta.json'), '{ "description": "With <b>Mina</b>" }');
    const page = await openPage(context, await serve(context, folder));
    await shows(page, '#description', texts, ['With <b>Mina</b>']);
    for (const [words, names] of Object.entries({
        'FAST boss': ['boss-fast'],
        game: ['game-over'],
        scenarios: [],
        mina: ['boss-fast'],
    })) {
        await page.fill('#trace-filter', words);
        await shows(page, NAMES, texts, names);
    }
});

test('a long list shows whole names, the open trace, and a way back', needsBrowser, async (context) => {
    const many = Array.from({ length: 300 }, (_, index) => `a${index}`);
    const folder = gameFolder(context, [...many, `${LONG_NAME}-french`, `${LONG_NAME}-german`]);
    const page = await openPage(context, `${await serve(context, folder)}#trace=game/scenarios/${LONG_NAME}-french`);
    const isWhollyShown = ([name]) => {
        const box = name?.getBoundingClientRect();
        return name?.scrollWidth <= name?.clientWidth && document.elementFromPoint(box.x, box.bottom - 2) === name;
    };
    await shows(page, '#traces [aria-current] .name', isWhollyShown, true);
    await shows(page, '#traces .dim', (all) => all.filter((each) => /frames/.test(each.textContent)).length, 302);

    await seek(page, 77);
    await page.getByText(`${LONG_NAME}-german`).last().click();
    await isAt(page, 0);
    await page.goBack();
    await says(page, '#title', /french$/);
    await isAt(page, 77);
    await page.goForward();
    await says(page, '#title', /german$/);
});

test('a click is not lost when the list changes under the pointer', needsBrowser, async (context) => {
    const folder = gameFolder(context, ['b', 'c']);
    const page = await openPage(context, await serve(context, folder));
    await page.locator('#traces button').last().hover();
    await page.mouse.down();
    retrace(folder, 'import', 'game/scenarios/b', '-o', 'game/scenarios/a.rtr');
    await page.waitForResponse(async (answer) => /traces/.test(answer.url()) && /a\.rtr/.test(await answer.text()));
    await page.mouse.up();
    await says(page, '#title', /^c$/);
    await shows(page, NAMES, texts, ['a.rtr', 'b', 'c']);
});

test('a marker that is named during play lands on the frame of M', needsBrowser, async (context) => {
    const { page, meta } = await openScenario(context, { 'meta.json': '{ "speed": 0.1, "odd": [1e-7, 2.0, "0.10"] }' });
    await page.keyboard.press('Space');
    await page.keyboard.press('m');
    const marked = Number((await page.getAttribute('#marker-name', 'placeholder')).match(/\d+/));
    await eventually(async () => Number(await page.inputValue('#frame')) > marked + 5);
    await page.keyboard.type('hit\n');
    await shows(page, MARKERS, texts, ['hit']);
    assert.deepEqual(JSON.parse(meta()), { speed: 0.1, odd: [1e-7, 2, '0.10'], markers: { hit: marked } });
    assert.match(meta(), /"speed": 0\.1,/);
});

test('clicking away keeps a rename, Escape drops it, and × stays in reach', needsBrowser, async (context) => {
    const { page, meta } = await openScenario(context, { 'meta.json': '{ "markers": { "old": 5 } }' });
    await page.locator(MARKERS).dblclick();
    await page.keyboard.type('dropped');
    await page.keyboard.press('Escape');
    await page.locator(MARKERS).dblclick();
    assert.equal(await page.locator('#marker-list input:visible').inputValue(), 'old');
    const name = 'w'.repeat(200);
    await page.keyboard.insertText(name);
    await page.click('h1');
    await shows(page, MARKERS, texts, [name]);
    assert.deepEqual(JSON.parse(meta()).markers, { [name]: 5 });

    const { x, y, width, height } = await page.getByLabel(`Remove ${name}`).boundingBox();
    await page.mouse.click(x + width / 2, y + height / 2);
    await shows(page, MARKERS, texts, []);
});

test("a load's marker offers no edit, and `mark` refuses one", needsBrowser, async (context) => {
    const { folder, page } = await openScenario(context, { 'recording.txt': `${RECORDING}10,0x0010=3\n` });
    await shows(page, '#marker-list button', texts, ['load-1']);
    await page.locator(MARKERS).dblclick();
    await isAt(page, 90001);
    assert.equal(await page.locator('#marker-list input').count(), 0);
    assert.match(await page.getAttribute(MARKERS, 'title'), /cannot be changed/);
    const { status, stderr } = retrace(folder, 'mark', '.', 'load-1', '--remove');
    assert.equal(status, 2);
    assert.match(stderr, /'load-1' marks where the recording loaded a state/);
});

test("a click on a lane's label selects its value, and stays on the frame", needsBrowser, async (context) => {
    const { page } = await openScenario(context);
    await type(page, 'w', '0x0010');
    await type(page, 'w', '0x0010:bit1');
    await shows(page, '#timeline', ([canvas]) => canvas.ariaLabel.split('\n').length, 3);
    await seek(page, 500);
    const { height } = await page.locator('#timeline').boundingBox();
    await page.click('#timeline', { position: { x: 40, y: height - 28 } });
    await says(page, '#value-table .selected', /0x0010:u8/);
    await isAt(page, 500);

    await page.click('#timeline', { position: { x: 800, y: height - 28 } });
    await shows(page, '#playhead', ([line]) => Math.abs(line.getBoundingClientRect().x - 800) <= 2, true);
});
