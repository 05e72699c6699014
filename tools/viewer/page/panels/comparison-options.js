// What a comparison leaves out and allows for. The options are those of `retrace diff`, by the same names.
import { make, whenChanged } from '../dom.js';
import { session, update } from '../session.js';
import { listingUnit } from './listing.js';
import { makeButton, makeTools } from './parts.js';

/** @typedef {{ option: string, argument: string, why: string }} Remedy */

const FIELDS = {
    ignore: 'pad.*, 0x100+256, name',
    only: 'everything',
    from: 'start',
    to: 'end',
    shift: 'N or auto',
    'p-mask': 'ff',
    'cycle-offset': 'N or auto',
};
const SWITCHES = {
    written: 'Leave out each byte until one side has changed it',
    common: 'Leave out the columns, addresses and frames that only one trace has',
    'any-palette': 'Replay both, and compare their pictures whatever the palettes',
    'by-address': "Compare memory by address, even where the builds' variables have moved",
};
const FOR_LOGS = ['p-mask', 'cycle-offset'];
const FOR_RUNS = ['written', 'any-palette', 'by-address'];

/** Whether the traces are of two builds of a program, or at least of two files for one console. */
export function isRebuilt() {
    const [a, b] = session.sides.map(({ info }) => info.properties['content.sha256']);
    const [one, other] = session.sides.map(({ info }) => info.map.console);
    return a !== undefined && b !== undefined && a !== b && one === other;
}

/** Two builds differ in their code, and on a PSP in the columns that hold its addresses, whatever they do. */
function defaults() {
    if (!isRebuilt()) return {};
    return session.sides[0].info.map.console === 'psp' ? { written: 'on', ignore: 'psp.*' } : { written: 'on' };
}

/** @returns {Record<string, string | undefined>} */
export const chosenOptions = () => session.comparison ?? defaults();

/** An empty value takes the option away. @param {Record<string, string>} changes */
function setOptions(changes) {
    const entries = Object.entries({ ...chosenOptions(), ...changes }).filter(([, value]) => value);
    update({ comparison: Object.fromEntries(/** @type {[string, string][]} */ (entries)), seeksParting: true });
}

/** @param {Remedy[]} remedies */
export function apply(...remedies) {
    for (const { option, argument } of remedies) {
        const before = option === 'ignore' ? chosenOptions().ignore : undefined;
        setOptions({ [option]: [before, argument || 'on'].filter(Boolean).join(',') });
    }
}

/** @param {Remedy | null} remedy */
export const makeRemedy = (remedy) =>
    remedy ? makeButton(`${remedy.option} ${remedy.argument}`.trim(), () => apply(remedy), 'chip code') : '';

/** @param {string} name @param {Partial<HTMLInputElement>} properties */
function makeControl(name, properties) {
    const input = make('input', { name, autocomplete: 'off', ...properties });
    const isSwitch = input.type === 'checkbox';
    input.onchange = () => {
        if (isSwitch) setOptions({ [name]: input.checked ? 'on' : '' });
        else setOptions({ [name]: input.value.trim().replace(/\s*,\s*/g, ',') });
        input.blur();
    };
    const label = make('label', { title: input.title }, ...(isSwitch ? [input, name] : [name, input]));
    return { name, input, label };
}

const fields = Object.entries(FIELDS).map(([name, placeholder]) => makeControl(name, { placeholder }));
const switches = Object.entries(SWITCHES).map(([name, title]) => makeControl(name, { type: 'checkbox', title }));
const useSpan = makeButton(
    'The selected span',
    () => setOptions({ from: String(session.span?.from), to: String(session.span?.to) }),
    'link',
);

export const optionsForm = make(
    'div',
    { id: 'comparison-options' },
    makeTools(...fields.slice(0, 2).map(({ label }) => label)),
    makeTools(...fields.slice(2).map(({ label }) => label), useSpan),
    makeTools(...switches.map(({ label }) => label)),
);

const ofLogs = () => session.sides.some((side) => listingUnit(side) === 'line');

const fill = whenChanged(() => {
    for (const { name, input } of fields) input.value = chosenOptions()[name] ?? '';
    for (const { name, input } of switches) input.checked = chosenOptions()[name] !== undefined;
    for (const { name, label } of [...fields, ...switches])
        label.hidden = (ofLogs() ? FOR_RUNS : FOR_LOGS).includes(name);
});

export function paintOptions() {
    fill(chosenOptions(), ofLogs());
    useSpan.hidden = !session.span;
}
