// The list of traces, and the heading of those that are open.
import { get } from './api.js';
import { byId, complain, fieldById, make, setText, whenChanged } from './dom.js';
import { clock, plural, shortNames } from './format.js';
import { onPaint, open, repaint, session } from './session.js';

/** @type {import('./api.js').Summary[]} */
let traces = [];
const filter = fieldById('trace-filter');
const compare = fieldById('compare');

/** @param {import('./api.js').Summary} trace */
function describe({ error, state, first_frame: first = 0, last_frame: last, frame_rate: rate }) {
    if (last === undefined) return error ?? '…';
    const length = `${clock((last - first + 1) / (Number(rate) / 1000 || 60))} · ${plural(last - first + 1, 'frame')}`;
    return state === 'sealed' ? length : `${state} · ${length}`;
}

const buildList = whenChanged(() => {
    const labels = shortNames(traces.map(({ name }) => name));
    const [shown, other] = session.sides.map(({ name }) => name);
    const items = traces.flatMap((trace, index) => {
        if (!trace.name.toLowerCase().includes(filter.value.toLowerCase())) return [];
        const button = make(
            'button',
            {
                title: trace.error ?? trace.name,
                ariaCurrent: String(trace.name === shown),
                onclick: () => open([trace.name]).catch(complain),
            },
            make('span', {}, labels[index]),
            make('span', { className: trace.error ? 'bad' : 'dim' }, describe(trace)),
        );
        return [make('li', {}, button)];
    });
    byId('traces').replaceChildren(...items);
    const choices = traces.map(({ name }, index) => new Option(labels[index], name, false, name === other));
    if (document.activeElement !== compare)
        compare.replaceChildren(
            new Option(other ? 'Stop comparing' : 'Compare with…', ''),
            ...choices.filter(({ value }) => value !== shown),
        );
});

onPaint(() => {
    const names = session.sides.map(({ name }) => name);
    buildList(traces, names, filter.value);
    setText(byId('title'), names.join('  ↔  '));
    document.title = [...shortNames(names), 'retrace'].join(' · ');
    byId('live').hidden = !session.sides.some(({ info }) => info.state === 'recording');
    document.body.classList.toggle('empty', !names.length);
});

filter.oninput = repaint;
compare.onchange = () => {
    compare.blur();
    const shown = session.sides[0].name;
    (compare.value ? open([shown, compare.value]) : open([shown], session.frame)).catch(complain);
};

/** Gives the traces to open when none has been chosen, and whether every trace has been summed up. */
export async function refreshLibrary() {
    /** @type {{ traces: typeof traces, named: string[] }} */
    const listing = await get('traces', {});
    traces = listing.traces.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
    repaint();
    const sound = traces.filter(({ error }) => !error).map(({ name }) => name);
    return {
        opening: listing.named.length === 2 ? listing.named : [...listing.named, ...sound].slice(0, 1),
        complete: traces.every(({ state, error }) => state ?? error),
    };
}
