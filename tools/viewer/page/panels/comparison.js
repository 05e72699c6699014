// Where two traces part, in the words of `retrace diff`. Each place leads to its frame.
import { make, whenChanged } from '../dom.js';
import { Feed } from '../feed.js';
import { addressText } from '../format.js';
import { addKeys } from '../keys.js';
import { goTo, onPaint, repaint, seek, session, update, watch } from '../session.js';
import { apply, chosenOptions, isRebuilt, makeRemedy, optionsForm, paintOptions } from './comparison-options.js';
import { makeListingRow } from './instructions.js';
import { listingUnit, showInstruction } from './listing.js';
import { makeParting } from './parting.js';
import { makeButton, makeCell, makeFrameLink, paintFeed } from './parts.js';

/**
 * @typedef {import('./comparison-options.js').Remedy} Remedy
 * @typedef {import('./instructions.js').Row} Row
 * @typedef {{ column: string, first_frame: number, heals_at: number | null, text: string }} Place
 * @typedef {{ verdict: string, summary: string, remarks: string, bus: string, of_logs: boolean,
 *     first_frame: number | null, behaviour_frame: number | null, shift: number, range_count: number, skipped: number,
 *     columns: Place[], ranges: (Place & { address: number, bytes: number, name?: string })[],
 *     shots: { label: string | null, frame: number }[],
 *     fields: { column: string, lines: number[], where: string, text: string, remedy: Remedy | null }[],
 *     not_compared: { what: string, why: string, remedy: Remedy | null }[], suggestions: Remedy[],
 *     instructions: Row[][] }} Difference
 */

/** As the server lists them. */
const RANGES_A_PAGE = 200;

/** @type {Feed<Difference>} */
const feed = new Feed('diff');
/** @type {Feed<import('./parting.js').Parting>} */
const partingFeed = new Feed('parting', { looksBack: true });
const status = make('p', { id: 'difference-status', className: 'dim' });
const verdict = make('div', { id: 'difference-verdict' });
const early = make('div', { className: 'stacked' });
const partingStatus = make('p', { id: 'parting-status', className: 'dim' });
const parting = make('div', { id: 'parting', className: 'stacked' });
const places = make('div', { id: 'difference-places', className: 'stacked' });
const answer = make('div', { className: 'stacked' }, verdict, early, parting, partingStatus, places);

let page = { question: '', skip: 0 };

const question = () => ({ trace: session.sides[0].name, other: session.sides[1].name, ...chosenOptions() });
const sentence = (/** @type {string} */ text) => text.trim().replace(/^(?!\S*[./])./, (first) => first.toUpperCase());

/** @param {Difference} difference */
const partingFrame = (difference) => (isRebuilt() ? difference.behaviour_frame : difference.first_frame) ?? undefined;

/** @param {string} title @param {string} id @param {HTMLElement[]} rows @param {HTMLElement[]} after */
const makeSection = (title, id, rows, ...after) =>
    rows.length ? [make('h3', {}, title), make('table', { id }, ...rows), ...after] : [];

/** @param {string} name @param {Place} place @param {string} [value] What a click watches. */
function makePlace(name, { first_frame: frame, heals_at: heals, text }, value) {
    const onclick = () => {
        goTo(frame);
        if (value) watch(value);
    };
    return make(
        'tr',
        { className: 'choice', onclick },
        makeCell('code', name),
        makeCell('frame', `frame ${frame}`),
        makeCell('wraps', text),
        makeCell(
            'dim',
            ...(heals === null ? ['does not heal'] : ['heals at ', makeFrameLink(heals, undefined, `${heals}`)]),
        ),
    );
}

/** @param {Place} place */
function makeColumn(place) {
    const column = session.sides[0].info.columns.find(({ name }) => name === place.column);
    const isWatchable = column?.kind === 'signal' && column.clock === 'frame';
    return makePlace(place.column, place, isWatchable ? place.column : undefined);
}

/** @param {Difference['ranges'][0]} range */
function makeRange(range) {
    const { address, bytes } = range;
    const name = bytes > 1 ? `${addressText(address)}-${addressText(address + bytes - 1)}` : addressText(address);
    const note = session.sides[0].noteAt(address);
    const text = note ? `${range.text} · ${note.label}` : range.text;
    // By its name, a variable is found in both builds even if it has moved.
    return makePlace(name, { ...range, text }, range.name ?? `${addressText(address)}:u8`);
}

/** @param {Difference} difference */
function makePager({ skipped, ranges, range_count: count }) {
    const turn = (/** @type {number} */ skip) => () => {
        page.skip = skip;
        repaint();
    };
    const left = count - skipped - ranges.length;
    const back = skipped ? [makeButton(`The ${RANGES_A_PAGE} before`, turn(skipped - RANGES_A_PAGE))] : [];
    const on = left ? [makeButton(`And ${left.toLocaleString('en')} more`, turn(skipped + ranges.length))] : [];
    return make('div', { className: 'tools' }, ...back, ...on);
}

/** @param {Difference} difference */
function makeFields({ fields }) {
    const rows = fields.map(({ column, lines, where, text, remedy }) => {
        const side = lines[0] ? 0 : 1;
        const link = makeButton(where, () => showInstruction({ line: lines[side] }, side), 'link');
        const advice = makeCell('dim', remedy?.why ? `${remedy.why} ` : '', makeRemedy(remedy));
        return make('tr', {}, makeCell('code', column), makeCell('', link), makeCell('wraps code', text), advice);
    });
    return makeSection('Fields', 'difference-fields', rows);
}

/** @param {Difference} difference */
function makeInstructions({ instructions, bus }) {
    const ends = instructions.map((rows) => rows.find((row) => !row.is_before));
    const rows = instructions.flatMap((own, side) =>
        own.map((row) => {
            const element = makeListingRow(row, row.is_before ? undefined : ends[1 - side], !row.is_before);
            element.prepend(makeCell(`side-${side}`, row.is_before ? '' : 'AB'[side]));
            element.className = row.is_before ? 'choice' : 'choice selected';
            const isLog = listingUnit(session.sides[side]) === 'line';
            element.onclick = () => showInstruction(isLog ? row : { cycle: row.cycle }, side);
            return element;
        }),
    );
    const table = make('table', { id: 'difference-instructions', className: 'listing' }, ...rows);
    const heading = make('h3', {}, 'The first instruction that differs');
    return rows.length ? [heading, make('p', {}, sentence(bus)), make('div', { className: 'sideways' }, table)] : [];
}

/** @param {Difference} difference */
function makeAdvice({ not_compared: gaps, suggestions }) {
    const makeRow = (/** @type {string} */ what, /** @type {string} */ why, /** @type {Remedy | null} */ remedy) =>
        make('tr', {}, makeCell('code', what), makeCell('wraps dim', why), makeCell('', makeRemedy(remedy)));
    const remedies = gaps.flatMap(({ remedy }) => remedy ?? []);
    const all = remedies.length > 1 ? [makeButton('Leave all of that out', () => apply(...remedies), 'link')] : [];
    const gapRows = gaps.map(({ what, why, remedy }) => makeRow(what, why, remedy));
    const hintRows = suggestions.map((remedy) => makeRow('', remedy.why, remedy));
    return [
        ...makeSection('Not compared', 'not-compared', gapRows, ...all),
        ...makeSection('Between two emulators, these may help', 'suggestions', hintRows),
    ];
}

/** @param {Difference} difference */
function makeVerdict(difference) {
    const frame = partingFrame(difference);
    const behaviour =
        isRebuilt() && frame !== undefined
            ? [
                  make(
                      'p',
                      { id: 'behaviour' },
                      'These are two builds. Their behaviour parts at ',
                      makeFrameLink(frame),
                      '.',
                  ),
              ]
            : [];
    const summary = make('p', { id: 'difference-summary' }, sentence(difference.summary));
    const remarks = difference.remarks.split('\n').map((line) => make('p', { className: 'dim' }, sentence(line)));
    return [...behaviour, summary, ...remarks];
}

/** @param {Difference} difference */
function makePlaces(difference) {
    const { columns, ranges, shots, skipped, range_count: count } = difference;
    const extent = count > ranges.length ? `${skipped + 1} to ${skipped + ranges.length} of ` : '';
    const shotRows = shots.map(({ label, frame }) =>
        make('tr', {}, makeCell('', makeFrameLink(frame)), makeCell('wraps', label ?? '')),
    );
    const title = `Addresses: ${extent}${count.toLocaleString('en')}`;
    return [
        ...makeSection('Columns', 'difference-columns', columns.map(makeColumn)),
        ...makeSection('Screenshots that differ', 'difference-shots', shotRows),
        ...makeSection(title, 'difference-ranges', ranges.map(makeRange), makePager(difference)),
    ];
}

const build = whenChanged(() => {
    const difference = feed.answer;
    answer.hidden = !difference;
    if (!difference) return;
    verdict.dataset.verdict = difference.verdict;
    verdict.replaceChildren(...makeVerdict(difference));
    early.replaceChildren(...makeAdvice(difference), ...makeFields(difference), ...makeInstructions(difference));
    places.replaceChildren(...makePlaces(difference));
    if (difference.skipped) places.querySelector('#difference-ranges')?.previousElementSibling?.scrollIntoView();
});

const buildParting = whenChanged(() => parting.replaceChildren(...makeParting(partingFeed.answer ?? {})));

function paint() {
    paintOptions();
    paintFeed(feed, status, answer, 'Comparing…');
    build(feed.arrivals, session.sides[0].info.set.version);
    const { first_frame: frame = null, bus = '' } = feed.answer ?? {};
    parting.hidden = partingStatus.hidden = frame === null || bus !== '';
    if (parting.hidden || !feed.isCurrent) return;
    // The server has no use for `first`, but a recording that grows may come to differ on another frame.
    partingFeed.ask({ ...question(), first: frame ?? undefined });
    paintFeed(partingFeed, partingStatus, parting, 'Replaying both, to find the instruction…');
    if (partingFeed.isCurrent && partingFeed.error)
        Object.assign(partingStatus, {
            className: 'dim',
            textContent: `The instruction is not known: ${partingFeed.error}`,
        });
    buildParting(partingFeed.arrivals);
}

/** The timeline and the pictures go by the comparison, whichever tab is in front. */
onPaint(() => {
    const [, other] = session.sides;
    if (!other) return;
    const asked = JSON.stringify(question());
    if (page.question !== asked) page = { question: asked, skip: 0 };
    const difference = feed.ask({ ...question(), skip: page.skip });
    if (!feed.isCurrent) return;
    const frame = difference && partingFrame(difference);
    const shift = difference && !difference.of_logs ? difference.shift : 0;
    if (frame === session.parting && shift === other.shift && !session.seeksParting) return;
    other.shift = shift;
    seek(session.seeksParting ? (frame ?? session.frame) : session.frame);
    update({ parting: frame });
});

addKeys('D', 'Where two traces part', { d: () => goTo(session.parting, 'There is no difference to go to.') });

/** @type {import('../tabs.js').Panel} */
export const comparisonPanel = {
    id: 'comparison',
    title: 'Diff',
    parts: [optionsForm, status, make('div', { className: 'scroll' }, answer)],
    applies: () => session.sides.length > 1,
    paint,
};
