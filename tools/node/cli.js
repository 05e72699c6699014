#!/usr/bin/env node
// cruncheevos-playtest's commands, on the retrace program, so that npm scripts written for it keep working.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { programPath, runProgram } from './src/native.js';

const USAGE = `Usage:
  cruncheevos-playtest init DIR             Set up a game folder: retrace init
  cruncheevos-playtest sync DIR [--check]   Write the watchlist, and check that it covers the set: retrace sync
  cruncheevos-playtest viewer [--port N]    Look through the scenarios under this folder: retrace view
`;
const FOLDERS_DEEP = 3;

/**
 * Gives retrace's exit status.
 * @param {string[]} words
 */
async function retrace(...words) {
    const end = await runProgram(words);
    return typeof end === 'number' ? end : 1;
}

/**
 * Playtest fails when an address lacks a note, with or without --check, and for nothing else that is checked.
 * @param {string[]} words
 */
async function sync(...words) {
    const status = await retrace('sync', ...words);
    if (status > 1 || words.includes('--help')) return status;
    const asJson = ['sync', '--json', ...words];
    const { stdout } = spawnSync(programPath(), asJson, { encoding: 'utf8', maxBuffer: Infinity });
    return JSON.parse(stdout).uncovered.length;
}

/**
 * The sets of the game folders here. A module is a program, so only those that sync would run are taken.
 * @param {string} folder
 * @param {number} depth
 * @returns {string[]}
 */
function modulesUnder(folder, depth) {
    if (existsSync(join(folder, 'scenarios'))) {
        const stems = [basename(resolve(folder)), 'set'];
        const names = stems.flatMap((stem) => [`${stem}.js`, `${stem}.mjs`]);
        const found = names.map((name) => join(folder, name)).find((path) => existsSync(path));
        if (found) return [found];
    }
    if (depth === 0) return [];
    return readdirSync(folder, { withFileTypes: true })
        .filter((entry) => entry.isDirectory() && !/^(\.|node_modules$|scenarios$)/.test(entry.name))
        .flatMap((entry) => modulesUnder(join(folder, entry.name), depth - 1));
}

/** @param {string[]} words */
const viewer = (...words) =>
    retrace('view', '.', ...modulesUnder('.', FOLDERS_DEEP).map((path) => `--set=${path}`), ...words);

const commands = new Map([
    ['init', (/** @type {string[]} */ ...words) => retrace('init', ...words)],
    ['sync', sync],
    ['viewer', viewer],
]);

const [asked = 'help', ...operands] = process.argv.slice(2);
const command = commands.get(asked);
if (command) {
    const failed = await command(...operands).catch((error) => {
        const advice = error.code === 'ENOENT' ? '; put retrace on the PATH, or set RETRACE to it' : '';
        console.error(`cruncheevos-playtest: ${error.message}${advice}`);
        return 1;
    });
    process.exitCode = failed ? 1 : 0;
} else {
    process.stdout.write(USAGE);
    process.exitCode = ['help', '--help', '-h'].includes(asked) ? 0 : 1;
}
