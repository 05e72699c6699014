// Each panel paints itself from the session. This file keeps the session fed.
import { resultValues } from './achievement.js';
import './difference.js';
import { complain } from './dom.js';
import { refreshLibrary } from './library.js';
import './markers.js';
import './screens.js';
import { onPaint, open, openAddress, refresh, session } from './session.js';
import './transport.js';
import { shownValues } from './values.js';

const TRACE_MILLISECONDS = 400;
const LIBRARY_MILLISECONDS = 2000;

/** @param {() => Promise<boolean | void>} work Gives true when there is more to do at once. @param {number} pause */
async function repeat(work, pause) {
    for (;;) {
        const eager = !document.hidden && (await work().catch(complain));
        await new Promise((resolve) => setTimeout(resolve, eager ? 0 : pause));
    }
}

onPaint(() => {
    const values = ['pad.0', 'pad.1', 'pad.2', 'pad.3', ...resultValues(), ...shownValues()];
    for (const side of session.sides) side.fetchAround(session.frame, values, session.achievement);
});

window.addEventListener('hashchange', openAddress);
await openAddress();
repeat(refresh, TRACE_MILLISECONDS);
repeat(async () => {
    const { opening, complete } = await refreshLibrary();
    if (!session.sides.length && opening.length) await open(opening);
    return !complete;
}, LIBRARY_MILLISECONDS);
