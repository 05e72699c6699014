// Events, memory, search, why, the listing and export, each held against the command that gives the same answer.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { eventually, folderOf, needs, program, retrace, start } from '../support/support.js';
import { isAt, needsBrowser, openPage, openTab, press, says, seek, shows, texts, type } from './browser.js';
import { demoCopy, fixture, serve } from './support.js';

const built = (path) => join(dirname(program), 'tests', path);
const needsBuilt = (path) => (needsBrowser.skip ? needsBrowser : needs(built(path)));
const json = (folder, ...words) => JSON.parse(retrace(folder, ...words, '--json').stdout);
const hex = (number, digits) => number.toString(16).padStart(digits, '0');

/** The demo, and the same game with its symbols, recorded without a bus as named.rtr. */
const namedCopy = fixture((context) => {
    const cwd = demoCopy(context);
    execFileSync('ca65', ['-g', 'bricks.s', '-o', 'bricks.o'], { cwd });
    execFileSync('ld65', '-t none -S 0x600 bricks.o -o bricks.bin --dbgfile bricks.dbg'.split(' '), { cwd });
    retrace(cwd, 'record', 'bricks.bin', '--script', 'route.pad', '-o', 'named.rtr');
    return cwd;
});

const openAt = async (context, folder, hash, options) =>
    openPage(context, `${await serve(context, folder)}#${hash}`, options);
const button = (page, name) => page.getByRole('button', { name, exact: true });

async function save(page, name, folder) {
    const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
    await download.saveAs(join(folder, download.suggestedFilename()));
    return download.suggestedFilename();
}

test("a PSP's output, calls, switches and fault are listed", needsBuilt('psp/guest/faults.elf'), async (context) => {
    const folder = folderOf(context);
    copyFileSync(built('psp/guest/faults.elf'), join(folder, 'write.elf'));
    retrace(folder, 'record', 'write.elf', '--frames', '20', '-o', 'run.rtr');
    const page = await openAt(context, folder, 'trace=run.rtr&tab=events');
    const rowsOf = (column) => `#event-rows [data-column="${column}"] .text`;
    await shows(page, rowsOf('stdout'), texts, ['before']);
    await says(page, rowsOf('psp.calls'), /^sceKernelCreateThread\(/m);
    await says(page, rowsOf('psp.switches'), /culprit/);
    await says(page, rowsOf('stop'), /^fault.*0x00001230/);

    await page.fill('#event-filter', 'THREAD -create -fault');
    await says(page, '#event-rows .text', /^(?!.*Create)(.*Thread.*\n?)+$/s);
    await page.fill('#event-filter', 'no such thing');
    await says(page, '#event-status', /No event has that text/);
    await page.fill('#event-filter', '');
    await button(page, 'Output').click();
    await shows(page, '#event-rows .text', texts, ['before']);

    await openTab(page, 'Export');
    await says(page, '#assertion', /machine faults/);
    assert.equal(retrace(folder, 'test', await save(page, 'Save .rtest', folder)).status, 0);
});

test('resets, pokes and loads lead to their frames', needsBuilt('replay/toy_libretro.so'), async (context) => {
    const pokes = 'repeat 300\npoke 0x02 7\nwait 1\nend\n';
    const folder = folderOf(context, { 'game.toy': 'toy', 'run.pad': `wait 3\nhold RESET 1\nwait 6\n${pokes}` });
    const core = ['--core', built('replay/toy_libretro.so')];
    retrace(folder, 'record', 'game.toy', ...core, '--frames', '1', '-o', 'first.rtr');
    retrace(folder, 'export', 'first.rtr', '--format', 'state', ...core, '-o', 'first.state');
    retrace(folder, 'record', 'game.toy', ...core, '--state', 'first.state', '--script', 'run.pad', '-o', 'run.rtr');
    const page = await openAt(context, folder, 'trace=run.rtr&tab=events');
    await says(page, '#event-rows [data-column="load"]', /^0Loada savestate/);
    await page.getByText('the console was reset').click();
    await isAt(page, 3);

    const pokeFrames = () =>
        page.$$eval('#event-rows [data-column="poke"] .number', (all) => all.map((each) => Number(each.textContent)));
    const seen = new Set(await pokeFrames());
    while (await button(page, 'Later').isVisible()) {
        const last = (await pokeFrames()).at(-1);
        await button(page, 'Later').click();
        await eventually(async () => (await pokeFrames()).at(-1) > last);
        for (const frame of await pokeFrames()) seen.add(frame);
    }
    assert.deepEqual(
        [...seen],
        Array.from({ length: 300 }, (_, index) => 10 + index),
    );
    await seek(page, 20);
    await shows(page, '#event-rows .selected .number', texts, ['20']);
});

test('a column is found by what it means, and an unknown one is refused aloud', needsBrowser, async (context) => {
    const folder = demoCopy(context);
    const page = await openAt(context, folder, 'trace=bricks.rtr&frame=134&tab=columns');
    const names = json(folder, 'info', 'bricks.rtr').columns.map(({ name }) => name);
    await shows(page, '#column-rows .code', texts, names);
    await page.fill('#column-filter', 'on screen');
    await shows(page, '#column-rows .code', texts, ['picture']);
    await page.click('#column-rows tr');
    const picture = retrace(folder, 'get', 'bricks.rtr', 'picture', '--at', '134').stdout.trim();
    await shows(page, '[data-name="picture"] td:nth-child(3)', texts, [picture]);

    await type(page, 'w', 'pictrue');
    await says(page, '#message', /pictrue/);
    await page.fill('#watch', 'buttons');
    await shows(page, '#value-table .name', texts, ['picture', 'pad.0', 'pad.1']);
});

for (const [game, value] of [
    ['debug/overrun/overrun_gba.gba', '0x03000010'],
    ['debug/overrun/overrun_psp.elf', '0x08804000:u32'],
])
    test(`the bus address ${value} is watched as get reads it`, needsBuilt(game), async (context) => {
        const folder = folderOf(context, { 'run.pad': `wait 5\npoke ${value} 77\nwait 5\n` });
        const recorded = retrace(folder, 'record', built(game), '--script', 'run.pad', '-o', 'run.rtr');
        if (/no core/.test(recorded.stderr)) return context.skip(recorded.stderr);
        const expected = retrace(folder, 'get', 'run.rtr', value, '--at', '5').stdout.trim();
        assert.match(expected, /^[1-9]\d*$/);
        const page = await openAt(context, folder, 'trace=run.rtr&frame=5');
        await type(page, 'w', value);
        await shows(page, '#value-table td:nth-child(3)', texts, [expected]);
        await shows(page, '#hex .chosen', texts, [hex(Number(expected) & 0xff, 2)]);
        await openTab(page, 'Listing');
        const [{ text }] = json(folder, 'disasm', 'run.rtr', '--at', '5', '--step', '0', '--count', '1');
        return shows(page, '#listing-rows .selected .assembly', texts, [text]);
    });

test('memory marks the bytes that change, with notes and symbols', needsBrowser, async (context) => {
    const folder = namedCopy(context);
    const page = await openAt(context, folder, 'trace=named.rtr&frame=133&tab=memory');
    await press(page, 'ArrowRight', 134);
    await page.waitForSelector('#hex[data-frame="134"]');
    const addresses = Array.from({ length: 32 }, (_, address) => String(address));
    const [before, after] = ['133', '134'].map((at) =>
        retrace(folder, 'get', 'named.rtr', ...addresses, '--at', at)
            .stdout.trim()
            .split('\n')
            .map((line) => Number(line.split('\t').at(-1))),
    );
    await shows(
        page,
        '#hex > :nth-child(-n + 2) .byte',
        (cells) => cells.map((cell) => [cell.textContent, cell.classList.contains('changed')]),
        after.map((byte, index) => [hex(byte, 2), byte !== before[index]]),
    );
    await says(page, '#hex .labels', /Bricks left/);
    await page.click('[data-address="32"]');
    await page.keyboard.press('c');
    await eventually(async () => Number(await page.getAttribute('#hex .chosen.changed', 'data-address')) > 47);

    await page.keyboard.press('g');
    await page.waitForSelector('#memory-panel input:focus');
    await page.keyboard.type('add_score\n');
    await says(page, '#byte-about', /^0x07ac +add_score$/);
    await says(page, '#hex .labels', /add_score/);
});

test('what a scenario lacks is shown as unknown, and is left out of its test', needsBrowser, async (context) => {
    const folder = folderOf(context, { 'a "b"/recording.txt': 'frame,0x0010:u8\n0,0x0010=1\n20,0x0010=2\n' });
    const hash = new URLSearchParams({ trace: 'a "b"', frame: 20, tab: 'memory' });
    const page = await openAt(context, folder, `${hash}&watch=0x0010:u8&watch=0x0011:u8`);
    await shows(page, '[data-address="16"].changed, [data-address="17"]', texts, ['02', '??']);
    await page.keyboard.press('a');
    await says(page, '#assertion', /memory 0x0010:u8 = 2 at 20\n +# left out: 0x0011:u8/);
    assert.equal(retrace(folder, 'test', await save(page, 'Save .rtest', folder)).status, 0);
});

test('a search narrows step by step', needsBrowser, async (context) => {
    const folder = demoCopy(context);
    const page = await openAt(context, folder, 'trace=bricks.rtr&frame=100&tab=search');
    const conditions = [];
    const agrees = async (...condition) => {
        conditions.push(...condition);
        const { matches } = json(folder, 'search', 'bricks.rtr', ...conditions);
        await shows(
            page,
            '#search-matches .code',
            texts,
            matches.map(({ address }) => `0x${hex(address, 4)}:u8`),
        );
        return matches.length;
    };
    await seek(page, 140);
    await button(page, 'Fell').click();
    const first = await agrees('--fell', '100..140');
    await seek(page, 160);
    await button(page, 'Never moved').click();
    const second = await agrees('--still', '140..160');
    await page.fill('#search-equals', '29');
    await page.keyboard.press('Enter');
    assert.ok(first > second && second > (await agrees('--equals', '160=29')));
    await says(page, '#search-matches .choice', /^0x0004:u8302929.*Bricks left$/);
    await seek(page, 500);
    await shows(page, '#search-matches .now', texts, ['26']);

    await page.getByLabel('Remove 29 at 160').click();
    conditions.length = 4;
    await agrees();
});

test('a click on a value gives its writer, call stack and source', needsBrowser, async (context) => {
    const folder = namedCopy(context);
    const page = await openAt(context, folder, 'trace=named.rtr&frame=140');
    const [write] = json(folder, 'who-wrote', 'named.rtr', '0x04', '--at', '140').writes;
    await page.click('[data-name="0x0004:u8"] .explained');
    await says(page, '#why-answer .write', /^Went from 30 to 29 in frame 134$/);
    await shows(page, '#why-answer .assembly', texts, [write.instruction.text]);
    await shows(
        page,
        '.stack .where',
        texts,
        write.stack.map(({ line }) => `bricks.s:${line}`),
    );
    await says(page, '.excerpt .selected', /dec bricks$/);
    await page.click('.stack tr:nth-child(2)');
    await says(page, '.excerpt .selected', /jsr /);

    await seek(page, 300);
    const later = json(folder, 'who-wrote', 'named.rtr', '0x04', '--at', '300', '--count', '8').writes;
    await says(page, '#why-answer .write', new RegExp(`in frame ${later[0].frame}$`));
    await button(page, 'Earlier writes').click();
    await shows(
        page,
        '#why-answer .write .link',
        texts,
        later.map(({ frame }) => `frame ${frame}`),
    );
});

test('why reads no source outside the viewed paths, and needs no game for the frame', needsBrowser, async (context) => {
    const folder = namedCopy(context);
    const address = await serve(context, folder, 'named.rtr');
    const page = await openPage(context, `${address}#trace=named.rtr&frame=140&tab=why&selected=0x0004:u8`);
    await says(page, '.excerpt', /^To see the text of bricks.s, view its folder too.$/);

    renameSync(join(folder, 'bricks.bin'), join(folderOf(context), 'elsewhere'));
    await page.reload();
    await says(page, '#why-answer', /in frame 134The instruction is not known: .*bricks.bin/);
});

test("a bus's listing steps by instruction, and takes the playhead along", needsBrowser, async (context) => {
    const folder = demoCopy(context);
    const page = await openAt(context, folder, 'trace=bricks.rtr&frame=140&tab=why&selected=0x0004:u8');
    const [{ cycle }] = json(folder, 'who-wrote', 'bricks.rtr', '0x04', '--at', '140').writes;
    const listed = json(folder, 'disasm', 'bricks.rtr', '--cycle', String(cycle), '--count', '201');
    const isOn = (row) => says(page, '#listing-detail', new RegExp(`^frame ${row.frame} · cycle ${row.cycle}fetch`));
    await button(page, 'Show in the listing').click();
    await isOn(listed[0]);
    await isAt(page, 134);
    await says(page, '#listing-detail', /write \$0004 = \$1D$/);
    await page.keyboard.press('ArrowDown');
    await shows(page, '#listing-rows .selected .assembly', texts, [listed[1].text]);
    await page.keyboard.press('ArrowUp');
    // All at once, which goes past the rows that have been fetched.
    await page.evaluate(() => {
        const keys = { bubbles: true, key: 'ArrowDown', shiftKey: true };
        for (let count = 0; count < 20; count++) document.body.dispatchEvent(new KeyboardEvent('keydown', keys));
    });
    await isOn(listed[200]);

    await seek(page, 200);
    const [first] = json(folder, 'disasm', 'bricks.rtr', '--at', '200', '--count', '1');
    await isOn(first);
    await press(page, 'Shift+ArrowUp', 199);
});

test("a CPU log's listing steps by line", needsBrowser, async (context) => {
    const folder = demoCopy(context);
    const log = retrace(folder, 'disasm', 'bricks.rtr', '--count', '500').stdout.replace(/^\[.*\n/gm, '');
    writeFileSync(join(folder, 'cpu.log'), log);
    retrace(folder, 'import', 'cpu.log', '-o', 'log.rtr');
    const page = await openAt(context, folder, 'trace=log.rtr');
    await says(page, '#listing-detail', /^line 1$/);
    await page.keyboard.press('ArrowUp');
    await page.getByLabel('Go to', { exact: true }).fill('400');
    await page.keyboard.press('Enter');
    await says(page, '#listing-detail', /^line 400$/);
    await page.keyboard.press('ArrowDown');
    await shows(page, '#listing-rows .selected td:first-child', texts, [log.split('\n')[400].slice(0, 4)]);
});

test('the assertion for what is on screen passes, and fails on the buggy build', needsBrowser, async (context) => {
    const folder = demoCopy(context);
    const page = await openAt(context, folder, 'trace=bricks.rtr&frame=852&achievement=111000002&watch=0x0002:u16');
    await page.keyboard.press('a');
    await says(page, '#assertion', /set bricks-User.txt\n +achievement 111000002 triggers at 852\n/);
    await says(page, '#assertion', /memory 0x0002:u16 = 256 at 852\n/);
    const name = await save(page, 'Save .rtest', folder);
    assert.equal(readFileSync(join(folder, name), 'utf8'), await page.textContent('#assertion'));
    assert.equal(retrace(folder, 'test', name).status, 0);
    assert.equal(retrace(folder, 'test', name, '--trace', 'bug.rtr').status, 1);

    await page.getByLabel('With a screenshot').check();
    await save(page, 'Save .rtest', folder);
    assert.equal(retrace(folder, 'test', name, '--update').status, 0);
    assert.ok(existsSync(join(folder, 'frame-852.png')));
});

test('the selected span is saved as a cut and as a GIF', needsBrowser, async (context) => {
    const folder = demoCopy(context);
    const page = await openAt(context, folder, 'trace=bricks.rtr&frame=130&tab=export');
    await page.keyboard.press('i');
    await press(page, 'Shift+ArrowRight', 140);
    await page.keyboard.press('o');
    const cut = await save(page, 'Save a cut', folder);
    const { kind, first_frame: first, last_frame: last } = json(folder, 'info', cut);
    assert.deepEqual([cut, kind, first, last], ['bricks-130-140.rtr', 'cut', 130, 140]);
    assert.equal(retrace(folder, 'replay', cut).status, 0);

    const made = retrace(
        folder,
        'export',
        'bricks.rtr',
        '--from',
        '130',
        '--to',
        '140',
        '--format',
        'video',
        '-o',
        'own.gif',
    );
    if (made.status) return context.skip(made.stderr);
    const gif = await save(page, 'Save a GIF', folder);
    return assert.deepEqual(readFileSync(join(folder, gif)), readFileSync(join(folder, 'own.gif')));
});

test(
    'a core that crashes or hangs costs only its own answer',
    needsBuilt('replay/toy_libretro.so'),
    async (context) => {
        const cwd = folderOf(context, { 'game.toy': 'toy' });
        const core = ['--core', built('replay/toy_libretro.so')];
        retrace(cwd, 'record', 'game.toy', ...core, '--frames', '2000', '-o', 'run.rtr');
        for (const fault of ['crash', 'hang']) {
            const server = start(context, program, ['view', '--port', '0', ...core, '--option', `toy_fault=${fault}`], {
                cwd,
                stdio: 'pipe',
            });
            const page = await openPage(context, `${await server.line}#trace=run.rtr&tab=export&watch=0x0000:u8`);
            await page.keyboard.press('i');
            await button(page, 'Save a cut').click();
            await says(page, '#export-status', fault === 'crash' ? /crashed/ : /Making/);
            await press(page, 'ArrowRight', 1);
            await says(page, '#assertion', /memory 0x0000:u8 = \d+ at 1\n/);
            server.child.kill('SIGINT');
            assert.equal(await server.status, 0);
        }
    },
);

test('values come back with the server', needsBrowser, async (context) => {
    const cwd = demoCopy(context);
    const server = start(context, program, ['view', '--port', '0'], { cwd, stdio: 'pipe' });
    const address = await server.line;
    const page = await openPage(context, `${address}#trace=bricks.rtr&tab=memory`);
    server.child.kill('SIGINT');
    await server.status;
    await page.keyboard.press('End');
    await says(page, '#message, #memory-status', /stopped\.\n.*stopped/);

    await start(context, program, ['view', '--port', new URL(address).port], { cwd, stdio: 'pipe' }).line;
    const bricks = retrace(cwd, 'get', 'bricks.rtr', '0x04').stdout.trim();
    await shows(page, '[data-name="0x0004:u8"] .explained', texts, [bricks]);
    await shows(page, '[data-address="4"]', texts, [hex(Number(bricks), 2)]);
    await page.waitForSelector('figcaption[data-source="replay"]');
});

test('at 1024 px notes can be read, and every tab is in reach', needsBrowser, async (context) => {
    const hash = 'trace=bricks.rtr&trace=bug.rtr&frame=852&tab=memory&watch=0x0002:u32';
    const page = await openAt(context, demoCopy(context), hash, { width: 1024, height: 700 });
    await says(page, '#value-table .note', /Returns since the serve/);
    const overflows = (all) =>
        all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.textContent);
    await shows(page, '#value-table tr:last-child .note, #tabs, body', overflows, []);
});

test('a tab that is not in front asks for nothing', needsBrowser, async (context) => {
    const page = await openAt(context, demoCopy(context), 'trace=bricks.rtr&frame=20&selected=0x0004:u8');
    for (const tab of ['Memory', 'Why', 'Listing', 'Events', 'Export']) {
        await openTab(page, tab);
        await page.waitForSelector('.panel:not([hidden]) [aria-busy="true"]', { state: 'detached' });
    }
    await openTab(page, 'Columns');
    const routes = new Set();
    page.on('request', (request) => routes.add(new URL(request.url()).pathname));
    for (let frame = 21; frame < 26; frame++) await press(page, 'ArrowRight', frame);
    await page.waitForRequest(/api\/trace\?/);
    await page.waitForRequest(/api\/trace\?/);
    assert.deepEqual(
        [...routes].filter((route) => /memory|why|listing|events|assertion/.test(route)),
        [],
    );
});
