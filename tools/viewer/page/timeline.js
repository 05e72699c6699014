// The timeline's ruler, markers and playhead, and scrubbing and zooming on it.
import { byId, make, whenChanged } from './dom.js';
import { listLanes } from './lanes.js';
import { colour, plotTraffic } from './plots.js';
import { firstFrame, lastFrame, onPaint, repaint, seek, selectSpan, session, update } from './session.js';
import { chosenSubject } from './subjects.js';

/** @typedef {import('./plots.js').Scale} Scale */

const GUTTER = 170;
const MARGIN = 14;
const RULER = 20;
const MARKERS = 20;
const LEAST_SPAN = 30;
const TICK_SPACING = 110;

const canvas = /** @type {HTMLCanvasElement} */ (byId('timeline'));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
/** It lies over the canvas, so that a step draws nothing again. */
const playhead = make('div', { id: 'playhead' });
/** An infinite span fits the whole trace, however it grows. */
const view = { from: 0, span: Infinity, sides: session.sides, frame: -1 };
let drawIsDue = false;
/** @type {number | undefined} Where a drag that selects a span began. */
let anchor;
let isScrubbing = false;
/** @type {import('./plots.js').Lane[]} As they were last drawn. */
let lanes = [];

const plotWidth = () => Math.max(1, canvas.clientWidth - GUTTER - MARGIN);

/** @returns {Scale} */
function currentScale() {
    const span = Math.min(view.span, lastFrame() + 1 - firstFrame());
    const from = Math.max(firstFrame(), Math.min(view.from, lastFrame() + 1 - span));
    const width = plotWidth();
    return {
        from,
        to: from + span,
        step: Math.ceil(span / width),
        x: (frame) => GUTTER + ((frame - from) / span) * width,
    };
}

/** Keeps a frame where it is on the screen. @param {number} factor */
export function zoom(factor, around = session.frame) {
    const { from, to } = currentScale();
    const span = Math.max(LEAST_SPAN, (to - from) * factor);
    const fits = span >= lastFrame() + 1 - firstFrame();
    Object.assign(
        view,
        fits ? { from: 0, span: Infinity } : { from: around - ((around - from) * span) / (to - from), span },
    );
    repaint();
}

/** @param {string} fill @param {number} x @param {number} top @param {number} height */
function rule(fill, x, top, height, width = 1) {
    pen.fillStyle = colour(fill);
    pen.fillRect(Math.round(x - width / 2), top, width, height);
}

/** @param {Scale} scale @param {number} height */
function drawRuler({ from, to, x }, height) {
    const rough = ((to - from) / plotWidth()) * TICK_SPACING;
    const magnitude = 10 ** Math.max(0, Math.floor(Math.log10(rough)));
    const spacing = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= rough) ?? 10);
    for (let frame = Math.ceil(from / spacing) * spacing; frame < to; frame += spacing) {
        rule('raised', x(frame), 4, height);
        pen.fillStyle = colour('dim');
        pen.fillText(String(frame), x(frame) + 4, RULER / 2 + 1);
    }
}

/** A label is left out where it would run into another. @param {Scale} scale @param {number} height */
function drawMarkers({ x }, height) {
    const markers = Object.entries(session.sides[0].info.markers).sort((a, b) => a[1] - b[1]);
    let taken = -Infinity;
    markers.forEach(([name, frame], index) => {
        const left = x(frame + 0.5);
        pen.globalAlpha = 0.3;
        rule('marker', left, RULER, height);
        pen.globalAlpha = 1;
        rule('marker', left, RULER + 3, MARKERS - 6, 2);
        const { width } = pen.measureText(name);
        const start = left + width + 8 < canvas.clientWidth ? left + 5 : left - 5 - width;
        if (start < taken || start + width + 3 > x(markers[index + 1]?.[1] ?? Infinity)) return;
        pen.fillText(name, start, RULER + MARKERS / 2);
        taken = start + width;
    });
}

/** @param {Scale} scale @param {number} height */
function drawSpan({ x }, height) {
    const { span } = session;
    if (!span) return;
    pen.fillStyle = colour('chosen');
    pen.fillRect(x(span.from), 0, Math.max(2, x(span.to + 1) - x(span.from)), height);
}

/** @param {number} left @param {number} width @param {number} top @param {() => void} paint */
function within(left, width, top, paint) {
    pen.save();
    pen.beginPath();
    pen.rect(left, 0, width, canvas.height);
    pen.clip();
    pen.translate(0, top);
    paint();
    pen.restore();
}

const drawLanes = whenChanged(() => {
    const scale = currentScale();
    lanes = listLanes(scale);
    const names = lanes.map(({ label, detail }) => (detail ? `${label}: ${detail}` : label));
    canvas.ariaLabel = ['Timeline', ...names].join('\n');
    const height = lanes.reduce((sum, lane) => sum + lane.height, RULER + MARKERS + 8);
    const inPlot = (/** @type {number} */ top, /** @type {() => void} */ paint) =>
        within(GUTTER - 2, plotWidth() + MARGIN, top, paint);
    canvas.style.height = playhead.style.height = `${height}px`;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: '11px system-ui, sans-serif', textBaseline: 'middle' });
    inPlot(0, () => drawRuler(scale, height));
    let top = RULER + MARKERS;
    for (const lane of lanes) {
        within(0, GUTTER - 10, top + lane.height / 2, () => {
            pen.fillStyle = colour('text');
            pen.fillText(lane.label, 12, lane.detail ? -6 : 0);
            pen.fillStyle = colour('dim');
            pen.fillText(lane.detail ?? '', 12, 8);
        });
        inPlot(top, () => lane.draw(pen, scale));
        top += lane.height;
    }
    inPlot(0, () => {
        drawSpan(scale, height);
        drawMarkers(scale, height);
        if (session.parting !== undefined) rule('bad', scale.x(session.parting), 0, height, 2);
    });
});

function draw() {
    drawIsDue = false;
    const { from, to, x } = currentScale();
    const { sides, frame, span, parting, selected, watches } = session;
    drawLanes(
        [from, to, canvas.clientWidth, devicePixelRatio, plotTraffic.arrivals],
        [span, parting, selected, watches],
        sides.map((side) => [side.name, side.info.revision, side.stamp, side.shift, chosenSubject(side)?.key]),
    );
    playhead.hidden = frame + 1 <= from || frame >= to;
    playhead.style.translate = `${Math.round(x(frame + 0.5)) - 1}px`;
}

/** @param {MouseEvent} event */
function frameUnder({ clientX }) {
    const { from, to } = currentScale();
    return from + ((clientX - canvas.getBoundingClientRect().left - GUTTER) / plotWidth()) * (to - from);
}

/** @param {MouseEvent} event */
function laneUnder({ offsetY }) {
    let bottom = RULER + MARKERS;
    return offsetY < bottom ? undefined : lanes.find(({ height }) => offsetY < (bottom += height));
}

/** @param {PointerEvent} event */
function scrub(event) {
    canvas.setPointerCapture(event.pointerId);
    update({ playing: false });
    seek(Math.floor(frameUnder(event)));
    if (event.type === 'pointerdown') anchor = event.shiftKey ? session.frame : undefined;
    if (anchor !== undefined) selectSpan(anchor, session.frame);
}

/** @param {MouseEvent} event */
const isOnLabels = ({ offsetX }) => offsetX < GUTTER - 8;

canvas.onpointerdown = (/** @type {PointerEvent} */ event) => {
    isScrubbing = event.button === 0 && !isOnLabels(event);
    if (isScrubbing) scrub(event);
    else if (event.button === 0) laneUnder(event)?.choose?.();
};
canvas.onpointermove = (/** @type {PointerEvent} */ event) => {
    isScrubbing &&= Boolean(event.buttons & 1);
    if (isScrubbing) return scrub(event);
    const lane = isOnLabels(event) ? laneUnder(event) : undefined;
    canvas.title = lane?.hint ?? lane?.label ?? '';
    canvas.style.cursor = '';
    if (isOnLabels(event)) canvas.style.cursor = lane?.choose ? 'pointer' : 'default';
};
canvas.onwheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    const { from, to } = currentScale();
    const sideways = event.deltaX || (event.shiftKey ? event.deltaY : 0);
    view.from = from + (sideways / plotWidth()) * (to - from);
    zoom(sideways ? 1 : 1.002 ** event.deltaY, frameUnder(event));
};
canvas.after(playhead);
window.addEventListener('resize', repaint);

onPaint(() => {
    const { sides, frame } = session;
    if (!sides.length) return;
    if (view.sides !== sides) Object.assign(view, { from: 0, span: Infinity, sides });
    const { from, to } = currentScale();
    if (frame !== view.frame && (frame < from || frame >= to)) view.from = frame - (to - from) / 2;
    view.frame = frame;
    if (!drawIsDue) requestAnimationFrame(draw);
    drawIsDue = true;
});
