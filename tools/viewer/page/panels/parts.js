// Small pieces that several panels are built from.
import { make, setText } from '../dom.js';
import { goTo } from '../session.js';

/** @param {string} label @param {() => unknown} onclick @param {string} [className] */
export const makeButton = (label, onclick, className = '') =>
    make('button', { type: 'button', className, onclick }, label);

/** @param {number} frame The side's own. @param {{ shift: number }} [side] */
export const makeFrameLink = (frame, side, label = `frame ${frame}`) =>
    make(
        'button',
        {
            className: 'link',
            onclick(event) {
                event.stopPropagation();
                goTo(frame - (side?.shift ?? 0));
            },
        },
        label,
    );

/** @param {(Node | string)[]} tools */
export const makeTools = (...tools) => make('div', { className: 'tools' }, ...tools);

/** @param {string} className @param {(Node | string)[]} contents */
export const makeCell = (className, ...contents) => make('td', { className }, ...contents);

/** Takes the width that is left, and has its whole text as a tooltip. @param {string} text */
export const makeNoteCell = (text, title = text) => make('td', { className: 'note', title }, text);

/** A field that does something on Enter, and then gives the keys back. */
export function makeEntry(/** @type {string} */ label, /** @type {(text: string) => unknown} */ enter) {
    const field = make('input', { className: 'wide', placeholder: label, ariaLabel: label, autocomplete: 'off' });
    field.onkeydown = ({ key }) => {
        if (key !== 'Enter' || !field.value.trim()) return;
        field.blur();
        enter(field.value.trim());
    };
    return field;
}

/** @param {import('../api.js').Progress | undefined} progress */
export const progressText = (progress) =>
    progress?.total ? ` ${Math.min(100, Math.floor((100 * progress.done) / progress.total))}%` : '';

/**
 * Says what a feed is waiting for or why it failed, and fades an answer that is not for the present question.
 * @param {import('../feed.js').Feed<unknown>} feed @param {HTMLElement} status @param {HTMLElement} answer
 * @param {string} waiting
 */
export function paintFeed(feed, status, answer, waiting, done = '') {
    const hasFailed = feed.isCurrent && feed.error !== '';
    setText(status, feed.isCurrent ? feed.error || done : `${waiting}${progressText(feed.progress)}`);
    status.classList.toggle('bad', hasFailed);
    answer.ariaBusy = String(!feed.isCurrent);
}

/** Scrolls only when the row is out of sight, and then to the middle. @param {Element | undefined} row */
export function reveal(row) {
    const box = row?.closest('.scroll');
    if (!row || !box) return;
    const [inner, outer] = [row.getBoundingClientRect(), box.getBoundingClientRect()];
    if (inner.top < outer.top + inner.height || inner.bottom > outer.bottom - inner.height)
        box.scrollTop += inner.top - outer.top - outer.height / 2;
}

/** Hands a file to the browser to save. @param {Blob} contents @param {string} name */
export function download(contents, name) {
    const href = URL.createObjectURL(contents);
    make('a', { href, download: name }).click();
    URL.revokeObjectURL(href);
}
