// A 65C02 with three instructions. It stands in for your CPU.

/** @typedef {{pc: number, s: number, a: number, x: number, y: number, p: number}} Registers */
/** @typedef {{read(address: number): number, write(address: number, data: number): void}} Bus */

const LDA_IMMEDIATE = 0xa9;
const STZ_ZERO_PAGE = 0x64;
const ONE_CYCLE_NOP = 0x03;
const ZERO = 0x02;
const NEGATIVE = 0x80;

/**
 * Runs one instruction, with one call to the bus for each cycle.
 * @param {Registers} cpu
 * @param {Bus} bus
 */
export function step(cpu, bus) {
    const nextByte = () => {
        const byte = bus.read(cpu.pc);
        cpu.pc = (cpu.pc + 1) & 0xffff;
        return byte;
    };
    const opcode = nextByte();
    if (opcode === LDA_IMMEDIATE) {
        cpu.a = nextByte();
        cpu.p = (cpu.p & ~(ZERO | NEGATIVE)) | (cpu.a & NEGATIVE) | (cpu.a ? 0 : ZERO);
    } else if (opcode === STZ_ZERO_PAGE) {
        bus.write(nextByte(), 0);
    } else if (opcode !== ONE_CYCLE_NOP) {
        throw new Error(`opcode ${opcode.toString(16)} is not implemented`);
    }
}
