// From a moment to a test, and from a span to a file.
import { requestJob } from '../api.js';
import { complain, make, setText } from '../dom.js';
import { Feed } from '../feed.js';
import { clock, plural } from '../format.js';
import { addKeys } from '../keys.js';
import { chosenSide, frameOf, repaint, session, update } from '../session.js';
import { chosenSubject, LOGIC } from '../subjects.js';
import { download, makeButton, makeTools, paintFeed, progressText } from './parts.js';
import { shownValues } from './values.js';

/** With nothing watched, this many of the listed values are asserted. */
const MOST_UNWATCHED = 12;

/** @type {Feed<{ text: string }>} */
const feed = new Feed('assertion', { settles: true, looksBack: true });
const assertion = make('pre', { id: 'assertion', tabIndex: 0 });
const assertionStatus = make('span', { id: 'assertion-status', className: 'dim wide' });
const screenshot = make('input', { type: 'checkbox', onchange: repaint });
const copy = makeButton('Copy', () => copyAssertion().catch(complain));
const save = makeButton('Save .rtest', () => download(new Blob([testText()]), `${stem()}-${now()}.rtest`));

const spanText = make('p', { id: 'export-span' });
const overlay = make('input', { type: 'checkbox' });
const fileStatus = make('p', { id: 'export-status', className: 'dim' });
const makers = [
    makeButton('Save a cut', () => saveSpan('cut', 'rtr')),
    makeButton('Save a GIF', () => saveSpan('gif')),
];
const stop = makeButton('Stop', () => (making = undefined));

/** @type {object | undefined} Stands for the file that is being made. */
let making;
let copied = '';

const now = () => frameOf(chosenSide());
const stem = () => chosenSide().name.replace(/^.*[/\\:]|\.rtr$/g, '');

function testText() {
    const picture = screenshot.checked ? `  screenshot matches frame-${now()}.png at ${now()}\n` : '';
    return feed.answer ? `${feed.answer.text}${picture}` : '';
}

async function copyAssertion() {
    await navigator.clipboard.writeText(testText());
    copied = testText();
    repaint();
}

/** The side's own frames, as far as it has them. */
function spanOfSide() {
    const { shift, info } = chosenSide();
    if (!session.span) return undefined;
    const from = Math.max(info.first_frame, session.span.from + shift);
    const to = Math.min(info.last_frame, session.span.to + shift);
    return from <= to ? { from, to } : undefined;
}

/** @param {string} text */
function report(text, className = 'dim') {
    Object.assign(fileStatus, { textContent: text, className });
    repaint();
}

/** @param {string} route */
async function saveSpan(route, extension = route) {
    const span = spanOfSide();
    const name = `${stem()}-${span?.from}-${span?.to}.${extension}`;
    const query = { trace: chosenSide().name, ...span, overlay: overlay.checked ? '' : undefined };
    const own = (making = {});
    report(`Making ${name}…`);
    try {
        const response = await requestJob(route, query, (progress) => {
            report(`Making ${name}…${progressText(progress)}`);
            return making === own;
        });
        if (!response) return report('Stopped.');
        const { warnings } = JSON.parse(response.headers.get('Retrace-File') ?? '');
        download(await response.blob(), name);
        return report([`${name} is among the browser's downloads.`, ...warnings].join('\n'), warnings[0] && 'warning');
    } catch (error) {
        return report(/** @type {Error} */ (error).message, 'bad');
    } finally {
        if (making === own) making = undefined;
    }
}

function paintAssertion() {
    const watched = [...new Set([...session.watches, session.selected])].filter(Boolean);
    const subject = chosenSubject(chosenSide());
    const entry = subject?.id === undefined || subject.key.startsWith(LOGIC) ? {} : { [subject.kind]: subject.id };
    const value = watched.length ? watched : shownValues().slice(0, MOST_UNWATCHED);
    feed.ask({ trace: chosenSide().name, frame: now(), value, ...entry });
    const passes = screenshot.checked ? 'Run `retrace test --update` once, to write the picture.' : 'It passes.';
    paintFeed(feed, assertionStatus, assertion, 'Checking…', copied === testText() ? 'Copied.' : passes);
    // The text that is shown belongs to the frame that it names, so it waits for the next.
    if (feed.isCurrent) setText(assertion, testText());
    copy.disabled = save.disabled = !feed.isCurrent || !feed.answer;
}

function paintSpan() {
    const span = spanOfSide();
    const count = span ? span.to - span.from + 1 : 0;
    const length = `${plural(count, 'frame')}, ${clock(count / chosenSide().framesPerSecond, 2)}`;
    const hint = 'Select a span first: drag on the timeline with Shift, or press I and O.';
    setText(spanText, span ? `Frames ${span.from} to ${span.to} (${length})` : hint);
    spanText.classList.toggle('dim', !span);
    for (const button of makers) button.disabled = !span || making !== undefined;
    stop.hidden = !making;
}

addKeys('A', 'The assertion for what is on screen', { a: () => update({ tab: 'export' }) });

/** @type {import('../tabs.js').Panel} */
export const exportPanel = {
    id: 'export',
    title: 'Export',
    isOfOneSide: true,
    parts: [
        make('h3', {}, 'This frame, as a test'),
        assertion,
        makeTools(copy, save, make('label', {}, screenshot, ' With a screenshot'), assertionStatus),
        make('p', { className: 'dim' }, 'Its paths start from the folder in which the viewer was started.'),
        make('h3', {}, 'The selected span, as a file'),
        spanText,
        makeTools(...makers, make('label', {}, overlay, ' Frame and buttons under the GIF'), stop),
        fileStatus,
    ],
    paint() {
        paintAssertion();
        paintSpan();
    },
};
