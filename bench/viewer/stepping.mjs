// From a key press to the new picture on the page, in Chromium, near the end of an hour-long NES recording.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderOf, program, root, which } from '../../tests/support/support.js';
import { launchBrowser, serve } from '../../tests/viewer/support.js';

const HOUR = 216_000;
const PRESSES = 200;
const KEY_REPEAT_MILLISECONDS = 33;
/** The leaderboard runs from the first minute to the end. */
const SET_FILES = {
    '1-User.txt': '1.0\nGame\n1:"0xH20=1.9999.":A\nL2:"1=1.600.":"0=1":"0=1":"M:0xH20!=d0xH20":FRAMES:B\n',
    '1-Rich.txt': 'Display:\nStage @Number(0xH20)\n',
};

const rom = join(process.env.RETRACE_CORPORA ?? '$RETRACE_CORPORA', 'nes-test-roms/other/BladeBuster.nes');
const route = join(root, '../shared/corpus/games/ten-minutes.pad');

/** Runs in the page. */
async function timePresses([key, count, pause]) {
    const canvas = document.querySelector('figure canvas');
    const times = [];
    while (times.length < count) {
        const start = performance.now();
        await new Promise((resolve) => {
            const observer = new MutationObserver(() => resolve(observer.disconnect()));
            observer.observe(canvas, { attributeFilter: ['data-frame'] });
            document.body.dispatchEvent(new KeyboardEvent('keydown', { bubbles: true, ...key }));
        });
        times.push(performance.now() - start);
        await new Promise((resolve) => setTimeout(resolve, pause - times.at(-1)));
    }
    return times.sort((a, b) => a - b);
}

async function measure(context) {
    const cwd = folderOf(context, { 'hour.pad': `repeat 6\n${readFileSync(route, 'utf8')}\nend\n`, ...SET_FILES });
    const words = ['record', rom, '--core', 'nestopia', '--script', 'hour.pad', '--frames', `${HOUR}`];
    execFileSync(program, [...words, '-o', 'hour.rtr'], { cwd });
    const address = await serve(context, cwd, 'hour.rtr');
    const browser = await launchBrowser();
    const page = await browser.newPage();
    const choices = 'watch=0x0020:u8&selected=0x0020:u8&achievement=leaderboard:2';
    await page.goto(`${address}#trace=hour.rtr&frame=${HOUR - 16_000}&${choices}`);
    await page.waitForSelector('figcaption[data-source="replay"]');
    const report = async (name, key) => {
        const times = await page.evaluate(timePresses, [key, PRESSES, KEY_REPEAT_MILLISECONDS]);
        const [median, most] = [0.5, 0.99].map((part) => times[Math.floor(part * PRESSES)].toFixed(0));
        console.log(`${name}: median ${median} ms, 99th percentile ${most} ms`);
    };
    for (const tab of await page.getByRole('tab').all()) {
        await tab.click();
        await report(`one frame on, in the tab ${await tab.textContent()}`, { key: 'ArrowRight' });
    }
    await page.click('#memory-tab');
    for (const [name, key] of Object.entries({
        'one frame back': { key: 'ArrowLeft' },
        'ten frames on': { key: 'ArrowRight', shiftKey: true },
        'ten frames back': { key: 'ArrowLeft', shiftKey: true },
        'sixty frames on': { key: 'ArrowRight', ctrlKey: true },
    }))
        await report(name, key);
    await browser.close();
}

if (![rom, route, which('chromium') ?? 'chromium'].every(existsSync)) {
    console.log(`skipped: needs ${rom}, ${route} and chromium`);
} else {
    const cleanups = [];
    await measure({ after: (cleanup) => cleanups.unshift(cleanup) }).finally(() => cleanups.map((each) => each()));
}
