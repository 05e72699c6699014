import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { needsPrograms, program, retrace } from '../support/support.js';
import { demoCopy, serve } from './support.js';

const needsViewer = needsPrograms('retrace-view', 'ca65');

async function statusOf(address, path, headers = {}, method = 'GET') {
    const { port } = new URL(address);
    const [response] = await once(request({ host: '127.0.0.1', port, path, headers, method }).end(), 'response');
    return response.resume().statusCode;
}

test('it listens on loopback, and answers only its own page', needsViewer, async (context) => {
    const folder = demoCopy(context);
    const address = await serve(context, folder);
    const { port, origin, host } = new URL(address);
    const hexPort = Number(port).toString(16).toUpperCase().padStart(4, '0');
    const listeners = [...readFileSync('/proc/net/tcp', 'utf8').matchAll(`(\\w+):${hexPort} 0+:0+ 0A`)];
    assert.deepEqual(
        listeners.map((match) => match[1]),
        ['0100007F'],
    );

    const mark = '/api/marker?trace=bricks.rtr&name=mine&frame=3';
    for (const headers of [
        { Host: 'game.example' },
        { Host: 'localhost.game.example' },
        { Host: host, Origin: 'http://game.example' },
        { Host: host, Origin: 'null' },
        { Host: host, 'Sec-Fetch-Site': 'cross-site' },
    ]) {
        assert.equal(await statusOf(address, '/api/traces', headers), 403, JSON.stringify(headers));
        assert.equal(await statusOf(address, mark, headers, 'POST'), 403, JSON.stringify(headers));
    }
    assert.equal(await statusOf(address, mark), 404, 'a GET changes nothing');
    assert.doesNotMatch(retrace(folder, 'info', 'bricks.rtr').stdout, /mine/);
    assert.ok((await statusOf(address, mark, { Host: host, Origin: origin }, 'POST')) < 300);
    assert.match(retrace(folder, 'info', 'bricks.rtr').stdout, /mine/);
});

test('marks from the page and from commands at once all survive', needsViewer, async (context) => {
    const cwd = demoCopy(context);
    retrace(cwd, 'import', 'bricks.rtr', '-o', 'kept');
    retrace(cwd, 'export', 'bricks.rtr', '--format', 'recording', '0', '-o', 'scene/');
    const address = await serve(context, cwd);
    const { origin, host } = new URL(address);
    const frames = [1, 2, 3, 4, 5, 6, 7, 8];
    for (const [name, shown] of Object.entries({ 'bricks.rtr': 'bricks.rtr', scene: 'scene', kept: 'store:kept' })) {
        const commands = frames.map((frame) => promisify(execFile)(program, ['mark', name, `new${frame}`], { cwd }));
        for (const frame of frames) {
            const mark = `/api/marker?trace=${shown}&name=newer${frame}&frame=${frame}`;
            assert.ok((await statusOf(address, mark, { Host: host, Origin: origin }, 'POST')) < 300, mark);
        }
        await Promise.all(commands);
        assert.equal(retrace(cwd, 'mark', name).stdout.match(/\tnew/g).length, 2 * frames.length, name);
    }
});

test('nothing outside the given paths is served', needsViewer, async (context) => {
    const folder = demoCopy(context);
    const shown = join(folder, 'shown');
    mkdirSync(shown);
    renameSync(join(folder, 'bricks.rtr'), join(shown, 'bricks.rtr'));
    symlinkSync('../bug.rtr', join(shown, 'link.rtr'));
    const address = await serve(context, shown, '.');
    const info = await (await fetch(`${address}api/trace?trace=bricks.rtr`)).json();
    assert.deepEqual([info.last_frame, info.set.achievements], [1165, []]);
    for (const name of ['../bug.rtr', 'link.rtr', join(folder, 'bug.rtr')])
        assert.equal(await statusOf(address, `/api/trace?trace=${encodeURIComponent(name)}`), 404, name);
    for (const path of ['/bricks.rtr', '/../bricks.s']) assert.equal(await statusOf(address, path), 404, path);
});

test('a bad request is told its cause', needsViewer, async (context) => {
    const address = await serve(context, demoCopy(context));
    for (const [route, cause] of [
        ['picture?trace=bricks.rtr&frame=9999', /9999/],
        ['frames?trace=bricks.rtr&from=x&to=3', /from/],
        ['plot?trace=bricks.rtr&value=0x00&from=0&step=0&count=5', /step/],
    ]) {
        const response = await fetch(`${address}api/${route}`);
        assert.ok([400, 404].includes(response.status), route);
        assert.match((await response.json()).error, cause);
    }
});

test('a port that is taken is named', needsViewer, async (context) => {
    const folder = demoCopy(context);
    const { port } = new URL(await serve(context, folder));
    const { status, stderr } = retrace(folder, 'view', '--port', port);
    assert.equal(status, 2);
    assert.match(stderr, new RegExp(`port ${port}`));
});
