// The main path in Firefox, which Playwright cannot drive unless it is its own build.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { launch } from 'puppeteer-core';
import { needsPrograms, retrace, which } from '../support/support.js';
import { demoCopy, serve } from './support.js';

const firefox = which('firefox-esr') ? 'firefox-esr' : 'firefox';

/** Puppeteer turns off updates and telemetry. These stop the rest of what Firefox asks the network for by itself. */
const OFFLINE = {
    'network.dns.disabled': true,
    'network.captive-portal-service.enabled': false,
    'network.connectivity-service.enabled': false,
    'network.prefetch-next': false,
    'browser.region.update.enabled': false,
    'browser.region.network.url': '',
    'browser.safebrowsing.provider.mozilla.updateURL': '',
    'dom.push.connection.enabled': false,
    'media.gmp-manager.updateEnabled': false,
};

test('the main path works in Firefox', needsPrograms('retrace-view', firefox, 'ca65'), async (context) => {
    const folder = demoCopy(context);
    const address = (await serve(context, folder)).replace('localhost', '127.0.0.1');
    const browser = await launch({
        browser: 'firefox',
        executablePath: which(firefox),
        extraPrefsFirefox: OFFLINE,
        defaultViewport: { width: 1440, height: 860 },
        timeout: 120_000,
    });
    context.after(() => browser.close());
    const page = await browser.newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    const says = (selector, text) =>
        page.waitForFunction(
            (where, wanted) => [...document.querySelectorAll(where)].some((each) => each.textContent.includes(wanted)),
            { polling: 20 },
            selector,
            text,
        );
    const pressUntil = async (key, frame) => {
        await page.keyboard.press(key);
        await page.waitForSelector(`canvas[data-frame="${frame}"]`);
    };

    await page.goto(`${address}#trace=bricks.rtr`);
    await page.waitForSelector('figcaption[data-source="replay"]');
    await pressUntil('ArrowRight', 1);
    await pressUntil('t', 134);
    await page.waitForSelector('#conditions .dot[data-truth="true"]');
    await page.click('#memory-tab');
    await says('#hex [data-address="4"].changed', '1d');
    await page.click('#hex [data-address="4"]');
    await page.keyboard.press('y');
    await says('#why-answer .assembly', 'DEC $04');
    await page.click('#why-answer .instruction button');
    await says('#listing-rows .selected', 'DEC $04');
    await page.keyboard.press('ArrowDown');
    await says('#listing-rows .selected', 'LDA');
    await page.click('#events-tab');
    await says('#event-rows', 'a PNG');
    await page.keyboard.press('a');
    await says('#assertion', 'memory 0x0004:u8 = 29 at 134');
    writeFileSync(join(folder, 'seen.rtest'), await page.$eval('#assertion', (text) => text.textContent));
    assert.equal(retrace(folder, 'test', 'seen.rtest').status, 0);

    await page.goto(`${address}#trace=bricks.rtr&trace=bug.rtr`);
    await says('#difference-instructions', 'SBC #$00');
    await page.waitForSelector('figure:last-child canvas[data-frame="852"]');
    assert.deepEqual(faults, []);
});
