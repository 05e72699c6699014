import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { test } from 'node:test';

import { folderOf, needsPrograms, program, root } from '../support/support.js';

/** Each `$ command` of a page's console blocks, with the output that the page shows for it. */
function stepsOf(page) {
    const blocks = [...page.matchAll(/^```console\n(.*?)^```/gms)].map((match) => match[1]);
    const steps = blocks.flatMap((block) => block.split(/^\$ /m).slice(1));
    return steps.map((step) => {
        const [command, ...lines] = step.split('\n');
        return { command, shown: lines.join('\n') };
    });
}

const squeezed = (text) => text.trim().replace(/\s+/g, ' ');

/** Matches the shown output, in which `...` stands for any text. */
function patternOf(shown) {
    const parts = squeezed(shown).split(/ ?\.\.\. ?/);
    const literals = parts.map((part) => part.replace(/[^\w ]/g, '\\$&'));
    return new RegExp(`^${literals.join('.*')}$`);
}

test('the demo ends on the guilty line, and the walk-through goes on as printed', needsPrograms('cl65'), (context) => {
    const folder = folderOf(context);
    const story = execFileSync(join(root, 'tools/demo/run'), [dirname(program), folder], { encoding: 'utf8' });
    assert.ok(story.endsWith('pile[carried] = fruit->kind;\n'), story);

    const steps = stepsOf(readFileSync(join(root, 'docs/walk-through.md'), 'utf8'));
    assert.ok(steps.length > 10);
    const env = { ...process.env, PATH: dirname(program) + delimiter + process.env.PATH };
    for (const { command, shown } of steps) {
        const ran = spawnSync(command, { cwd: join(folder, 'windfall'), env, shell: true, encoding: 'utf8' });
        const report = `$ ${command}\n${ran.stdout}${ran.stderr}`;
        assert.equal(ran.status, /^(FAIL|desync)/.test(shown) ? 1 : 0, report);
        assert.match(squeezed(ran.stdout), patternOf(shown), report);
    }
});
