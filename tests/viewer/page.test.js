import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, folderOf, program, retrace, start } from '../support/support.js';
import { needsBrowser, openPage, press, shows, texts, type } from './browser.js';
import { demoCopy, serve } from './support.js';

const truths = (dots) => dots.map((dot) => dot.dataset.truth);

test('keys step and play, and the picture is the very frame', needsBrowser, async (context) => {
    const folder = demoCopy(context);
    const page = await openPage(context, await serve(context, folder, 'bricks.rtr'));
    await press(page, 'ArrowRight', 1);
    await press(page, 'Shift+ArrowRight', 11);
    await press(page, 'Control+ArrowRight', 71);
    await press(page, 'ArrowLeft', 70);
    await type(page, 'w', '0x04');
    await press(page, 'n', 134);
    await shows(page, '#value-table tr.selected .changed', texts, ['29']);
    assert.equal(await page.getAttribute('figcaption', 'data-source'), 'replay');

    retrace(folder, 'export', 'bricks.rtr', '--format', 'png', '--at', '134', '-o', '134.png');
    const [shown, exported] = await page.$eval(
        'figure canvas',
        async (canvas, bytes) => {
            const bitmap = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
            const other = canvas.cloneNode();
            other.getContext('2d').drawImage(bitmap, 0, 0);
            return [canvas.toDataURL(), other.toDataURL()];
        },
        [...readFileSync(join(folder, '134.png'))],
    );
    assert.equal(shown, exported);

    await page.keyboard.press('Space');
    await eventually(async () => Number(await page.inputValue('#frame')) > 150);
});

test('a marker is saved in the trace, renamed and removed, and stays text', needsBrowser, async (context) => {
    const folder = demoCopy(context);
    const page = await openPage(context, await serve(context, folder, 'bricks.rtr'));
    const markers = () => JSON.parse(retrace(folder, 'info', 'bricks.rtr', '--json').stdout).markers;
    const labels = '#marker-list button:first-child';
    await press(page, 'Control+ArrowRight', 60);
    await type(page, 'm', '<img src=x>é');
    await shows(page, labels, texts, ['title', '<img src=x>é', 'rally']);
    assert.equal(markers()['<img src=x>é'], 60);

    await page.locator(labels).nth(1).dblclick();
    await page.keyboard.type('serve\n');
    await shows(page, labels, texts, ['title', 'serve', 'rally']);
    await page.getByLabel('Remove title').click();
    await shows(page, labels, texts, ['serve', 'rally']);
    assert.deepEqual(Object.keys(markers()), ['serve', 'rally']);
    assert.equal(retrace(folder, 'replay', 'bricks.rtr').status, 0);
});

test("a scenario's marker goes to its meta.json", needsBrowser, async (context) => {
    const scenario = folderOf(context, {
        'recording.txt': 'frame,0x0010:u8\n0,0x0010=1\n20,0x0010=2\n',
        'meta.json': '{ "description": "kept" }',
    });
    const page = await openPage(context, await serve(context, scenario, '.'));
    await press(page, 'Shift+ArrowRight', 10);
    await type(page, 'm', 'ten');
    await page.getByLabel('Remove ten').waitFor();
    assert.deepEqual(JSON.parse(readFileSync(join(scenario, 'meta.json'))), {
        description: 'kept',
        markers: { ten: 10 },
    });
});

test('dots follow each condition, and an edit of the set', needsBrowser, async (context) => {
    const folder = demoCopy(context);
    const page = await openPage(context, await serve(context, folder));
    await page.selectOption('#achievement-choice', '111000002');
    await press(page, 't', 852);
    await shows(page, '#conditions .dot', truths, ['true', 'true', 'true']);
    await press(page, 'ArrowLeft', 851);
    await shows(page, '#conditions .dot', truths, ['true', 'true', 'false']);
    await shows(page, '#conditions td.hits:nth-last-child(2)', (cells) => [cells[2].textContent], ['(0)']);

    appendFileSync(join(folder, 'bricks-User.txt'), '7:"0xH0001=9_0xH0001=3.5.":Later:<b>bold</b>::::me:1:::::0\n');
    await page.selectOption('#achievement-choice', '7');
    await shows(page, '#conditions .dot', truths, ['false', 'true']);
    await shows(page, '#conditions td.hits', texts, ['(0)', '(5/5)']);
    assert.match(await page.textContent('#achievement-summary'), /<b>bold<\/b>/);
});

test('what was not recorded is unknown, and never 0 or "never"', needsBrowser, async (context) => {
    const folder = folderOf(context, {
        'run/recording.txt': 'frame,0x0010:u8\n0,0x0010=1\n20,0x0010=2\n',
        'run/meta.json': '{"console": "nes"}',
        '1-User.txt': '1.0\nGame\n7:"0xH0010=2_0xH0099=1":Blind:d::::me:1:::::0\n',
    });
    const watched = '#value-table td:nth-child(3)';
    const page = await openPage(context, await serve(context, folder));
    await type(page, 'w', '0x0010:u16');
    await shows(page, watched, (cells) => [cells[0]?.textContent], ['?']);
    assert.match(await page.textContent('#value-table td.note'), /0x0011/);
    const outcome = /may trigger at 20: 0x0099 was never recorded \(in the NES's /;
    assert.match(await page.textContent('#achievement-summary'), outcome);

    const assuming = await openPage(context, await serve(context, folder, '--assume-zero'));
    await type(assuming, 'w', '0x0010:u16');
    await shows(assuming, watched, (cells) => [cells[0]?.textContent], ['1']);
    assert.match(await assuming.textContent('#achievement-summary'), /never triggers/);
});

test('two traces open side by side where they part', needsBrowser, async (context) => {
    const folder = demoCopy(context);
    const script = readFileSync(join(folder, 'route.pad'), 'utf8');
    const other = folderOf(context, { 'late.pad': `wait 5\n${script}` });
    retrace(folder, 'record', 'bricks.bin', '--script', join(other, 'late.pad'), '--bus', '-o', 'late.rtr');
    const { first_frame: parting } = JSON.parse(retrace(folder, 'diff', 'bricks.rtr', 'late.rtr', '--json').stdout);
    assert.ok(parting > 0);

    const page = await openPage(context, await serve(context, folder));
    await page.selectOption('#compare', 'late.rtr');
    await shows(page, 'figure canvas', (all) => all.map((each) => Number(each.dataset.frame)), [parting, parting]);
    assert.match(await page.textContent('#difference-summary'), new RegExp(`^First divergence at frame ${parting}\\b`));
});

test('without the game, the nearest screenshot is shown and called so', needsBrowser, async (context) => {
    const folder = demoCopy(context);
    renameSync(join(folder, 'bricks.bin'), join(folderOf(context), 'elsewhere'));
    const page = await openPage(context, await serve(context, folder, 'bricks.rtr'));
    await press(page, 'Shift+ArrowRight', 10);
    assert.equal(await page.textContent('figcaption'), 'Nearest screenshot, 20 frames later');
});

test('a recording in progress grows on the page', needsBrowser, async (context) => {
    const cwd = demoCopy(context);
    const words = ['record', 'bricks.bin', '--frames', '100000000', '-o', 'live'];
    const recorder = start(context, program, words, { cwd });
    await eventually(() => JSON.parse(retrace(cwd, 'info', 'live', '--json').stdout || '{}').last_frame);
    const page = await openPage(context, await serve(context, cwd, 'live'));
    await page.waitForSelector('#live');
    const first = Number(await page.inputValue('#frame'));
    await eventually(async () => {
        await page.keyboard.press('End');
        return Number(await page.inputValue('#frame')) > first;
    });
    recorder.child.kill('SIGINT');
    await page.waitForSelector('#live', { state: 'hidden' });
});
