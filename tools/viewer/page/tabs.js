// The panels beside the picture. Only the one in front is painted, so only that one asks the server for anything.
import { byId, make, whenChanged } from './dom.js';
import { onPaint, session, update } from './session.js';

/**
 * @typedef {object} Panel
 * @property {string} id Its name in the address, and in `session.tab`.
 * @property {string} title
 * @property {(Node | string)[]} parts What is in it, from the top.
 * @property {() => boolean} [applies] Whether the open traces have anything for it. Without this, they always do.
 * @property {() => boolean} [isIdle] Whether it would only be waiting for the user. It is then not the first shown.
 * @property {boolean} [isOfOneSide] It shows only `chosenSide()`, and so comes with a switch between two traces.
 * @property {() => string[]} [values] Those that it needs in `framesAt`.
 * @property {() => void} paint Called after every change while it is in front, with at least one trace open.
 */

/** @type {{ panel: Panel, tab: HTMLElement, body: HTMLElement }[]} */
let entries = [];

/** @param {Panel} panel */
function makeEntry(panel) {
    const id = `${panel.id}-panel`;
    const tab = make('button', { id: `${panel.id}-tab`, role: 'tab' }, panel.title);
    tab.setAttribute('aria-controls', id);
    tab.onclick = ({ detail: clicks }) => {
        update({ tab: panel.id });
        // Or the next key would draw a focus ring around it.
        if (clicks) tab.blur();
    };
    const body = make('section', { id, className: 'panel', role: 'tabpanel', ariaLabel: panel.title }, ...panel.parts);
    return { panel, tab, body };
}

const offered = () => entries.filter(({ panel }) => session.sides.length > 0 && (panel.applies?.() ?? true));

/** The chosen panel, or else the first with something to show. */
export function frontPanel() {
    const panels = offered().map(({ panel }) => panel);
    return panels.find(({ id }) => id === session.tab) ?? panels.find((panel) => !panel.isIdle?.());
}

/** @param {number} place Counts from 0, among the tabs that are shown. */
export const chooseTab = (place) => update({ tab: offered()[place]?.panel.id ?? session.tab });

const arrange = whenChanged(() => {
    for (const entry of entries) {
        const isFront = entry.panel === frontPanel();
        entry.tab.hidden = !offered().includes(entry);
        entry.tab.ariaSelected = String(isFront);
        entry.body.hidden = !isFront;
    }
    const switches = session.sides.map(({ name }, side) =>
        make(
            'button',
            { title: name, ariaPressed: String(side === session.side), onclick: () => update({ side }) },
            'AB'[side],
        ),
    );
    byId('side-choice').replaceChildren(...switches);
    byId('side-choice').hidden = switches.length < 2 || !frontPanel()?.isOfOneSide;
});

/** @param {Panel[]} panels In the order of their tabs. */
export function showPanels(panels) {
    entries = panels.map(makeEntry);
    byId('tabs').append(...entries.map(({ tab }) => tab));
    byId('tab-bar').after(...entries.map(({ body }) => body));
    onPaint(() => {
        const front = frontPanel();
        arrange(
            front?.id,
            session.side,
            session.sides.map(({ name }) => name),
            offered().map(({ panel }) => panel.id),
        );
        front?.paint();
    });
}
