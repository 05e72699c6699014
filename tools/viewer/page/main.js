// Each part of the page paints itself from the session. This file lists the parts, and keeps the session fed.
import './transport.js';
import { complain } from './dom.js';
import { PADS } from './format.js';
import { refreshLibrary } from './library.js';
import './markers.js';
import { achievementPanel } from './panels/achievement.js';
import { columnsPanel } from './panels/columns.js';
import { comparisonPanel } from './panels/comparison.js';
import { eventsPanel } from './panels/events.js';
import { exportPanel } from './panels/export.js';
import { listingPanel } from './panels/listing.js';
import { memoryPanel } from './panels/memory.js';
import { searchPanel } from './panels/search.js';
import { shownValues } from './panels/values.js';
import { whyPanel } from './panels/why.js';
import './screens.js';
import { frameOf, onPaint, open, openAddress, refresh, session } from './session.js';
import { resultValues, subjectKey } from './subjects.js';
import { frontPanel, showPanels } from './tabs.js';
import './frame.js';

const TRACE_MILLISECONDS = 400;
const LIBRARY_MILLISECONDS = 2000;

showPanels([
    comparisonPanel,
    achievementPanel,
    memoryPanel,
    searchPanel,
    whyPanel,
    listingPanel,
    eventsPanel,
    columnsPanel,
    exportPanel,
]);

/** @param {() => Promise<boolean | void>} work Gives true when there is more to do at once. @param {number} pause */
async function repeat(work, pause) {
    for (;;) {
        const eager = !document.hidden && (await work().catch(complain));
        await new Promise((resolve) => setTimeout(resolve, eager ? 0 : pause));
    }
}

onPaint(() => {
    const values = [...PADS, ...resultValues(), ...shownValues(), ...(frontPanel()?.values?.() ?? [])];
    for (const side of session.sides) side.fetchAround(frameOf(side), values, subjectKey());
});

window.addEventListener('hashchange', openAddress);
await openAddress();
repeat(refresh, TRACE_MILLISECONDS);
repeat(async () => {
    const { opening, complete } = await refreshLibrary();
    if (!session.sides.length && opening.length) await open(opening);
    return !complete;
}, LIBRARY_MILLISECONDS);
