// Prints a NUL and then, as JSON, what a cruncheevos module exports: its set as <id>-User.txt, its rich presence
// script, and the lines that made them. If it cannot, it prints why, and exits with status 1.
import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';

const given = process.argv[1];
const path = realpathSync(given);
const print = process.stdout.write.bind(process.stdout);
const finish = (/** @type {unknown} */ text, status = 0) => print(`\0${text}`, () => process.exit(status));
process.stdout.write = process.stderr.write.bind(process.stderr);
Error.stackTraceLimit = 50;

/**
 * The places in the author's own files that a stack or Node's report of an error names, innermost first.
 * @param {string} text
 */
function placesIn(text) {
    const found = text.matchAll(/(?:^|\(|at )(?:async )?(file:\S+?|\/.+?):(\d+)(?::\d+\)?)?$/gm);
    return [...found]
        .map(([, name, line]) => ({ file: name.startsWith('file:') ? fileURLToPath(name) : name, line: Number(line) }))
        .filter(({ file }) => !/\/node_modules\/|\/\[eval\d*\]$/.test(file));
}

/** @param {unknown} error */
function describe(error) {
    let [place] = placesIn(error instanceof Error ? String(error.stack) : '');
    // Node says where a module fails to parse only as it dies of it. None of the module has run by then.
    if (!place && error instanceof SyntaxError) {
        [place] = placesIn(spawnSync(process.execPath, [path], { encoding: 'utf8' }).stderr);
    }
    if (!place) return `${given}: ${error}`;
    return `${place.file === path ? given : place.file}:${place.line}: ${error}`;
}

// cruncheevos freezes each achievement and leaderboard as it makes it, which shows the line that asked for it.
/** @type {WeakMap<object, number>} */
const lines = new WeakMap();
const { freeze } = Object;
Object.freeze = (/** @type {any} */ object) => {
    if (object?.conditions && object.title !== undefined) {
        lines.set(object, placesIn(String(new Error().stack)).find(({ file }) => file === path)?.line ?? 1);
    }
    return freeze(object);
};

/** @param {Record<string, object>} [assets] */
const linesOf = (assets = {}) => Object.fromEntries(Object.entries(assets).map(([id, one]) => [id, lines.get(one)]));

/** @param {any} exported */
const valueOf = (exported) => (typeof exported === 'function' ? exported() : exported);

try {
    const exports = await import(pathToFileURL(path).href);
    const set = await valueOf(exports.default);
    const rich = await valueOf(exports.rich);
    const isSet = Boolean(set?.achievements);
    if (!isSet && (set !== undefined || !rich)) throw 'its default export is not an AchievementSet';
    finish(
        JSON.stringify({
            gameId: set?.gameId,
            set: isSet ? String(set) : undefined,
            rich: rich ? String(rich) : undefined,
            achievements: linesOf(set?.achievements),
            leaderboards: linesOf(set?.leaderboards),
        }),
    );
} catch (error) {
    finish(describe(error), 1);
}
