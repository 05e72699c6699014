#!/usr/bin/env node
// The retrace command, for npx and npm scripts.
import { constants } from 'node:os';
import { runProgram } from './src/native.js';

const BAD_USAGE = 2;
const ENDED_BY_SIGNAL = 128;

try {
    const end = await runProgram(process.argv.slice(2));
    process.exitCode = typeof end === 'number' ? end : ENDED_BY_SIGNAL + constants.signals[end];
} catch (error) {
    console.error(`retrace: ${/** @type {Error} */ (error).message}`);
    process.exitCode = BAD_USAGE;
}
