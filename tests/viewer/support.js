import { chromium } from 'playwright-core';
import { program, start, which } from '../support/support.js';

export const launchBrowser = () => chromium.launch({ executablePath: which('chromium') });

/** The address of a viewer of these paths. */
export const serve = (context, cwd, ...paths) =>
    start(context, program, ['view', '--port', '0', ...paths], { cwd, stdio: 'pipe' }).line;
