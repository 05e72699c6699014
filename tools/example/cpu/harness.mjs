// Lets `retrace singlestep` judge a CPU that is written in JavaScript.
//
//     retrace singlestep 65x02/wdc65c02/v1 --opcode a9,64,03 --harness 'node harness.mjs'
import { createInterface } from 'node:readline';
import { step } from './cpu.mjs';

for await (const line of createInterface({ input: process.stdin })) {
    const { ram, ...cpu } = JSON.parse(line);
    /** @type {Map<number, number>} */
    const memory = new Map(ram);
    /** @type {[number, number, string][]} */
    const cycles = [];
    step(cpu, {
        read(address) {
            const data = memory.get(address) ?? 0;
            cycles.push([address, data, 'read']);
            return data;
        },
        write(address, data) {
            memory.set(address, data);
            cycles.push([address, data, 'write']);
        },
    });
    console.log(JSON.stringify({ final: { ...cpu, ram: [...memory] }, cycles }));
}
