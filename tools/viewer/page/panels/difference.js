// Where two traces part. Each place is a button that goes there and watches it.
import { make, setText, whenChanged } from '../dom.js';
import { addressText, plural } from '../format.js';
import { addKeys } from '../keys.js';
import { goTo, seek, session, watch } from '../session.js';

const summary = make('p', { id: 'difference-summary' });
const list = make('ul', { id: 'difference-list', className: 'scroll code' });

/** @param {string} label @param {number} frame @param {string} [value] */
function makePlace(label, frame, value) {
    const button = make('button', { className: 'plain' }, label, make('span', { className: 'dim' }, ` @${frame}`));
    button.onclick = () => {
        seek(frame);
        if (value) watch(value);
    };
    return { frame, item: make('li', {}, button) };
}

/** @param {import('../api.js').Difference} difference */
function summarize({ comparable, cannot_tell: doubt, first_frame: frame, columns, range_count: ranges }) {
    if (!comparable) return 'These traces have no frames or no columns in common.';
    if (doubt) return `No difference was found, but retrace ${doubt}.`;
    if (frame === null) return 'The traces are equal.';
    if (!columns.length) return `They are equal until one ends, before frame ${frame}.`;
    const extent = `${plural(columns.length, 'column')} and ${plural(ranges, 'address range')}`;
    return `They part at frame ${frame}, and differ in ${extent}.`;
}

const build = whenChanged(() => {
    const { difference, sides } = session;
    if (!difference) return;
    const kindOf = (/** @type {string} */ name) => sides[0].info.columns.find((column) => column.name === name);
    const columns = difference.columns.flatMap(({ name, first_frame: frame }) => {
        const column = kindOf(name);
        const watchable = column?.kind === 'signal' && column.clock === 'frame';
        return column?.kind === 'memory' ? [] : [makePlace(name, frame, watchable ? name : undefined)];
    });
    const ranges = difference.ranges.map(({ address, size, first_frame: frame }) =>
        makePlace(`${addressText(address)}${size > 1 ? `+${size}` : ''}`, frame, `${addressText(address)}:u8`),
    );
    const places = [...ranges, ...columns].sort((a, b) => a.frame - b.frame);
    setText(summary, summarize(difference));
    list.replaceChildren(...places.map(({ item }) => item));
});

addKeys('D', 'The first difference', {
    d: () => goTo(session.difference?.first_frame, 'There is no difference to go to.'),
});

/** @type {import('../tabs.js').Panel} */
export const comparisonPanel = {
    id: 'comparison',
    title: 'Comparison',
    parts: [summary, list],
    applies: () => session.sides.length > 1,
    paint: () => build(session.difference),
};
