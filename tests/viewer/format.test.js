import assert from 'node:assert/strict';
import { test } from 'node:test';
import { clock, decimalText, hexText, parseValueName } from '../../tools/viewer/page/format.js';

test('a clock never rounds up to 60 seconds', () => {
    assert.equal(clock(59.999, 2), '0:59.99');
    assert.equal(clock(61.5), '1:01');
    assert.equal(clock(3600 + 65.25, 2), '1:01:05.25');
});

test('values keep every digit that they have', () => {
    assert.equal(decimalText(4294967295), '4294967295');
    assert.equal(decimalText(Math.fround(0.1)), '0.1');
    assert.equal(hexText('18446744073709551615'), '0xffffffffffffffff');
    assert.equal(hexText(-1), '');
});

test('each spelling of an address names the same watch', () => {
    for (const text of ['16', '$10', '0X10', ' 0x0010 : U8 ']) assert.equal(parseValueName(text).name, '0x0010:u8');
    assert.deepEqual(parseValueName('pad.0'), { name: 'pad.0' });
});
