import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parseRecording, Scenario, TriggerRunner } from '../../tools/node/index.js';
import { runAchievement } from '../../tools/node/testing.js';
import { folderOf, install, needs, root, vitest } from '../support/support.js';

const game = join(process.env.RETRACE_CORPORA ?? '$RETRACE_CORPORA', 'cruncheevos-scripts/monster-force');
const vectors = join(root, '../shared/corpus/achievements/vectors');

test('a suite written for cruncheevos-playtest passes unchanged, but for unrecorded bytes', needs(game), (context) => {
    const folder = folderOf(context);
    for (const name of ['monster-force.js', 'monster-force.test.js']) cpSync(join(game, name), join(folder, name));
    symlinkSync(join(game, 'scenarios'), join(folder, 'scenarios'));
    install(folder, 'cruncheevos-playtest');
    const { passed, skipped, failures } = vitest(folder);
    const addresses = failures.map((message) => /address (0x\w+) was never recorded/.exec(message)?.[1] ?? message);
    assert.deepEqual([passed, skipped, addresses], [237, 0, ['0x198c', '0x198c', '0x18fc']]);
});

test('a frame at a time, a tenth of the random triggers give what rcheevos gives', needs(vectors), () => {
    // The vectors are of rcheevos 12.1, and these rows replace those that 12.4 gives otherwise.
    const changed = readFileSync(join(vectors, '../12.4/changed.tsv'), 'utf8').trimEnd().split('\n');
    const keyOf = (line) => line.split('\t', 2).join();
    const replacements = new Map(changed.map((line) => [keyOf(line), line]));
    for (const name of readdirSync(vectors)) {
        const read = (file) => readFileSync(join(vectors, name, file), 'utf8');
        const scenario = new Scenario({ ...parseRecording(read('recording.txt')), assumeZero: true });
        const triggers = new Map([...read('set.txt').matchAll(/^(\d+):"(.*?)"/gm)].map((match) => match.slice(1)));
        const lines = read('expected.tsv').trimEnd().split('\n');
        for (const line of lines.filter((_, index) => index % 10 === 1)) {
            const [, id, frame, , , hits] = (replacements.get(keyOf(line)) ?? line).split('\t');
            const runner = new TriggerRunner(triggers.get(id));
            const result = runAchievement(triggers.get(id), scenario);
            for (const memory of scenario.frames) runner.tick(memory);
            const counts = hits
                .split('/')
                .map((group, index) =>
                    (group.match(/\d+/g) ?? []).map((_, condition) => runner.trigger.getHitCount(index, condition)),
                );
            assert.equal(counts.join('/'), hits, id);
            assert.equal(String(result.triggeredFrame ?? '-'), frame, id);
            assert.deepEqual(runner.states, result.states, id);
        }
    }
});
