// What the page says of a trace itself, and that its pictures are the right ones.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { eventually, folderOf, program, retrace, start } from '../support/support.js';
import { isAt, needsBrowser, openPage, press, says, seek, shows, texts } from './browser.js';
import { nesCopy } from './nes.js';
import { demoCopy, serve } from './support.js';

const ENDLESS = ['--frames', '100000000'];

/** Runs what the notice advises, as if it were pasted into a shell. */
async function followAdvice(page, cwd) {
    const env = { ...process.env, PATH: `${dirname(program)}:${process.env.PATH}` };
    execFileSync('sh', ['-c', await page.textContent('#notices code')], { cwd, env, stdio: 'ignore' });
}

async function assertShowsFrameOf(page, folder, trace, frame) {
    const words = ['export', trace, '--format', 'png', '--at', `${frame}`, '-o', 'frame.png', '--force'];
    assert.equal(retrace(folder, ...words).status, 0);
    const compare = async (canvas, bytes) => {
        const other = canvas.cloneNode();
        other.getContext('2d').drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
        return canvas.width > 0 && canvas.toDataURL() === other.toDataURL();
    };
    assert.ok(await page.$eval('figure canvas', compare, [...readFileSync(join(folder, 'frame.png'))]));
}

const lastFrameOf = (cwd, name) => JSON.parse(retrace(cwd, 'info', name, '--json').stdout || '{}').last_frame ?? -1;

/** A process and all that it has started. */
function familyOf(pid) {
    const lists = readdirSync(`/proc/${pid}/task`).map((task) => readFileSync(`/proc/${pid}/task/${task}/children`));
    return [pid, ...(lists.join(' ').match(/\d+/g) ?? []).map(Number).flatMap(familyOf)];
}

/** A recorder that runs only while `grow` waits for frames past the given one. That gives the last frame saved. */
function startRecorder(context, cwd, name, ...words) {
    const { child, status } = start(context, program, ['record', ...words, ...ENDLESS, '-o', name], { cwd });
    let stopped = [];
    function resume(signal = 'SIGCONT') {
        for (const pid of stopped.splice(0)) process.kill(pid, signal);
    }
    context.after(() => resume());
    return {
        async grow(past) {
            resume();
            await eventually(() => lastFrameOf(cwd, name) > past);
            stopped = familyOf(child.pid);
            for (const pid of stopped) process.kill(pid, 'SIGSTOP');
            return lastFrameOf(cwd, name);
        },
        finish() {
            child.kill('SIGINT');
            resume();
            return status;
        },
        die() {
            resume('SIGKILL');
            return status;
        },
    };
}

test('a stripped trace and a cut are called so, with the next step', needsBrowser, async (context) => {
    const folder = demoCopy(context);
    const name = "it's $bare.rtr";
    retrace(folder, 'strip', 'bricks.rtr', '-o', name);
    retrace(folder, 'cut', 'bricks.rtr', '--from', '100', '--to', '200', '-o', 'cut.rtr');
    const page = await openPage(context, await serve(context, folder));
    await says(page, '#facts', /full$/);
    await shows(page, '#notices li', texts, []);
    await page.locator('#traces button', { hasText: 'cut · ' }).click();
    await says(page, '#notices', /^A cut .*open the whole run/);
    await page.locator('#traces button', { hasText: 'stripped · ' }).click();
    await says(page, '#notices', /^Stripped It has no game memory/);
    await says(page, '#facts', /stripped$/);
    await followAdvice(page, folder);
    assert.match(retrace(folder, 'info', 'full.rtr').stdout, /^full: /m);
});

test('a trace that leaves memory out says so, and shows the right frames going back', needsBrowser, async (context) => {
    const folder = nesCopy(context);
    writeFileSync(join(folder, 'route.pad'), 'wait 1030\nhold A 20\nwait 1050\n');
    retrace(folder, 'record', 'dark.nes', '--script', 'route.pad', '--leave-out', '0+16', '-o', 'run.rtr');
    const page = await openPage(context, await serve(context, folder, 'run.rtr'));
    await says(page, '#notices', /^Partial It has only some game memory/);
    await seek(page, 2099);
    await seek(page, 1040);
    await says(page, 'figcaption', /^Exact, by replay$/);
    await assertShowsFrameOf(page, folder, 'run.rtr', 1040);
});

test('a trace that ends in a fault says so, and leads to its frame', needsBrowser, async (context) => {
    // It counts to 65,536, and then jams.
    const folder = folderOf(context, { 'jam.bin': Buffer.from([0xe8, 0xd0, 0xfd, 0xc8, 0xd0, 0xfa, 0x02]) });
    retrace(folder, 'record', 'jam.bin', '--frames', '1000', '-o', 'jam.rtr');
    const last = lastFrameOf(folder, 'jam.rtr');
    assert.ok(last > 0 && last < 999);
    const page = await openPage(context, await serve(context, folder));
    await says(page, '#notices', /^It ended in a fault .*jam/i);
    await page.getByRole('button', { name: `Go to frame ${last}` }).click();
    await isAt(page, last);
});

test('a flipped bit is called damage, and the advice mends it', needsBrowser, async (context) => {
    const folder = demoCopy(context);
    retrace(folder, 'record', 'bricks.bin', '--script', 'route.pad', '-o', 'run.rtr');
    const whole = readFileSync(join(folder, 'run.rtr'));
    const flipsRam = (offset) => {
        writeFileSync(join(folder, 'flipped.rtr'), whole.with(offset, whole[offset] ^ 4));
        return /column '?ram/.test(retrace(folder, 'check', 'flipped.rtr').stderr);
    };
    assert.ok(Array.from({ length: 40 }, (_, i) => Math.floor((whole.length * i) / 40)).some(flipsRam));
    writeFileSync(join(folder, 'short.rtr'), whole.subarray(0, whole.length - 10));

    const page = await openPage(context, `${await serve(context, folder)}#trace=flipped.rtr`);
    await says(page, '#notices', /^Damaged flipped.rtr: .*ram.*retrace salvage flipped.rtr/);
    await says(page, '#set-list', /flipped.rtr: .*ram/);
    await says(page, '#value-table', /\?/);
    await followAdvice(page, folder);
    renameSync(join(folder, 'saved.rtr'), join(folder, 'flipped.rtr'));
    await shows(page, '#notices li', texts, []);
    await says(page, '#achievement-summary', /triggers at/);
    await says(page, '#value-table', /^[^?]+$/);

    await page.locator('#traces button', { hasText: 'cut short' }).click();
    await says(page, '#notices', /^Damaged short.rtr: .*cut short.*retrace salvage short.rtr/);
});

test('a missing or wrong game is named in full, with advice that works', needsBrowser, async (context) => {
    const folder = nesCopy(context);
    retrace(folder, 'record', 'dark.nes', '--frames', '9', '-o', 'run.rtr');
    const { properties } = JSON.parse(retrace(folder, 'info', 'run.rtr', '--json').stdout);
    const elsewhere = join(folderOf(context), 'elsewhere');
    renameSync(join(folder, 'dark.nes'), elsewhere);
    const wrong = await openPage(context, await serve(context, folder, 'run.rtr', '--content', 'light.nes'));
    await says(wrong, '#notices', /^That is not the recorded game light.nes: .*Give --content the file/);
    assert.doesNotMatch(await wrong.textContent('body'), /--other-content allows/);

    const page = await openPage(context, await serve(context, folder, 'run.rtr'), { width: 1024 });
    const hash = properties['content.sha256'];
    await says(page, '#notices', new RegExp(`^The game is missing .*dark.nes.*${hash}.*with --content FILE`));
    assert.ok(await page.$eval('#notices li', (item) => item.scrollWidth <= item.clientWidth));
    renameSync(elsewhere, join(folder, 'dark.nes'));
    await says(page, 'figcaption', /^Exact, by replay$/);
    await shows(page, '#notices li', texts, []);
});

test('a replay that desyncs shows no picture, and says where', needsBrowser, async (context) => {
    const folder = nesCopy(context);
    retrace(folder, 'record', 'dark.nes', '--frames', '9', '-o', 'run.rtr');
    const page = await openPage(context, await serve(context, folder, 'run.rtr', '--option', 'ram_fill=ff'));
    await says(page, '#notices', /^It does not replay here the replay desyncs at frame 0/);
    await says(page, 'figcaption', /^No picture/);
});

test("a NES cut's first frame has its own picture, and buttons their own names", needsBrowser, async (context) => {
    const folder = nesCopy(context);
    writeFileSync(join(folder, 'route.pad'), 'wait 5\nshot early\nwait 15\nhold A+B 20\nshot late\n');
    retrace(folder, 'record', 'dark.nes', '--script', 'route.pad', '-o', 'run.rtr');
    retrace(folder, 'cut', 'run.rtr', '--from', '35', '-o', 'cut.rtr');
    const page = await openPage(context, await serve(context, folder, 'cut.rtr'));
    await says(page, 'figcaption', /^Screenshot of this frame$/);
    await assertShowsFrameOf(page, folder, 'run.rtr', 35);
    await shows(page, 'figure .pad', texts, ['A + B']);
    await shows(page, '#timeline', ([canvas]) => canvas.ariaLabel, 'Timeline\nA\nB');

    // Without the game at hand, a cut has only its keyframe.
    retrace(folder, 'record', 'dark.nes', '--script', 'route.pad', '--frames', '1030', '-o', 'run.rtr', '--force');
    renameSync(join(folder, 'dark.nes'), join(folder, 'game.nes'));
    const alone = folderOf(context, { 'run.rtr': readFileSync(join(folder, 'run.rtr')) });
    retrace(alone, 'cut', 'run.rtr', '--from', '1024', '-o', join(folder, 'cut.rtr'), '--force');
    await isAt(page, 1024);
    await says(page, 'figcaption', /^The next frame/);
    await assertShowsFrameOf(page, folder, 'run.rtr', 1025);
});

test('a trace that is recorded over shows the new build, ended or not', needsBrowser, async (context) => {
    const folder = nesCopy(context);
    const first = startRecorder(context, folder, 'run.rtr', 'dark.nes');
    const length = await first.grow(20);
    const address = `${await serve(context, folder, 'run.rtr')}#trace=run.rtr&frame=10`;
    const look = async () => {
        const page = await openPage(context, address, { ready: 'figcaption[data-source="replay"]' });
        await assertShowsFrameOf(page, folder, 'run.rtr', 10);
        await page.goto('about:blank');
    };
    await look();
    await first.finish();
    const again = startRecorder(context, folder, 'run.rtr', 'light.nes', '--force');
    await eventually(() => /light.nes/.test(retrace(folder, 'info', 'run.rtr').stdout));
    const longer = await again.grow(length);
    await look();
    await again.finish();
    retrace(folder, 'record', 'dark.nes', '--frames', `${longer + 2}`, '-o', 'run.rtr', '--force');
    await look();
});

test("a live recording's picture goes on from where it was, until the recorder dies", needsBrowser, async (context) => {
    const folder = nesCopy(context);
    // With no keyframes, starting again would show as a step back.
    const recorder = startRecorder(context, folder, 'run.rtr', 'dark.nes', '--leave-out', '0x700+1');
    let last = await recorder.grow(300);
    const page = await openPage(context, await serve(context, folder, 'run.rtr'));
    await isAt(page, last);
    const drawn = await page.evaluateHandle(() => {
        const canvas = document.querySelector('figure canvas');
        const frames = [Number(canvas.dataset.frame)];
        new MutationObserver(() => frames.push(Number(canvas.dataset.frame))).observe(canvas, { attributes: true });
        return frames;
    });
    last = await recorder.grow(last);
    await isAt(page, last);
    await says(page, 'figcaption', /^Exact, by replay$/);
    const frames = await drawn.jsonValue();
    assert.deepEqual(frames, frames.toSorted((a, b) => a - b));
    await recorder.die();
    await says(page, '#notices', /^Interrupted .*retrace salvage run.rtr/);
    await shows(page, '#live', ([badge]) => badge.hidden, true);
});

test("a live recording's length grows in the list of a full store", needsBrowser, async (context) => {
    const folder = nesCopy(context);
    for (let i = 0; i < 40; i++) retrace(folder, 'record', 'dark.nes', '--frames', '2', '-o', `early${i}`);
    const recorder = startRecorder(context, folder, 'live', 'dark.nes');
    let last = await recorder.grow(0);
    const page = await openPage(context, await serve(context, folder));
    const item = await page.waitForSelector('#traces li:last-child button:has-text("recording")');
    last = await recorder.grow(last);
    await says(page, '#traces li:last-child', new RegExp(` ${(last + 1).toLocaleString('en')} frames`));
    assert.ok(await item.evaluate((button) => button.isConnected), 'the item is not built again');
    await recorder.die();
});

test('a scenario shows its screenshots, and without any gives their room away', needsBrowser, async (context) => {
    const folder = demoCopy(context);
    retrace(folder, 'export', 'bricks.rtr', '--format', 'recording', '0', '-o', 'scene/');
    const shot = Math.min(...readdirSync(join(folder, 'scene/screenshots')).map((name) => parseInt(name, 10)));
    const page = await openPage(context, await serve(context, folder, 'scene'));
    await seek(page, shot);
    await says(page, 'figcaption', /^Screenshot of this frame$/);
    await assertShowsFrameOf(page, folder, 'bricks.rtr', shot);
    await press(page, 'ArrowRight', shot + 1);
    await says(page, 'figcaption', /^Nearest screenshot, 1 frame earlier$/);

    rmSync(join(folder, 'scene/screenshots'), { recursive: true });
    await says(page, 'figcaption', /^No picture/);
    assert.ok((await page.locator('#screens').boundingBox()).height < 80);
});

test("report enlarges the 6502's shots, and compares nothing with a stripped trace", needsBrowser, async (context) => {
    const folder = demoCopy(context);
    retrace(folder, 'strip', 'bricks.rtr', '-o', 'bare.rtr');
    const against = retrace(folder, 'report', 'bricks.rtr', '--against', 'bare.rtr');
    assert.deepEqual([against.status, against.stdout], [2, '']);
    assert.match(against.stderr, /bare.rtr is stripped/);

    retrace(folder, 'report', 'bricks.rtr', '-o', 'shots');
    const page = await openPage(context, pathToFileURL(join(folder, 'shots/index.html')).href, { ready: 'img' });
    await shows(page, 'img', ([image]) => [image.naturalWidth, image.width, image.height], [32, 256, 256]);
});
