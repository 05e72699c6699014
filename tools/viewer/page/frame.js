// The window's own parts: the drawer of traces, the keys of the tabs, and the selected span.
import { byId, setText } from './dom.js';
import { plural } from './format.js';
import { addKeys, pressKey } from './keys.js';
import { firstFrame, lastFrame, onPaint, selectSpan, session, update } from './session.js';
import { chooseTab } from './tabs.js';

const MOST_TABS = 9;

/** In a narrow window the list lies over the page, and so starts closed. page.css has the same width. */
const narrow = matchMedia('(width < 1280px)');

/** @param {boolean} isOpen */
function showList(isOpen) {
    document.body.classList.toggle('listing-traces', isOpen);
    byId('list-button').ariaExpanded = String(isOpen);
    // The timeline measures itself on a resize.
    window.dispatchEvent(new Event('resize'));
}

narrow.onchange = () => showList(!narrow.matches);
showList(!narrow.matches);
byId('list-button').onclick = () => pressKey('l');
byId('traces').addEventListener('click', () => narrow.matches && showList(false));
byId('span-clear').onclick = () => update({ span: undefined });

function beginSpan() {
    const { frame, span } = session;
    selectSpan(frame, span && span.to >= frame ? span.to : lastFrame());
}

function endSpan() {
    const { frame, span } = session;
    selectSpan(span && span.from <= frame ? span.from : firstFrame(), frame);
}

addKeys('I, O', 'Begin and end a span on this frame. Shift and a drag on the timeline select one too.', {
    i: beginSpan,
    o: endSpan,
});
addKeys(
    `1 to ${MOST_TABS}`,
    'The tabs',
    Object.fromEntries(Array.from({ length: MOST_TABS }, (_, place) => [place + 1, () => chooseTab(place)])),
);
addKeys('L', 'Show or hide the list of traces', {
    l: () => showList(!document.body.classList.contains('listing-traces')),
});

onPaint(() => {
    const { span } = session;
    byId('span').hidden = !span;
    if (span) setText(byId('span-text'), `${span.from}–${span.to} · ${plural(span.to - span.from + 1, 'frame')}`);
});
