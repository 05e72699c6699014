// The comparison of two traces, held against what `diff` says.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { folderOf, retrace } from '../support/support.js';
import { isAt, needsBrowser, openPage, openTab, press, says, shows, texts } from './browser.js';
import { demoCopy, serve } from './support.js';

const diff = (folder, ...words) => JSON.parse(retrace(folder, 'diff', ...words, '--json').stdout);
const record = (folder, game, name, ...words) => retrace(folder, 'record', game, ...words, '-o', name, '--force');
const compare = async (context, folder, a, b) => openPage(context, await serve(context, folder, a, b));
const frames = (canvases) => canvases.map((canvas) => Number(canvas.dataset.frame));

async function setOption(page, name, value) {
    await page.fill(`#comparison-options [name="${name}"]`, value);
    await page.keyboard.press('Enter');
}

/** The page's verdict is the first line that `diff` prints. */
async function agrees(page, folder, ...words) {
    const [line] = retrace(folder, 'diff', ...words, '--no-replay').stdout.split('\n');
    await shows(page, '[aria-busy="false"] #difference-summary', texts, [line[0].toUpperCase() + line.slice(1)]);
    return line;
}

/** A scenario for each history, which gives the bytes from address 0 on for each frame. */
function scenarios(context, histories) {
    const name = (address) => `0x${address.toString(16).padStart(4, '0')}`;
    const files = Object.entries(histories).map(([folder, history]) => {
        const heading = ['frame', ...history[0].map((_, address) => `${name(address)}:u8`)];
        const rows = history.map((bytes, frame) => [
            frame,
            ...bytes.map((byte, address) => `${name(address)}=${byte}`),
        ]);
        return [`${folder}/recording.txt`, `${[heading, ...rows].join('\n')}\n`];
    });
    return folderOf(context, Object.fromEntries(files));
}

test('ignore, only, the span, heals and not compared are those of diff', needsBrowser, async (context) => {
    const folder = scenarios(context, {
        a: Array.from({ length: 10 }, () => [0, 0, 0]),
        b: Array.from({ length: 10 }, (_, frame) => [Number(frame === 2), Number(frame >= 6), 0, 0]),
    });
    const page = await compare(context, folder, 'a', 'b');
    await isAt(page, 2);
    await agrees(page, folder, 'a', 'b');
    await shows(page, '#difference-ranges tr', texts, [
        '0x0000frame 20 against 1heals at 3',
        '0x0001frame 60 against 1does not heal',
    ]);

    await setOption(page, 'ignore', '0x0000');
    await agrees(page, folder, 'a', 'b', '--ignore', '0x0000');
    await isAt(page, 6);
    await setOption(page, 'to', '5');
    assert.match(await agrees(page, folder, 'a', 'b', '--ignore', '0x0000', '--to', '5'), /^cannot tell/);
    const [gap] = diff(folder, 'a', 'b').not_compared;
    await shows(page, '#not-compared td', texts, [gap.what, gap.why, gap.leave_out.slice('--'.length)]);
    await page.click('#not-compared button');
    await says(page, '#difference-summary', /^No difference in frames 0 to 5$/);

    await page.waitForURL(/diff.ignore=0x0000%2C/);
    await page.reload();
    await says(page, '#difference-summary', /^No difference in frames 0 to 5$/);
    await setOption(page, 'only', 'nonsense*');
    await says(page, '#difference-status', /neither trace has a column 'nonsense\*'/);
    await setOption(page, 'to', '');
    await setOption(page, 'only', '0x0002');
    await agrees(page, folder, 'a', 'b', '--only', '0x0002');
});

test('a shift moves the second trace along', needsBrowser, async (context) => {
    const counting = (delay) => Array.from({ length: 40 + delay }, (_, frame) => [Math.max(0, frame - delay), 0]);
    const folder = scenarios(context, { a: counting(0), b: counting(3) });
    const page = await compare(context, folder, 'a', 'b');
    await isAt(page, 1);
    await setOption(page, 'shift', 'auto');
    await agrees(page, folder, 'a', 'b', '--shift', 'auto');
    await says(page, '#difference-verdict', /shift was found to be 3/);
    await page.keyboard.press('Shift+ArrowRight');
    await shows(page, 'figure canvas', frames, [11, 14]);
    await page.keyboard.press('w');
    await page.keyboard.type('0\n');
    await shows(page, '[data-name="0x0000:u8"] .explained', texts, ['11', '11']);
});

test('every range can be reached', needsBrowser, async (context) => {
    const row = (odd) => Array.from({ length: 900 }, (_, address) => (address % 2 ? odd : 0));
    const folder = scenarios(context, { a: [row(0), row(0)], b: [row(0), row(1)] });
    const page = await compare(context, folder, 'a', 'b');
    const all = diff(folder, 'a', 'b', '--limit', '1000').ranges.map(({ address }) => address);
    const addresses = (cells) => cells.map((cell) => Number(cell.textContent));
    assert.equal(all.length, 450);
    await shows(page, '#difference-ranges .code', addresses, all.slice(0, 200));
    await page.getByText('And 250 more').click();
    await shows(page, '#difference-ranges .code', addresses, all.slice(200, 400));
    await page.getByText('And 50 more').click();
    await shows(page, '#difference-ranges .code', addresses, all.slice(400));
});

test('a rebuilt program opens where its behaviour parts, at the instruction', needsBrowser, async (context) => {
    const folder = demoCopy(context);
    assert.equal(diff(folder, 'bricks.rtr', 'bug.rtr').first_frame, 0);
    const page = await compare(context, folder, 'bricks.rtr', 'bug.rtr');
    await shows(page, 'figure canvas', frames, [852, 852]);
    await shows(page, '#difference-instructions .selected .assembly', texts, ['ADC #$00', 'SBC #$00']);
    await press(page, 'Home', 0);
    await press(page, 'd', 852);
    await page.click('#difference-instructions tr:last-child');
    await shows(page, '#listing-rows .selected .assembly', texts, ['SBC #$00']);
    await openTab(page, 'Memory');
    await shows(page, '#hex > :first-child .differs', (cells) => cells.map((cell) => cell.dataset.address), ['3']);
});

test('without a bus, a replay finds the instruction, even where code has moved', needsBrowser, async (context) => {
    const cwd = demoCopy(context);
    writeFileSync(
        join(cwd, 'moved.s'),
        readFileSync(join(cwd, 'bricks.s'), 'utf8').replace('.proc add_score', 'nop\n$&'),
    );
    execFileSync('ca65', ['-D', 'PLANTED_BUG', 'moved.s', '-o', 'moved.o'], { cwd });
    execFileSync('ld65', '-t none -S 0x600 moved.o -o moved.bin'.split(' '), { cwd });
    for (const build of ['bricks', 'bug', 'moved'])
        record(cwd, `${build}.bin`, `${build}.rtr`, '--script', 'route.pad');
    const page = await compare(context, cwd, 'bricks.rtr', 'bug.rtr');
    await says(
        page,
        '#parting',
        /differs, in frame 852In A07B6ADC #\$00.*In B07B6SBC #\$00.*In A, 0x0003 goes from 0 to 1/,
    );

    assert.ok(diff(cwd, 'bricks.rtr', 'moved.rtr', '--written').first_frame < 60);
    const moved = await compare(context, cwd, 'bricks.rtr', 'moved.rtr');
    await shows(moved, 'figure canvas', frames, [852, 852]);
});

test('two CPU logs give the line and the field', needsBrowser, async (context) => {
    const folder = demoCopy(context);
    const lines = retrace(folder, 'disasm', 'bricks.rtr', '--count', '300')
        .stdout.replace(/^\[.*\n/gm, '')
        .split('\n');
    for (const [name, edited] of Object.entries({ a: lines, b: lines.with(199, lines[199].replace(/X:../, 'X:EE')) })) {
        writeFileSync(join(folder, `${name}.log`), edited.join('\n'));
        retrace(folder, 'import', `${name}.log`, '-o', `${name}.rtr`);
    }
    const page = await compare(context, folder, 'a.rtr', 'b.rtr');
    assert.match(await agrees(page, folder, 'a.rtr', 'b.rtr'), /at line 200,/);
    await says(page, '#difference-fields tr', /^cpu.xline 200\$.. against \$EE$/);
    await says(page, '#difference-instructions .changed', /^X:..\nX:EE$/);
    await page.click('#difference-fields .link');
    await says(page, '#listing-detail', /^line 200$/);
});

test('a stripped trace differs from a full one whose memory does', needsBrowser, async (context) => {
    const folder = demoCopy(context);
    writeFileSync(join(folder, 'poked.pad'), 'wait 20\npoke 0x4000 1\nwait 20\n');
    record(folder, 'bricks.bin', 'plain.rtr', '--frames', '40');
    record(folder, 'bricks.bin', 'poked.rtr', '--script', 'poked.pad');
    retrace(folder, 'strip', 'plain.rtr', '-o', 'stripped.rtr');
    const page = await compare(context, folder, 'stripped.rtr', 'poked.rtr');
    await setOption(page, 'ignore', 'poke');
    assert.match(await agrees(page, folder, 'stripped.rtr', 'poked.rtr', '--ignore', 'poke'), /at frame 20/);
    await says(page, '#difference-columns', /^ram.*20the check values differ/);
});

test('a second trace that is recorded again is compared and shown again', needsBrowser, async (context) => {
    const folder = demoCopy(context);
    record(folder, 'bricks.bin', 'a.rtr', '--frames', '60');
    record(folder, 'bricks.bin', 'b.rtr', '--frames', '30');
    const page = await compare(context, folder, 'a.rtr', 'b.rtr');
    await isAt(page, 30);
    await says(page, 'figure:last-child', /no such frame/);

    record(folder, 'bricks.bin', 'b.rtr', '--frames', '60');
    await says(page, '#difference-summary', /^No difference in frames 0 to 59$/);
    await shows(page, 'figcaption', (all) => all.map((each) => each.dataset.source), ['replay', 'replay']);
});
