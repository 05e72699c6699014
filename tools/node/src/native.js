// Finds the native parts: in the package that npm pack made, in an installed copy, or in a checkout's build folder.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const PLATFORM = `${process.platform}-${process.arch}`;
const IS_WINDOWS = process.platform === 'win32';
const PROGRAM = IS_WINDOWS ? 'retrace.exe' : 'retrace';

const home = fileURLToPath(new URL('..', import.meta.url));
const packed = join(home, 'native', PLATFORM);
const build = process.env.RETRACE ? dirname(process.env.RETRACE) : join(home, '../../build');

/** @param {string} part */
function missing(part) {
    const advice = existsSync(join(home, 'native'))
        ? `this package has none for ${PLATFORM}. Build retrace from source, and set RETRACE to the program.`
        : "it is not built. Install Node's headers (libnode-dev on Debian) and run tools/quickstart build.";
    return new Error(`retrace's ${part} is missing: ${advice}`);
}

export function addonPath() {
    const folders = [packed, home, resolve(build, 'tools/node')];
    const found = folders.map((folder) => join(folder, 'retrace.node')).find(existsSync);
    if (!found) throw missing('engine');
    return found;
}

export function programPath() {
    if (process.env.RETRACE) return process.env.RETRACE;
    const folders = [packed, build, ...(process.env.PATH ?? '').split(delimiter).filter(Boolean)];
    // npm puts this package's own `retrace` on the PATH, which would only come back here.
    const isProgram = (/** @type {string} */ path) => existsSync(path) && !realpathSync(path).endsWith('.js');
    const found = folders.map((folder) => join(folder, PROGRAM)).find(isProgram);
    if (!found) throw missing('program');
    return found;
}

/**
 * Runs retrace in the foreground, and gives its exit status, or else the signal that ended it.
 * @param {string[]} words
 * @returns {Promise<number | NodeJS.Signals>}
 */
export async function runProgram(words) {
    const child = spawn(programPath(), words, { stdio: 'inherit' });
    // A Windows console tells the child itself, and there kill would end it before it had saved.
    const passOn = (/** @type {NodeJS.Signals} */ signal) => IS_WINDOWS || child.kill(signal);
    const signals = /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP']);
    for (const signal of signals) process.on(signal, passOn);
    const [status, signal] = await once(child, 'exit');
    for (const each of signals) process.off(each, passOn);
    return status ?? signal;
}
