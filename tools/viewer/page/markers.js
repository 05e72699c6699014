// The first trace's markers: adding, renaming and removing them.
import { request } from './api.js';
import { byId, complain, fieldById, make, whenChanged } from './dom.js';
import { addKeys } from './keys.js';
import { onPaint, seek, session } from './session.js';

const list = byId('marker-list');
const nameField = fieldById('marker-name');

/** @param {{ old?: string, name?: string, frame?: number }} change */
async function edit(change) {
    const [side] = session.sides;
    await request('marker', { trace: side.name, ...change }, 'POST');
    await side.refresh();
}

/** @param {HTMLElement} button @param {string} old */
function rename(button, old) {
    const field = make('input', { value: old, ariaLabel: `Rename ${old}` });
    field.onblur = () => field.replaceWith(button);
    field.onkeydown = ({ key }) => {
        if (key !== 'Enter') return;
        edit({ old, name: field.value.trim() }).catch(complain);
        field.blur();
    };
    button.replaceWith(field);
    field.select();
    field.focus();
}

const build = whenChanged(() => {
    const markers = Object.entries(session.sides[0].info.markers).sort((a, b) => a[1] - b[1]);
    const items = markers.map(([name, frame]) => {
        const label = make('button', { className: 'plain', title: `Frame ${frame}; double-click to rename` }, name);
        label.onclick = () => seek(frame);
        label.ondblclick = () => rename(label, name);
        const remove = make('button', { className: 'plain dim', ariaLabel: `Remove ${name}` }, '×');
        remove.onclick = () => edit({ old: name }).catch(complain);
        return make('li', { value: frame }, label, remove);
    });
    list.replaceChildren(...items);
});

byId('marker-form').onsubmit = (event) => {
    event.preventDefault();
    edit({ name: nameField.value.trim(), frame: session.frame }).then(() => {
        nameField.value = '';
        nameField.blur();
    }, complain);
};

addKeys('M', 'Mark this frame. Double-click a marker to rename it.', { m: () => nameField.focus() });

onPaint(() => {
    if (!session.sides.length) return;
    build(session.sides[0].name, session.sides[0].info.markers);
    for (const item of list.querySelectorAll('li')) item.classList.toggle('here', item.value === session.frame);
});
