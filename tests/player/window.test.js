// Real key presses, through a virtual X server. The window's title says how far they have got.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { demoFolder, eventually, needsPrograms, program, retrace, start } from '../support/support.js';

const needsWindow = needsPrograms('retrace-play', 'Xvfb', 'xdotool', 'ca65');
const [START, RIGHT, CROSS] = [0x0008, 0x0020, 0x4000];

async function openWindow(context, cwd, ...words) {
    const display = await start(context, 'Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-noreset']).line;
    const sound = { SDL_AUDIODRIVER: 'disk', SDL_DISKAUDIOFILE: join(cwd, 'sound.raw') };
    const screen = { DISPLAY: `:${display}`, SDL_VIDEODRIVER: 'x11' };
    const env = { ...process.env, XDG_DATA_HOME: join(cwd, 'data'), ...screen, ...sound };
    const xdotool = (...command) => spawnSync('xdotool', command, { env, encoding: 'utf8' }).stdout.trim();
    const { status } = start(context, program, words, { cwd, env });
    const window = await eventually(() => xdotool('search', '--onlyvisible', '--name', ' - retrace$'));
    xdotool('windowfocus', '--sync', window);
    const title = (pattern) => eventually(() => xdotool('getwindowname', window).match(pattern));
    const press = (key, pattern) => {
        xdotool('key', key);
        return title(pattern);
    };
    const close = () => {
        xdotool('key', 'Escape');
        return status;
    };
    return { xdotool, title, press, close };
}

const valueAt = (folder, frame, name) => Number(retrace(folder, 'get', 'run.rtr', '--at', `${frame}`, name).stdout);
const infoOf = (folder) => JSON.parse(retrace(folder, 'info', 'run.rtr', '--json').stdout);

test('keys make a trace that replays clean, with its marker and its state load', needsWindow, async (context) => {
    const folder = demoFolder(context);
    const window = await openWindow(context, folder, 'play', 'bricks.bin', '-o', 'run.rtr', '--paused');
    await window.title(/paused at frame 0 /);
    await window.press('period', /frame 1 /);
    await window.press('period', /frame 2 /);
    await window.press('F2', /saved frame 2 in slot 1/);
    window.xdotool('keydown', 'Return');
    await window.press('period', /frame 3 START/);
    window.xdotool('keyup', 'Return', 'keydown', 'Right', 'keydown', 'z', 'key', 'p');
    await eventually(() => infoOf(folder).last_frame > 40);
    const paused = Number((await window.press('p', /paused at frame (\d+) RIGHT CROSS/))[1]);
    window.xdotool('keyup', 'Right', 'keyup', 'z');
    await window.press('m', /marker-1 at frame/);
    await window.press('F4', new RegExp(`frame ${paused + 1} - loaded slot 1`));
    assert.equal(await window.close(), 0);

    assert.deepEqual(infoOf(folder).markers, { 'marker-1': paused });
    assert.deepEqual(
        [2, 3, paused, paused + 1].map((frame) => valueAt(folder, frame, 'pad.0')),
        [0, START, RIGHT | CROSS, 0],
    );
    assert.notEqual(valueAt(folder, paused, '0x00'), 0, 'the game has left its title');
    assert.equal(valueAt(folder, paused + 1, '0x00'), 0, 'the load went back to the title');
    assert.equal(retrace(folder, 'replay', 'run.rtr').stdout, `frames 0 to ${paused + 1} replay as recorded\n`);
});

test('a slot lasts into the next run, and pokes are typed or bound', needsWindow, async (context) => {
    const folder = demoFolder(context);
    const play = ['play', 'bricks.bin', '-o', 'run.rtr', '--force', '--paused', '--key', 'F5=freeze 0x3001 8'];
    const first = await openWindow(context, folder, ...play);
    await first.press('F3', /poke, freeze or thaw: _/);
    first.xdotool('type', 'poke 0x3000 999');
    await first.press('BackSpace', /poke 0x3000 99_/);
    await first.press('Return', /frame 0 - poke 0x3000 99 /);
    await first.press('F5', /freeze 0x3001 8/);
    await first.press('period', /frame 1 /);
    await first.press('F2', /saved frame 1 in slot 1/);
    assert.equal(await first.close(), 0);
    assert.deepEqual(infoOf(folder).pokes, [
        { frame: 1, command: 'poke 0x3000:u8 99' },
        { frame: 1, command: 'freeze 0x3001:u8 8' },
    ]);
    assert.equal(retrace(folder, 'replay', 'run.rtr').status, 0);
    const saves = join(folder, 'data/retrace/saves');
    const slot = join(saves, readdirSync(saves)[0], '6502.state1');
    assert.equal(retrace(folder, 'record', 'bricks.bin', '--state', slot, '--frames', '1', '-o', 'on.rtr').status, 0);

    const second = await openWindow(context, folder, ...play);
    await second.press('F4', /loaded slot 1, saved in an earlier run/);
    assert.equal(await second.close(), 0);
    assert.deepEqual([valueAt(folder, 0, '0x3000'), valueAt(folder, 1, '0x3000')], [0, 99]);
    assert.equal(retrace(folder, 'replay', 'run.rtr').status, 0);
});

test('a window watches a trace, by frame and by marker', needsWindow, async (context) => {
    const window = await openWindow(context, demoFolder(context), 'replay', 'bricks.rtr', '--window');
    await window.press('p', /paused/);
    await window.press('Home', /paused at frame 0 /);
    await window.press('Next', /paused at frame 30 /);
    await window.press('period', /paused at frame 31 /);
    await window.press('comma', /paused at frame 30 /);
    await window.press('Right', /paused at frame 330 /);
    assert.equal(await window.close(), 0);
});

test("a core's sound reaches the sound card", needsWindow, async (context) => {
    const folder = demoFolder(context);
    const core = join(program, '../tests/replay/toy_libretro.so');
    const window = await openWindow(context, folder, 'play', 'bricks.bin', '--core', core, '-o', 'run.rtr');
    const sound = join(folder, 'sound.raw');
    await eventually(() => existsSync(sound) && readFileSync(sound).some((byte) => byte !== 0));
    assert.equal(await window.close(), 0);
    assert.equal(retrace(folder, 'replay', 'run.rtr', '--core', core).status, 0);
});

test('without a display, play says so and records nothing', needsPrograms('retrace-play', 'ca65'), (context) => {
    const cwd = demoFolder(context);
    const env = { ...process.env, DISPLAY: '', SDL_VIDEODRIVER: 'x11' };
    const run = spawnSync(program, ['play', 'bricks.bin', '-o', 'run.rtr'], { cwd, env, encoding: 'utf8' });
    assert.equal(run.status, 2);
    assert.match(run.stderr, /window/);
    assert.equal(retrace(cwd, 'info', 'run.rtr').status, 2);
});

test('F8 changes the disc, and the change replays', needsWindow, async (context) => {
    const folder = demoFolder(context);
    writeFileSync(join(folder, 'game.stage'), 'one\ntwo\nthree\n');
    const core = join(dirname(program), 'tests/content/stage_libretro.so');
    const window = await openWindow(context, folder, 'play', 'game.stage', '--core', core, '-o', 'run.rtr', '--paused');
    await window.press('F8', /disc 2 of 3/);
    await window.press('F8', /disc 3 of 3/);
    window.xdotool('key', 'p');
    await eventually(() => infoOf(folder).last_frame > 125);
    assert.equal(await window.close(), 0);
    assert.deepEqual(infoOf(folder).disc_changes, [{ frame: 1, disc: 3 }]);
    assert.deepEqual([valueAt(folder, 120, 'disc'), valueAt(folder, 121, 'disc')], [3, 0]);
    assert.equal(valueAt(folder, 121, '6'), 2, 'the core has the third disc');
    assert.equal(retrace(folder, 'replay', 'run.rtr', '--core', core).status, 0);
});
