// cruncheevos modules in place of set files, and playtest's commands as the package's bin.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { folderOf, install, needsPrograms, program, retrace, root, start } from '../support/support.js';

const source = `import { AchievementSet, RichPresence } from '@cruncheevos/core';
const set = new AchievementSet({ gameId: 7, title: 'Game' });

set.addAchievement({ title: 'Two', description: 'd', points: 1, conditions: '0xH10=2' });
set.addAchievement({ title: 'Never', description: 'd', points: 1, conditions: '0xH10=1_0xH10=2' });
export default set;
export const rich = RichPresence({ displays: ({ macro }) => [\`Score \${macro.Number.at('0xH0011')}\`] });
`;

function gameIn(context, files) {
    const folder = folderOf(context, {
        'game/game.js': source,
        'game/7-Notes.json': '[{ "Address": "0x10", "Note": "Level" }]',
        'game/scenarios/a/recording.txt': 'frame,0x0010:u8,0x0011:u8\n7,0x0010=1\n9,0x0010=2,0x0011=5\n',
        ...files,
    });
    install(folder, 'cruncheevos-playtest');
    return folder;
}

test('a module and its rich export are a set for cheevos and test', (context) => {
    const folder = gameIn(context, {
        'game/a.rtest':
            'set game.js\ntest t\n trace scenarios/a\n achievement Two triggers at 9\n presence is "Score 5"\n',
    });
    assert.equal(retrace(folder, 'test', 'game/a.rtest').status, 0);
    assert.match(retrace(folder, 'cheevos', 'game/game.js', 'game/scenarios/a').stdout, /\b9\b.*Two|Two.*\b9\b/);
    assert.match(retrace(folder, 'cheevos', 'game/game.js', 'game/scenarios/a', '--explain', 'Two').stdout, /Level/);
    assert.match(retrace(folder, 'lint', 'game/game.js').stdout, /game\/game\.js:5\b/);
});

test('an error in a module names its file and line', (context) => {
    const folder = gameIn(context, {
        'syntax.js': '\n\nconst = 1;',
        'imports.js': "import './syntax.js';",
        'name.js': "\nimport { Nothing } from '@cruncheevos/core';",
        'logic.js': source.replace('0xH10=2', '0xZ10=2'),
    });
    const errorOf = (name) => retrace(folder, 'cheevos', name, 'game/scenarios/a').stderr;
    assert.match(errorOf('syntax.js'), /^retrace: syntax\.js:3: SyntaxError/);
    assert.match(errorOf('imports.js'), /é-\w+\/syntax\.js:3: SyntaxError/);
    assert.match(errorOf('name.js'), /^retrace: name\.js:2: SyntaxError/);
    assert.match(errorOf('logic.js'), /^retrace: logic\.js:4: /);
    assert.match(errorOf('absent.js'), /absent\.js: No such file/);
});

test('sync takes set.js as the set, with what its presence reads', (context) => {
    const folder = gameIn(context, { 'other/set.js': source, 'other/notes.json': '[{"Address":16,"Note":"a"}]' });
    const { uncovered } = JSON.parse(retrace(folder, 'sync', 'other', '--json').stdout);
    assert.deepEqual(
        uncovered.map(({ address }) => address),
        [0x11],
    );
});

const bin = join(root, 'tools/node/cli.js');
const optionsFor = (cwd) => ({ cwd, encoding: 'utf8', env: { ...process.env, RETRACE: program } });

test("the bin has playtest's init and sync, and its exit statuses", (context) => {
    const folder = gameIn(context);
    const statusOf = (...words) => spawnSync(bin, words, optionsFor(folder)).status;
    assert.deepEqual([statusOf('init', 'new'), existsSync(join(folder, 'new/record-scenario.lua'))], [0, true]);
    assert.deepEqual([statusOf('sync', 'game'), existsSync(join(folder, 'game/watchlist.lua'))], [1, true]);
    writeFileSync(join(folder, 'game/7-Notes.json'), '[{ "Address": "0x10", "Note": "[16-bit] Both" }]');
    assert.deepEqual([statusOf('sync', 'game', '--check'), statusOf('sync', 'game')], [0, 0]);
    assert.deepEqual([statusOf('sync', 'absent'), statusOf('other'), statusOf()], [1, 1, 0]);
});

test("the bin's viewer gives each game's scenarios that game's set", needsPrograms('retrace-view'), async (context) => {
    const folder = gameIn(context, {
        'other/other.js': source.replace("'Two'", "'Other'"),
        'other/scenarios/b/recording.txt': 'frame,0x0010:u8\n7,0x0010=1\n',
    });
    const { line } = start(context, bin, ['viewer', '--port', '0'], { ...optionsFor(folder), stdio: 'pipe' });
    const address = await line;
    const titlesFor = async (trace) => {
        const { set } = await (await fetch(`${address}api/trace?trace=${trace}`)).json();
        return set.achievements.map(({ title }) => title);
    };
    assert.deepEqual(await titlesFor('game/scenarios/a'), ['Two', 'Never']);
    assert.deepEqual(await titlesFor('other/scenarios/b'), ['Other', 'Never']);
});
