import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const program = resolve(process.env.RETRACE || join(root, 'build/retrace'));

/** Test options that skip, saying what is missing. */
export const needs = (path) => ({ skip: !existsSync(path) && `there is no ${path}` });

/** A folder with these files in it, removed after the test. */
export function folderOf(context, files = {}) {
    const folder = mkdtempSync(join(tmpdir(), 'retrace é-'));
    context.after(() => rmSync(folder, { recursive: true }));
    for (const [name, text] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(join(folder, name), text);
    }
    return folder;
}

export const retrace = (cwd, ...words) => spawnSync(program, words, { cwd, encoding: 'utf8' });

/** Leaves the folder as `npm install` would, with our package under the given name. */
export function install(folder, name) {
    const modules = join(folder, 'node_modules');
    mkdirSync(modules);
    writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
    symlinkSync(join(root, 'tools/node'), join(modules, name));
    for (const other of ['vitest', '@cruncheevos'])
        symlinkSync(join(root, 'tests/node_modules', other), join(modules, other));
}

/** The counts of a vitest run in the folder, and the messages of its failures. */
export function vitest(cwd) {
    const words = [join(root, 'tests/node_modules/vitest/vitest.mjs'), 'run', '--reporter=json'];
    const report = JSON.parse(spawnSync(process.execPath, words, { cwd, encoding: 'utf8' }).stdout);
    const failures = report.testResults.flatMap(({ message, assertionResults }) => [
        message,
        ...assertionResults.flatMap((result) => result.failureMessages),
    ]);
    return { passed: report.numPassedTests, skipped: report.numPendingTests, failures: failures.filter(Boolean) };
}

/** The path of a program on the PATH, if it is there. */
export const which = (name) =>
    process.env.PATH.split(delimiter)
        .map((folder) => join(folder, name))
        .find(existsSync);

/** Test options that skip unless each program is on the PATH or beside retrace. */
export function needsPrograms(...names) {
    const missing = names.find((name) => !which(name) && !existsSync(join(dirname(program), name)));
    return { skip: missing !== undefined && `there is no ${missing}` };
}

/** A folder with the game, set and recordings of the demo's 6502 part in it. It needs ca65. */
export function demoFolder(context) {
    const folder = folderOf(context);
    execFileSync(join(root, 'tools/demo/run-6502'), [dirname(program), folder]);
    return folder;
}

/** Starts a program that runs until the test ends. `line` is the first that it prints, and `status` its exit status. */
export function start(context, path, words, options) {
    const child = spawn(path, words, { stdio: ['ignore', 'pipe', 'inherit'], ...options });
    const status = once(child, 'exit').then(([code]) => code);
    const line = Promise.race([once(createInterface(child.stdout), 'line').then(([text]) => text), status]);
    context.after(() => child.kill());
    return { child, line, status };
}

/** Asks until the answer is truthy, and gives it. */
export async function eventually(ask) {
    for (const end = Date.now() + 30_000; Date.now() < end; await sleep(20)) {
        const answer = await ask();
        if (answer) return answer;
    }
    throw new Error(`this never held: ${ask}`);
}
