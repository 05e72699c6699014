// Everything on the page is built from these, so other people's text only ever becomes text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const fieldById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** Leaves an unchanged element alone, which spares the layout. @param {HTMLElement} element @param {string} text */
export function setText(element, text) {
    if (element.textContent !== text) element.textContent = text;
}

/** Gives a function that builds again only when the things that it is given have changed. @param {() => void} build */
export function whenChanged(build) {
    let last = '';
    return (/** @type {unknown[]} */ ...things) => {
        const key = JSON.stringify(things);
        if (key !== last) build();
        last = key;
    };
}

const MESSAGE_MILLISECONDS = 6000;
let messageTimer = 0;

/** @param {unknown} problem */
export function complain(problem) {
    const message = byId('message');
    message.title = message.textContent = problem instanceof Error ? problem.message : String(problem);
    clearTimeout(messageTimer);
    messageTimer = window.setTimeout(() => (message.textContent = ''), MESSAGE_MILLISECONDS);
}
