import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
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
        symlinkSync(join(root, 'node_modules', other), join(modules, other));
}

/** The counts of a vitest run in the folder, and the messages of its failures. */
export function vitest(cwd) {
    const words = [join(root, 'node_modules/vitest/vitest.mjs'), 'run', '--reporter=json'];
    const report = JSON.parse(spawnSync(process.execPath, words, { cwd, encoding: 'utf8' }).stdout);
    const failures = report.testResults.flatMap(({ message, assertionResults }) => [
        message,
        ...assertionResults.flatMap((result) => result.failureMessages),
    ]);
    return { passed: report.numPassedTests, skipped: report.numPendingTests, failures: failures.filter(Boolean) };
}
