import assert from 'node:assert/strict';
import { once } from 'node:events';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { parseRecording, runTrigger, Scenario } from '../../tools/node/index.js';
import { hasScenario, loadScenario, runAchievement } from '../../tools/node/testing.js';
import { folderOf, retrace } from '../support/support.js';

const recording = `frame,0x0010:u8,0x0020:u16,0x0030:u32
100,0x0010=0,0x0020=500,0x0030=4294967295
103,0x0010=1
105,0x0010=0,0x0020=501
107,0x0010=1
108,0x0010=0,0x0020=502
110
`;
const meta = {
    name: 'boss',
    description: 'Beats the boss',
    markers: { cheat: 103, win: 108 },
    addresses: [{ address: '0x0020', size: 'u16', label: 'Score' }],
};
const files = { 'boss/recording.txt': recording, 'boss/meta.json': JSON.stringify(meta) };
const trigger = 'M:0x 0020>=502_P:0xH0010=1';

const asWindowsSaves = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
const ways = {
    'a folder': (context) => loadScenario(join(folderOf(context, files), 'boss')),
    'a URL': (context) => loadScenario(pathToFileURL(join(folderOf(context, files), 'boss/recording.txt'))),
    'files saved on Windows': (context) => {
        const saved = Object.entries(files).map(([name, text]) => [name, asWindowsSaves(text)]);
        return loadScenario(join(folderOf(context, Object.fromEntries(saved)), 'boss'));
    },
    'a .rtr file': (context) => {
        const folder = folderOf(context, files);
        assert.equal(retrace(folder, 'import', 'boss', '-o', 'other.rtr').status, 0);
        return loadScenario(join(folder, 'other'));
    },
    text: () => new Scenario({ meta, ...parseRecording(asWindowsSaves(recording)) }),
};

for (const [way, load] of Object.entries(ways)) {
    test(`a scenario from ${way}`, (context) => {
        const scenario = load(context);
        assert.deepEqual(
            [scenario.name, scenario.description, scenario.label(0x20)],
            ['boss', 'Beats the boss', 'Score'],
        );
        assert.deepEqual([scenario.firstFrame, scenario.lastFrame, scenario.length], [100, 110, 11]);
        assert.deepEqual(
            [scenario.marker('win'), scenario.frameNumberAt(3), scenario.indexOfFrame(104)],
            [108, 103, 4],
        );
        assert.deepEqual(
            [104, 105, 'win'].map((when) => scenario.valueAt(when, 0x20)),
            [500, 501, 502],
        );
        assert.deepEqual([scenario.valueAt(110, 0x30), scenario.valueAt(100, 0x21, 'u8')], [0xffffffff, 1]);
        assert.deepEqual({ columns: scenario.columns, rows: scenario.rows }, parseRecording(recording));
        assert.deepEqual(
            scenario.values.map((values) => values[0]),
            [0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0],
        );

        const result = runAchievement(trigger, scenario);
        assert.deepEqual([result.triggered, result.triggeredFrame, result.triggeredIndex], [true, 108, 8]);
        assert.deepEqual(
            [102, 'cheat', 108, 109].map((when) => result.stateAt(when)),
            ['active', 'paused', 'triggered', 'inactive'],
        );
        assert.deepEqual([result.measuredAt(104), result.measuredAt(110), result.measuredTarget], [500, 502, 502]);
        assert.deepEqual(result.framesInState('paused'), [
            { from: 103, to: 104 },
            { from: 107, to: 107 },
        ]);
        assert.deepEqual(result.framesInState('inactive'), [{ from: 109, to: 110 }]);
        assert.deepEqual([result.wasEver('paused'), result.wasEver('primed')], [true, false]);
        assert.deepEqual(result.states.slice(0, 9), runTrigger(trigger, scenario.frames).states);
    });
}

test('a slice keeps frame numbers and held values, and a trigger starts afresh on it', () => {
    const scenario = ways.text();
    const slice = scenario.slice(104, 107);
    assert.deepEqual([slice.firstFrame, slice.lastFrame, slice.length, slice.valueAt(104, 0x10)], [104, 107, 4, 1]);
    assert.deepEqual(
        slice.rows.map((row) => row.frame),
        [104, 105, 107],
    );
    assert.deepEqual(runAchievement('0xH0010=1', slice).states, ['waiting', 'active', 'active', 'triggered']);
    assert.equal(runAchievement(trigger, scenario.slice('win')).triggeredFrame, null);
    assert.throws(() => slice.slice(103), /frame 103 is outside the scenario 'boss', which has frames 104 to 107/);
    assert.throws(() => scenario.slice(105, 104), /runs backwards/);
});

test('mistakes in a test are errors', () => {
    const scenario = ways.text();
    assert.throws(() => scenario.marker('toString'), /has no marker 'toString'; it has cheat, win/);
    assert.throws(() => scenario.valueAt(100, 0x21), /no column of the scenario 'boss' starts at 0x0021/);
    assert.throws(() => scenario.valueAt(100, 0x10, 'u16'), /0x0011/);
    assert.throws(() => scenario.valueAt(100, -1), /expected a 32-bit address/);
    assert.throws(() => runAchievement(trigger, scenario).stateAt(undefined), /frame undefined is outside/);
    assert.throws(() => runAchievement(trigger, {}), /expected a Scenario/);
    assert.throws(() => new Scenario({ columns: [], rows: [] }), /at least one row/);
    assert.deepEqual(runAchievement('0x 0010=1_0xH0040=1', scenario).unrecorded, [0x11, 0x40]);
});

const unknown = { code: 'RETRACE_UNRECORDED', message: /0x0040.*assumeZero/ };

test('an answer that rests on an unrecorded byte throws, and the others do not', () => {
    const result = runAchievement('0xH0010=1_M:0xH0040=0', ways.text());
    const questions = [
        () => result.triggered,
        () => result.triggeredFrame,
        () => result.triggeredIndex,
        () => result.states,
        () => result.stateAt(103),
        () => result.measuredAt(100),
        () => result.wasEver('triggered'),
        () => result.framesInState('active'),
        () => JSON.stringify(result),
    ];
    for (const question of questions) assert.throws(question, unknown);
    assert.equal(result.stateAt(102), 'active');
    assert.deepEqual([result.wasEver('active'), result.wasEver('paused')], [true, false]);
    assert.deepEqual([result.framesInState('paused'), result.unrecorded], [[], [0x40]]);
    assert.equal(runAchievement('0xH0010=7_0xH0040=0', ways.text()).triggered, false);
    assert.throws(() => result.wasEver('pasued'), /expected inactive, waiting/);

    const sooner = runAchievement('S0xH0010=1_0xH0040=0S0x 0020=502', ways.text());
    assert.equal(sooner.triggered, true);
    assert.throws(() => sooner.triggeredFrame, unknown);
});

test('assumeZero reads it as 0, for a run or for a scenario', (context) => {
    const logic = '0xH0010=1_0xH0040=0';
    const zero = { assumeZero: true };
    const strict = ways.text();
    const lenient = loadScenario(join(folderOf(context, files), 'boss'), zero);
    assert.equal(runAchievement(logic, strict, zero).triggeredFrame, 103);
    assert.throws(() => runAchievement(logic, strict).triggered, unknown);
    assert.equal(runAchievement(logic, lenient.slice(101)).triggeredFrame, 103);
    assert.throws(() => runAchievement(logic, lenient, { assumeZero: false }).triggered, unknown);
    assert.throws(() => runTrigger(logic, strict.frames), unknown);
    assert.equal(runTrigger(logic, strict.frames, zero).triggeredFrame, 3);
    assert.equal(runTrigger(logic, lenient.frames).triggeredFrame, 3);
});

test('bad files are named with the place of the mistake', (context) => {
    const folder = folderOf(context, {
        'cell/recording.txt': 'frame,0x0010:u8\n1,0x0011=1\n2\n',
        'meta/recording.txt': recording,
        'meta/meta.json': '{\n"markers": }',
        'cut.rtr': 'RT',
    });
    assert.throws(() => loadScenario(join(folder, 'cell')), /cell\/recording\.txt:2: .*0x0011/);
    assert.throws(() => loadScenario(join(folder, 'meta')), /meta\/meta\.json:2:/);
    assert.throws(() => loadScenario(join(folder, 'cut.rtr')), /cut\.rtr: /);
    assert.throws(() => loadScenario(folder), /expected a folder with a recording\.txt/);
    assert.deepEqual(
        ['cell', 'cut', 'none', '.'].map((name) => hasScenario(join(folder, name))),
        [true, true, false, false],
    );
    assert.throws(() => parseRecording(''), /empty/);
    assert.throws(() => parseRecording('frame,0x0010:u8\n'), /no rows/);
});

test('a torn last line is dropped with a warning', async () => {
    const warned = once(process, 'warning');
    assert.equal(parseRecording(`${recording}111,0x00`).rows.at(-1).frame, 110);
    assert.match((await warned)[0].message, /recording:8: .*torn/);
});

test('frames count on past a loaded state, and markers follow', (context) => {
    const folder = folderOf(context, {
        'recording.txt': 'frame,0x0010:u8\n50,0x0010=0\n59\n20,0x0010=1\n22,0x0010=2\n',
        'meta.json': '{ "markers": { "two": 22, "unset": null } }',
    });
    const scenario = loadScenario(folder);
    assert.deepEqual(scenario.markers, { 'load-1': 60, two: 62 });
    assert.equal(runAchievement('0xH0010=1', scenario).triggered, false);
    assert.equal(runAchievement('0xH0010=2', scenario).triggeredFrame, 62);
});

test('the column that starts higher owns shared bytes, and a long gap costs nothing', () => {
    const columns = [
        { address: 1, size: 'u8' },
        { address: 0, size: 'u16' },
    ];
    const scenario = new Scenario({
        columns,
        rows: [
            { frame: 0, values: [0, 0] },
            { frame: 4e9, values: [2, 0x0501] },
        ],
    });
    assert.equal(runAchievement('0x 0000=513', scenario).triggeredFrame, 4e9);
});

test("a machine's trace holds all of memory", (context) => {
    // INC $10; JMP $0200
    const folder = folderOf(context, { 'count.bin': Uint8Array.of(0xe6, 0x10, 0x4c, 0x00, 0x02) });
    const options = ['load=0x200', 'entry=0x200', 'io=none'].flatMap((option) => ['--option', option]);
    const recorded = retrace(
        folder,
        'record',
        'count.bin',
        '--core',
        '6502',
        ...options,
        '--frames',
        '5',
        '-o',
        'a.rtr',
    );
    assert.equal(recorded.status, 0, recorded.stderr);
    const count = Number(retrace(folder, 'get', 'a.rtr', '--at', '3', '0x10').stdout);
    const scenario = loadScenario(join(folder, 'a.rtr'));
    assert.deepEqual([scenario.name, scenario.columns, scenario.valueAt(0, 0x200, 'u16')], ['a', [], 0x10e6]);
    assert.equal(scenario.valueAt(3, 0x10), count);
    assert.equal(runAchievement(`0xH0010=${count}`, scenario).triggeredFrame, 3);
    assert.equal(runTrigger(`0xH0010=${count}`, scenario.frames).triggeredFrame, 3);
});
