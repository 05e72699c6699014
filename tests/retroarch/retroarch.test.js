// Real key presses into the real RetroArch, on a display of its own.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { eventually, folderOf, needsPrograms, program, start } from '../support/support.js';

const needsRetroArch = needsPrograms('retroarch', 'Xvfb', 'xdotool', 'ca65');
const [START, RIGHT] = [0x0008, 0x0020];
const NES_RIGHT = 0x80;

// Nothing here reaches the network, a sound card or the user's own files.
const quietSettings = {
    video_driver: 'sdl2',
    input_driver: 'sdl2',
    input_joypad_driver: 'null',
    audio_driver: 'null',
    menu_driver: 'rgui',
    video_scale: 1,
    video_vsync: false,
    vrr_runloop_enable: true,
    pause_nonactive: false,
    suspend_screensaver_enable: false,
    gamemode_enable: false,
    quit_press_twice: false,
    config_save_on_exit: false,
    history_list_enable: false,
    core_info_cache_enable: false,
    network_cmd_enable: false,
    network_remote_enable: false,
    network_on_demand_thumbnails: false,
    cheevos_enable: false,
    discord_allow: false,
    sort_savefiles_enable: true,
    sort_savestates_enable: true,
};

async function play(context, settings = {}, files = {}) {
    const info = 'savestate = "true"\nsavestate_features = "deterministic"\n';
    const cwd = folderOf(context, { 'saves/.keep': '', 'states/.keep': '', 'nestopia_libretro.info': info, ...files });
    copyFileSync(join(dirname(program), 'tests/replay/roms/pad.nes'), join(cwd, 'pad.nes'));
    const display = await start(context, 'Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-noreset']).line;
    const env = { PATH: process.env.PATH, HOME: cwd, LANG: 'C.UTF-8', DISPLAY: `:${display}` };
    const run = (name, ...words) => spawnSync(name, words, { cwd, env, encoding: 'utf8' });
    const retrace = (...words) => run(program, ...words);
    const { wrapper, core, traces } = JSON.parse(retrace('retroarch', 'nestopia', '--json').stdout);

    const folders = {
        savefile_directory: join(cwd, 'saves'),
        savestate_directory: join(cwd, 'states'),
        rgui_config_directory: join(cwd, 'config'),
        libretro_directory: dirname(core),
        libretro_info_path: cwd,
    };
    const lines = Object.entries({ ...quietSettings, ...folders, ...settings });
    writeFileSync(join(cwd, 'retroarch.cfg'), lines.map(([key, value]) => `${key} = "${value}"\n`).join(''));
    const { child, status } = start(context, 'retroarch', ['-c', 'retroarch.cfg', '-L', wrapper, 'pad.nes'], {
        cwd,
        env: { ...env, SDL_RENDER_DRIVER: 'software', SDL_FRAMEBUFFER_ACCELERATION: '0' },
        stdio: ['ignore', 'pipe', 'pipe'],
    });
    let said = '';
    child.stderr.on('data', (text) => (said += text));
    const trace = join(traces, await eventually(() => readdirSync(traces).find((name) => name.endsWith('.rtr'))));
    const window = await eventually(() => run('xdotool', 'search', '--onlyvisible', '--name', 'RetroArch').stdout);
    run('xdotool', 'windowfocus', '--sync', window.trim());

    /** RetroArch looks at the keys once a frame, so a key is held until it has had its effect. */
    const holdUntil = async (key, hasWorked) => {
        run('xdotool', 'keydown', key);
        await eventually(hasWorked);
        run('xdotool', 'keyup', key);
    };
    const pad = () => retrace('get', trace, 'pad.0').stdout.trim();
    const press = async (key, button) => {
        await holdUntil(key, () => Number(pad()) === button);
        await eventually(() => pad() === '0');
    };
    const changes = (name) => JSON.parse(retrace('changes', trace, name, '--json').stdout);
    const quit = async () => {
        await holdUntil('Escape', () => child.exitCode !== null);
        assert.equal(await status, 0, said);
    };
    const assertReplays = () => {
        const replay = retrace('replay', trace);
        assert.equal(replay.status, 0, replay.stdout + replay.stderr);
    };
    return { cwd, trace, child, status, said: () => said, retrace, holdUntil, press, changes, quit, assertReplays };
}

test('keys and a state load make a trace that replays, and that cheevos reads', needsRetroArch, async (context) => {
    const game = await play(context, {}, { 'config/Nestopia/Nestopia.opt': 'nestopia_palette = "raw"\n' });
    await game.press('Return', START);
    await game.holdUntil('F2', () => existsSync(join(game.cwd, 'states/Nestopia/pad.state')));
    await game.press('Right', RIGHT);
    await game.holdUntil('F4', () => game.changes('load').length);
    await game.press('Return', START);
    await game.quit();

    game.assertReplays();
    const { properties } = JSON.parse(game.retrace('info', game.trace, '--json').stdout);
    assert.equal(properties['option.nestopia_palette'], 'raw');
    assert.equal(game.changes('load.saved').length, 1);
    const right = game.changes('pad.0').find(({ value }) => value === RIGHT).frame;
    writeFileSync(join(game.cwd, 'set.txt'), `1.0\nPad\n1:"0xH0012=${NES_RIGHT}":Right:Press it::::me:1:::::00000\n`);
    const cheevos = game.retrace('cheevos', 'set.txt', game.trace, '--tsv=achievements');
    assert.equal(cheevos.status, 0, cheevos.stderr);
    assert.match(cheevos.stdout, new RegExp(`\\b(${right}|${right + 1})\\b`));
});

test('the save in RetroArch starts the trace, and a kill keeps it', needsRetroArch, async (context) => {
    const game = await play(context, {}, { 'saves/Nestopia/pad.srm': Buffer.alloc(8192, 0x5a) });
    await game.press('Right', RIGHT);
    game.child.kill('SIGKILL');
    await game.status;
    writeFileSync(join(game.cwd, 'saves/Nestopia/pad.srm'), '');
    game.assertReplays();
    assert.equal(Number(game.retrace('get', game.trace, '0x7000').stdout), 0x5a);
    assert.ok(game.changes('pad.0').some(({ value }) => value === RIGHT));
});

test('rewinding replays, and run-ahead is turned off', needsRetroArch, async (context) => {
    const game = await play(context, { rewind_enable: true, run_ahead_enabled: true, run_ahead_frames: 2 });
    await game.press('Right', RIGHT);
    await game.press('Return', START);
    await game.holdUntil('r', () => game.changes('load').length > 2);
    await game.press('Return', START);
    await game.quit();
    game.assertReplays();
    assert.match(game.said(), /run-ahead and netplay are off/);
    const [first, second] = game.changes('load.saved').map(({ value }) => Number(value.replaceAll('"', '')));
    assert.equal(first - second, 6);
    assert.equal(readFileSync(join(game.cwd, 'saves/Nestopia/pad.srm')).length, 8192);
});
