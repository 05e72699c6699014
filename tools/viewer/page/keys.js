// The keyboard. Each module adds its own keys, and the help lists them all.
import { byId, complain, make } from './dom.js';
import { session } from './session.js';

/** @typedef {(event: { ctrlKey: boolean, shiftKey: boolean }) => unknown} Action It may throw, now or later. */

/** @type {Map<string, { action: Action, isActive: () => boolean }>} By KeyboardEvent's `key`, in lower case. */
const actions = new Map();
const help = /** @type {HTMLDialogElement} */ (byId('help'));

/**
 * Adds one line to the help. While the keys are not active, they are the browser's.
 * @param {string} label @param {string} meaning @param {Record<string, Action>} keys
 */
export function addKeys(label, meaning, keys, isActive = () => true) {
    for (const [key, action] of Object.entries(keys)) actions.set(key, { action, isActive });
    byId('key-list').append(make('dt', {}, label), make('dd', {}, meaning));
}

/** Does what the key does, for a button that stands for it. @param {string} key */
export async function pressKey(key, modifiers = { ctrlKey: false, shiftKey: false }) {
    try {
        await actions.get(key)?.action(modifiers);
    } catch (error) {
        complain(error);
    }
}

/** @param {KeyboardEvent} event */
function belongsToBrowser(event) {
    if (event.ctrlKey && event.key.startsWith('Arrow')) return false;
    // Some keyboards type brackets with AltGr, which arrives as Ctrl and Alt.
    return event.metaKey || ((event.altKey || event.ctrlKey) && !event.getModifierState('AltGraph'));
}

document.addEventListener('keydown', (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const key = event.key.toLowerCase();
    if (key === 'escape') target.blur();
    const isSwitch = target.matches('[type="checkbox"]');
    const isTyping = isSwitch ? key === ' ' : target.closest('input, textarea, select, dialog');
    if (isTyping || belongsToBrowser(event) || !session.sides.length || !actions.get(key)?.isActive()) return;
    event.preventDefault();
    pressKey(key, event);
});

actions.set('?', { action: () => help.showModal(), isActive: () => true });
byId('help-button').onclick = () => help.showModal();
