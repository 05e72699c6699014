import { cpSync, renameSync, rmSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { demoFolder, folderOf, program, start, which } from '../support/support.js';

export const launchBrowser = () => chromium.launch({ executablePath: which('chromium') });

/** The address of a viewer of these paths. */
export const serve = (context, cwd, ...paths) =>
    start(context, program, ['view', '--port', '0', ...paths], { cwd, stdio: 'pipe' }).line;

/** Gives a function that gives each test its own copy of a folder, which `build(context)` makes once. */
export function fixture(build) {
    let original;
    return (context) => {
        if (!original) {
            const built = build({ after() {} });
            // Moved, so that a copy's traces cannot find their games where they were recorded.
            original = `${built}-original`;
            renameSync(built, original);
            process.on('exit', () => rmSync(original, { recursive: true }));
        }
        const folder = folderOf(context);
        cpSync(original, folder, { recursive: true });
        return folder;
    };
}

export const demoCopy = fixture(demoFolder);
