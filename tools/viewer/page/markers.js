// The first trace's markers: adding, renaming and removing them.
import { request } from './api.js';
import { byId, complain, fieldById, make, whenChanged } from './dom.js';
import { addKeys } from './keys.js';
import { onPaint, seek, session } from './session.js';

const list = byId('marker-list');
const nameField = fieldById('marker-name');
const invitation = nameField.placeholder;
/** The playhead may move on while the name is typed. */
let markedFrame = 0;

/** @param {{ old?: string, name?: string, frame?: number }} change */
async function edit(change, side = session.sides[0]) {
    await request('marker', { trace: side.name, ...change }, 'POST');
    await side.refresh();
}

/** Leaving the field keeps the new name, unless that is by Escape. @param {HTMLElement} button @param {string} old */
function rename(button, old) {
    const [side] = session.sides;
    const field = make('input', { value: old, ariaLabel: `Rename ${old}` });
    field.onkeydown = ({ key }) => {
        if (key === 'Escape') field.value = old;
        if (key === 'Enter') field.blur();
    };
    field.onblur = () => {
        const name = field.value.trim();
        field.onblur = null;
        field.hidden = true;
        button.hidden = false;
        if (name && name !== old) edit({ old, name }, side).catch(complain);
    };
    button.hidden = true;
    button.after(field);
    field.select();
    field.focus();
}

/** @param {[string, number]} marker */
function makeItem([name, frame]) {
    const label = make('button', { className: 'plain name', onclick: () => seek(frame) }, name);
    if (session.sides[0].info.fixed_markers.includes(name)) {
        label.title = `${name}: the recording loads a state at frame ${frame}, so this marker cannot be changed`;
        return make('li', { value: frame, className: 'fixed' }, label);
    }
    label.title = `${name}: frame ${frame}; double-click to rename`;
    label.ondblclick = () => rename(label, name);
    const remove = make('button', { className: 'plain dim', ariaLabel: `Remove ${name}` }, '×');
    remove.onclick = () => edit({ old: name }).catch(complain);
    return make('li', { value: frame }, label, remove);
}

const build = whenChanged(() => {
    const markers = Object.entries(session.sides[0].info.markers).sort((a, b) => a[1] - b[1]);
    list.replaceChildren(...markers.map(makeItem));
});

nameField.onfocus = () => {
    markedFrame = session.frame;
    nameField.placeholder = `Name frame ${markedFrame}`;
};
nameField.onblur = () => (nameField.placeholder = invitation);

byId('marker-form').onsubmit = (event) => {
    event.preventDefault();
    edit({ name: nameField.value.trim(), frame: markedFrame }).then(() => {
        nameField.value = '';
        nameField.blur();
    }, complain);
};

addKeys('M', 'Mark this frame. Double-click a marker to rename it.', { m: () => nameField.focus() });

onPaint(() => {
    if (!session.sides.length) return;
    build(session.sides[0].name, session.sides[0].info.markers);
    for (const item of list.querySelectorAll('li')) {
        const isHere = item.value === session.frame;
        if (isHere && !item.classList.contains('here')) item.scrollIntoView({ block: 'nearest', inline: 'nearest' });
        item.classList.toggle('here', isHere);
    }
});
