// The first instruction, and the first write, in which two replays differ.
import { make } from '../dom.js';
import { addressText } from '../format.js';
import { actorText, makeRegisters, makeSpot } from './instructions.js';

/**
 * @typedef {import('./instructions.js').Spot} Spot
 * @typedef {Spot & { address: number, before: number, value: number }} Change
 * @typedef {Spot & { frame: number, parts: string, a?: Spot, b?: Spot }} Steps
 * @typedef {{ first_instruction?: Steps, first_write?: { a: Change | null, b: Change | null } }} Parting
 */

const say = (/** @type {string} */ text) => make('p', {}, text);
const makeSideSpot = (/** @type {Spot} */ spot) => makeSpot(spot, [], false);

/** @param {Steps} steps */
function makeRegisterChanges({ a, b }) {
    const [ours, theirs] = [a?.registers ?? {}, b?.registers ?? {}];
    const names = Object.keys(ours).filter((name) => ours[name] !== theirs[name]);
    const pick = (/** @type {Record<string, number>} */ all) => Object.fromEntries(names.map((n) => [n, all[n]]));
    return [say('After it, A has'), makeRegisters(pick(ours), {}), say('and B has'), makeRegisters(pick(theirs), {})];
}

/** @param {Steps} steps */
function makeSteps(steps) {
    const { frame, parts, a, b } = steps;
    const heading = make('h3', {}, `The first instruction that differs, in frame ${frame}`);
    switch (parts) {
        case 'nowhere':
            return [heading, say('No instruction differs in that frame.')];
        case 'earlier':
            return [heading, say('The registers already differ as it begins, as they do when code has moved.')];
        case 'code':
            return a && b ? [heading, say('In A'), ...makeSideSpot(a), say('In B'), ...makeSideSpot(b)] : [];
        case 'result':
            return [heading, ...makeSideSpot(steps), ...makeRegisterChanges(steps)];
        case 'length':
            return [heading, ...makeSideSpot(steps), say('After it, only one runs anything more in that frame.')];
        default:
            return [];
    }
}

/** @param {string} side @param {Change | null} change */
function makeChange(side, change) {
    if (!change) return [say(`In ${side} there is none.`)];
    const what = `${addressText(change.address)} goes from ${change.before} to ${change.value}`;
    return [say(`In ${side}, ${what} ${actorText(change)}`), ...makeSideSpot(change)];
}

/** @param {Parting} parting */
export function makeParting({ first_instruction: steps, first_write: { a = null, b = null } = { a: null, b: null } }) {
    const writes =
        a || b ? [make('h3', {}, 'The first write that differs'), ...makeChange('A', a), ...makeChange('B', b)] : [];
    return [...(steps ? makeSteps(steps) : []), ...writes];
}
