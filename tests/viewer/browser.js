// Driving the page in Chromium. A file of tests shares one browser, and each test has a page of its own.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { isDeepStrictEqual } from 'node:util';
import { eventually, needsPrograms } from '../support/support.js';
import { launchBrowser } from './support.js';

export const needsBrowser = needsPrograms('retrace-view', 'chromium', 'ca65');

let launched;
after(async () => (await launched)?.close());

/** The test fails if the page throws, or asks another site for anything. `ready` is the selector to wait for. */
export async function openPage(context, address, { width = 1440, height = 860, ready = 'canvas[data-frame]' } = {}) {
    launched ??= launchBrowser();
    const page = await (await launched).newPage({ viewport: { width, height } });
    const { origin } = new URL(address);
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('request', (request) => new URL(request.url()).origin === origin || faults.push(request.url()));
    context.after(async () => {
        await page.close();
        assert.deepEqual(faults, []);
    });
    await page.goto(address);
    await page.waitForSelector(ready, { state: 'attached' });
    return page;
}

/** Waits for the picture of that frame. */
export async function isAt(page, frame) {
    await page.waitForSelector(`canvas[data-frame="${frame}"]`, { state: 'attached' });
    assert.equal(await page.inputValue('#frame'), String(frame));
}

export async function press(page, key, frame) {
    await page.keyboard.press(key);
    await isAt(page, frame);
}

export async function seek(page, frame) {
    await page.fill('#frame', String(frame));
    await press(page, 'Enter', frame);
}

/** Presses the key that focuses a field, and enters the text. */
export async function type(page, key, text) {
    await page.keyboard.press(key);
    await page.keyboard.type(`${text}\n`);
}

export const openTab = (page, name) => page.getByRole('tab', { name, exact: true }).click();

/** Waits for the elements to give these values. `read` runs in the page. */
export async function shows(page, selector, read, expected) {
    const look = () => page.$$eval(selector, read);
    await eventually(async () => isDeepStrictEqual(await look(), expected)).catch(async () =>
        assert.deepEqual(await look(), expected),
    );
}

export const texts = (elements) => elements.map((element) => element.textContent);

/** Waits for the elements' text, a line for each, to match. */
export async function says(page, selector, pattern) {
    const look = async () => (await page.$$eval(selector, texts)).join('\n');
    await eventually(async () => pattern.test(await look())).catch(async () => assert.match(await look(), pattern));
}
