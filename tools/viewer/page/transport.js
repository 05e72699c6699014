// Moving through time, by button and by key.
import { get } from './api.js';
import { byId, complain, fieldById, setText } from './dom.js';
import { clock } from './format.js';
import { chosenAchievement, firstFrame, lastFrame, onPaint, seek, session, update } from './session.js';
import { zoom } from './timeline.js';

const frameField = fieldById('frame');
let plays = 0;

function togglePlay() {
    const play = ++plays;
    if (!session.playing && session.frame === lastFrame()) seek(firstFrame());
    update({ playing: !session.playing });
    let before = performance.now();
    let owed = 0;
    requestAnimationFrame(function advance(now) {
        if (!session.playing || play !== plays) return;
        owed += (Math.max(0, now - before) / 1000) * session.sides[0].framesPerSecond;
        before = now;
        seek(session.frame + Math.floor(owed));
        owed %= 1;
        if (session.frame === lastFrame()) update({ playing: false });
        requestAnimationFrame(advance);
    });
}

/** @param {number | null | undefined} frame @param {string} [otherwise] */
function goTo(frame, otherwise = '') {
    update({ playing: false });
    if (typeof frame === 'number') seek(frame);
    else complain(otherwise);
}

/** @param {boolean} backwards */
async function goToChange(backwards) {
    const { selected: value, frame } = session;
    if (!value) return complain('Select a value first.');
    const asked = session.sides.filter((side) => side.has(frame));
    const answers = await Promise.all(
        asked.map((side) => get('change', { trace: side.name, value, frame, backwards: backwards ? '' : undefined })),
    );
    const frames = answers.flatMap((answer) => answer.frame ?? []).sort((a, b) => a - b);
    return goTo(frames.at(backwards ? -1 : 0), `${value} does not change ${backwards ? 'before' : 'after'} this.`);
}

const markedFrames = () => Object.values(session.sides[0].info.markers).sort((a, b) => a - b);

/** @param {{ ctrlKey: boolean, shiftKey: boolean }} event */
const stride = ({ ctrlKey, shiftKey }) => (ctrlKey ? 60 : shiftKey ? 10 : 1);

/** @type {Record<string, (event: { ctrlKey: boolean, shiftKey: boolean }) => unknown>} */
const keys = {
    arrowleft: (event) => goTo(session.frame - stride(event)),
    arrowright: (event) => goTo(session.frame + stride(event)),
    ' ': togglePlay,
    home: () => goTo(firstFrame()),
    end: () => goTo(lastFrame()),
    n: ({ shiftKey }) => goToChange(shiftKey).catch(complain),
    '[': () =>
        goTo(
            markedFrames().findLast((frame) => frame < session.frame),
            'There is no earlier marker.',
        ),
    ']': () =>
        goTo(
            markedFrames().find((frame) => frame > session.frame),
            'There is no later marker.',
        ),
    t: () => goTo(chosenAchievement()?.triggered_frame, 'The achievement has no certain trigger in this trace.'),
    d: () => goTo(session.difference?.first_frame, 'There is no difference to go to.'),
    m: () => byId('marker-name').focus(),
    w: () => byId('watch').focus(),
    '+': () => zoom(0.5),
    '=': () => zoom(0.5),
    '-': () => zoom(2),
    0: () => zoom(Infinity),
    '?': () => /** @type {HTMLDialogElement} */ (byId('help')).showModal(),
};

document.addEventListener('keydown', (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const key = event.key.toLowerCase();
    if (key === 'escape') target.blur();
    // Some keyboards type brackets with AltGr, which arrives as Ctrl and Alt.
    const isShortcut = event.metaKey || ((event.altKey || event.ctrlKey) && !event.getModifierState('AltGraph'));
    const isBrowsers = isShortcut && !(event.ctrlKey && key.startsWith('arrow'));
    if (target.closest('input, select, dialog') || isBrowsers || !session.sides.length || !Object.hasOwn(keys, key))
        return;
    event.preventDefault();
    keys[key](event);
});

const buttons = {
    'to-start': 'home',
    back: 'arrowleft',
    play: ' ',
    forward: 'arrowright',
    'to-end': 'end',
    'help-button': '?',
};
for (const [id, key] of Object.entries(buttons)) byId(id).onclick = keys[key];

frameField.onchange = () => {
    const when = frameField.value.trim();
    frameField.blur();
    goTo(/^\d+$/.test(when) ? Number(when) : session.sides[0].info.markers[when], `There is no marker '${when}'.`);
};

onPaint(() => {
    if (!session.sides.length) return;
    const seconds = (/** @type {number} */ frame) => (frame - firstFrame()) / session.sides[0].framesPerSecond;
    if (document.activeElement !== frameField) frameField.value = String(session.frame);
    setText(byId('place'), `${clock(seconds(session.frame), 2)} / ${clock(seconds(lastFrame()), 2)}`);
    byId('play').ariaPressed = String(session.playing);
});
