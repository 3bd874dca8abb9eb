// Draws the trail, the coins and the markers. The pen's unit is one tile, of `scale` pixels.

import { AHEAD } from "./rules.js";
import { DETAIL } from "./terrain.js";

/** @import { Segment } from "./trail.js" */

const PAPER = "#070818";
const INK = "#eef0ff";
const COIN = "#ffc933";
const SPENT_COIN = "#62688f";
const PLAYER = "#ffe600";
const ALARM = "#ff4560";
const LOSS = "#c2410c";
/** The trail at its start, in its middle and at its end. */
const TRAIL = [
  [0x3f, 0xf0, 0xa6],
  [0x55, 0xcc, 0xff],
  [0xff, 0x70, 0xd4],
];
const SHADES = 48;
/** In pixels. Markers stay this large on the largest mazes, or nobody would find them. */
const SMALLEST_MARKER = 18;

/** @param {number} shade */
function trailColour(shade) {
  const along = (2 * shade) / SHADES;
  const half = Number(along > 1);
  const [from, to] = [TRAIL[half], TRAIL[half + 1]];
  return `rgb(${from.map((value, channel) => value + (to[channel] - value) * (along - half))})`;
}

/**
 * Draws segments as far as they are walked at `time`. On a wall the line is dotted.
 * @param {CanvasRenderingContext2D} pen
 * @param {Segment[]} segments
 * @param {{ time: number, duration: number, scale: number }} moment
 */
export function drawTrail(pen, segments, { time, duration, scale }) {
  const width = Math.max(0.1, 1.4 / scale);
  /** @param {Segment} segment */
  const shadeOf = (segment) => Math.floor((SHADES * segment.start) / duration);

  for (let index = 0; index < segments.length; index++) {
    const first = segments[index];
    /** @param {Segment | undefined} next */
    const goesOn = (next) =>
      next?.from === segments[index].to &&
      next.heading === first.heading &&
      next.raised === first.raised &&
      shadeOf(next) === shadeOf(first);
    while (goesOn(segments[index + 1])) index++;
    const { from, to, start, end } = segments[index];
    const share = time < end ? (time - start) / (end - start) : 1;
    const [x, y] = from.map((at, axis) => at + (to[axis] - at) * share);
    pen.fillStyle = trailColour(shadeOf(first));
    drawBar(pen, first.from, [x, y], width, first.raised && scale >= DETAIL);
  }
  if (scale < 2 * DETAIL) return;
  for (const segment of segments.filter(({ arrow, end }) => arrow && end <= time)) {
    const [[x, y], [dx, dy]] = [segment.to, AHEAD[segment.heading].map((d) => d * width * 1.3)];
    pen.fillStyle = trailColour(shadeOf(segment));
    pen.beginPath();
    pen.moveTo(x + 1.2 * dx, y + 1.2 * dy);
    pen.lineTo(x - dx - dy, y - dy + dx);
    pen.lineTo(x - dx + dy, y - dy - dx);
    pen.fill();
  }
}

/**
 * A level or upright line. Dots sit at fixed places, so a line can be drawn piece by piece.
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} width
 * @param {boolean} isDotted
 */
function drawBar(pen, from, to, width, isDotted) {
  const [left, top] = from.map((at, axis) => Math.min(at, to[axis]));
  const [across, down] = from.map((at, axis) => Math.abs(at - to[axis]));
  if (!isDotted) {
    // On whole pixels, bars can overlap and be drawn again without their edges changing.
    const { a: scale, e: originX, f: originY } = pen.getTransform();
    const side = Math.max(Math.round(width * scale), 1) / scale;
    /** @type {(at: number, origin: number) => number} */
    const snap = (at, origin) => (Math.round((at - side / 2) * scale + origin) - origin) / scale;
    const [x, y] = [snap(left, originX), snap(top, originY)];
    pen.fillRect(
      x,
      y,
      snap(left + across, originX) - x + side,
      snap(top + down, originY) - y + side,
    );
    return;
  }
  const [isLevel, perTile] = [across > down, 4];
  const first = isLevel ? left : top;
  for (let dot = Math.ceil(first * perTile); dot <= (first + across + down) * perTile; dot++) {
    drawDisc(pen, isLevel ? [dot / perTile, top] : [left, dot / perTile], 0.65 * width);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} centre
 * @param {number} radius
 * @param {string} [colour]
 */
function drawDisc(pen, [x, y], radius, colour) {
  if (colour) pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} centre
 * @param {number} size
 * @param {string} text
 */
function drawLabel(pen, [x, y], size, text) {
  // Browsers round tiny font sizes, so a large font is scaled down.
  pen.save();
  pen.translate(x, y);
  pen.scale(size / 32, size / 32);
  pen.fillStyle = INK;
  pen.fillText(text, 0, 11.5);
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} centre
 * @param {{ scale: number, isSpent: boolean, label: string, isSmall: boolean }} look
 */
export function drawCoin(pen, centre, { scale, isSpent, label, isSmall }) {
  const size = [1.3, 1.15, 0.9, 0.7, 0.55][Math.min(label.length, 5) - 1];

  const full = isSmall ? 0.23 : Math.max(Math.min(0.3 + 2 / scale, 0.44), 1.8 / scale);
  const isLabelled = size * full * scale >= 6;
  const radius = isSmall && !isLabelled ? 0.13 : full;
  if (isSpent) {
    // A little larger, because it is drawn over the bright coin.
    drawDisc(pen, centre, radius + 0.6 / scale, SPENT_COIN);
    if (isLabelled) drawLabel(pen, centre, size * radius, label);
    return;
  }
  drawDisc(pen, centre, radius, COIN);
  if (!isSmall && scale >= 3 * DETAIL) {
    drawDisc(pen, centre, 0.72 * radius, "#e39a12");
    drawDisc(pen, centre, 0.56 * radius, "#ffdf6b");
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} centre
 * @param {number} scale
 */
export function drawStart(pen, centre, scale) {
  const size = Math.max(1, SMALLEST_MARKER / scale);
  drawDisc(pen, centre, 0.38 * size, trailColour(0));
  drawDisc(pen, centre, 0.3 * size, PAPER);
  drawLabel(pen, centre, 0.42 * size, "S");
}

/**
 * The mouth shows the heading. On a wall the Chem-Man is nearer, so larger.
 * @param {CanvasRenderingContext2D} pen
 * @param {{ x: number, y: number, heading: number, height: number }} pose
 * @param {{ time: number, scale: number }} moment
 */
export function drawPlayer(pen, { x, y, heading, height }, { time, scale }) {
  const size = Math.max(1, SMALLEST_MARKER / scale) * (1 + 0.25 * height);
  const gape = 0.42 + 0.28 * Math.cos(2 * Math.PI * time);
  pen.save();
  pen.translate(x, y);
  pen.scale(size, size);
  pen.rotate(((heading - 1) * Math.PI) / 2);
  if (heading > 2.5) pen.scale(1, -1);
  drawDisc(pen, [0, 0], 0.38, PAPER);
  pen.beginPath();
  pen.moveTo(-0.08, 0);
  pen.arc(0, 0, 0.38, gape, -gape);
  pen.closePath();
  Object.assign(pen, { strokeStyle: PAPER, lineWidth: 0.08, fillStyle: PLAYER });
  pen.stroke();
  Object.assign(pen, { shadowColor: "#ffe60088", shadowBlur: 0.35 * size * scale });
  pen.fill();
  pen.shadowBlur = 0;
  drawDisc(pen, [0, -0.21], 0.05, PAPER);
  pen.restore();
}

/**
 * Rings the Chem-Man, and crosses out the way ahead of him.
 * @param {CanvasRenderingContext2D} pen
 * @param {{ x: number, y: number, heading: number }} pose
 * @param {number} scale
 */
export function drawFault(pen, { x, y, heading }, scale) {
  const size = Math.max(1, (1.6 * SMALLEST_MARKER) / scale);
  const [[dx, dy], arm] = [AHEAD[heading], 0.15];
  pen.save();
  pen.translate(x, y);
  pen.scale(size, size);
  Object.assign(pen, { strokeStyle: ALARM, lineWidth: 0.07 });
  pen.beginPath();
  pen.arc(0, 0, 0.56, 0, 2 * Math.PI);
  pen.stroke();
  pen.translate(0.56 * dx, 0.56 * dy);
  drawDisc(pen, [0, 0], 0.27, ALARM);
  pen.strokeStyle = INK;
  pen.beginPath();
  for (const side of [1, -1]) {
    pen.moveTo(-0.7 * arm, -0.7 * arm * side);
    pen.lineTo(0.7 * arm, 0.7 * arm * side);
  }
  pen.stroke();
  pen.restore();
}

/**
 * Rings a coin, and tags it with what the way there has lost.
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} centre
 * @param {string} label
 * @param {number} scale
 */
export function drawLoss(pen, [x, y], label, scale) {
  const [radius, height] = [Math.max(0.46, 5 / scale), Math.max(0.34, 16 / scale)];
  const [width, top] = [height * (0.4 + 0.48 * label.length), y - radius - height];
  Object.assign(pen, { strokeStyle: "#ff9450", lineWidth: 1.5 / scale, fillStyle: LOSS });
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.stroke();
  pen.beginPath();
  pen.roundRect(x - width / 2, top, width, height, height / 4);
  pen.fill();
  pen.stroke();
  drawLabel(pen, [x, top + height / 2], 0.78 * height, label);
}

/**
 * A diamond round the tile where two routes part.
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} centre
 * @param {number} scale
 */
export function drawParting(pen, [x, y], scale) {
  const radius = 0.7 * Math.max(1, SMALLEST_MARKER / scale);
  pen.beginPath();
  for (const [dx, dy] of AHEAD) pen.lineTo(x + radius * dx, y + radius * dy);
  pen.closePath();
  Object.assign(pen, { strokeStyle: INK, lineWidth: 2.5 / scale });
  pen.stroke();
}
