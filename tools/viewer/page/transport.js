// Moving through time, by button and by key.
import { get } from './api.js';
import { byId, complain, fieldById, setText } from './dom.js';
import { clock } from './format.js';
import { addKeys, pressKey } from './keys.js';
import { firstFrame, frameOf, goTo, lastFrame, onPaint, seek, session, update } from './session.js';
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

/** @param {string} value @param {boolean} backwards @param {string} [label] What a message calls the value. */
export async function goToChange(value, backwards, label = value) {
    if (!value) return complain('Select a value first.');
    const asked = session.sides.filter((side) => side.has(frameOf(side)));
    const direction = backwards ? { backwards: '' } : {};
    const answers = await Promise.all(
        asked.map((side) => get('change', { trace: side.name, value, frame: frameOf(side), ...direction })),
    );
    const frames = answers
        .flatMap(({ frame }, index) => (frame === null ? [] : [frame - asked[index].shift]))
        .sort((a, b) => a - b);
    return goTo(frames.at(backwards ? -1 : 0), `${label} does not change ${backwards ? 'before' : 'after'} this.`);
}

const markedFrames = () => Object.values(session.sides[0].info.markers).sort((a, b) => a - b);

/** @param {{ ctrlKey: boolean, shiftKey: boolean }} event */
const stride = ({ ctrlKey, shiftKey }) => (ctrlKey ? 60 : shiftKey ? 10 : 1);

addKeys('← →', 'One frame; with Shift 10, with Ctrl 60', {
    arrowleft: (event) => goTo(session.frame - stride(event)),
    arrowright: (event) => goTo(session.frame + stride(event)),
});
addKeys('Space', 'Play or pause', { ' ': togglePlay });
addKeys('Home, End', 'The first and last frames', { home: () => goTo(firstFrame()), end: () => goTo(lastFrame()) });
addKeys('N, Shift+N', "The selected value's next and previous change", {
    n: ({ shiftKey }) => goToChange(session.selected, shiftKey),
});
addKeys('[ ]', 'The previous and next marker', {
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
});
addKeys('+ − 0', 'Zoom the timeline in, out and to fit. The wheel zooms too, and pans with Shift.', {
    '+': () => zoom(0.5),
    '=': () => zoom(0.5),
    '-': () => zoom(2),
    0: () => zoom(Infinity),
});

const buttons = { 'to-start': 'home', back: 'arrowleft', play: ' ', forward: 'arrowright', 'to-end': 'end' };
for (const [id, key] of Object.entries(buttons)) byId(id).onclick = (event) => pressKey(key, event);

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
