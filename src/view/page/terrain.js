// Draws the floor and the walls. The pen's unit is one tile.

import { clamp, penOf } from "./dom.js";
import { isWall } from "./rules.js";

/** @import { Maze } from "./read.js" */
/** @import { View } from "./camera.js" */

/** The columns and rows in sight, each up to but without the last. */
/** @typedef {{ left: number, top: number, right: number, bottom: number }} Sight */

/** Tiles of fewer pixels than this are plain squares, which keeps a large maze quick. */
export const DETAIL = 7;
const FLOOR = "#0c0e24";
const GRID = "#171a3a";
const WALL = "#141b5e";
const WALL_EDGE = "#3d55f5";
const TINY_WALL = [0x1e, 0x27, 0x7a, 0xff];

/**
 * @param {Maze} maze
 * @param {View} view
 * @returns {Sight} With a tile to spare on each side, so that walls join across the rim.
 */
export function sightOf(maze, { scale, left, top, width, height }) {
  return {
    left: clamp(Math.floor(-left / scale) - 1, 0, maze.width),
    top: clamp(Math.floor(-top / scale) - 1, 0, maze.height),
    right: clamp(Math.ceil((width - left) / scale) + 1, 0, maze.width),
    bottom: clamp(Math.ceil((height - top) / scale) + 1, 0, maze.height),
  };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Maze} maze
 * @param {View} view
 */
export function drawTerrain(pen, maze, view) {
  const sight = sightOf(maze, view);
  pen.fillStyle = FLOOR;
  pen.fillRect(0, 0, maze.width, maze.height);
  pen.strokeStyle = GRID;
  pen.lineWidth = 1 / view.scale;
  pen.strokeRect(0, 0, maze.width, maze.height);
  if (view.scale < DETAIL) {
    drawPlainWalls(pen, maze, sight, view.scale);
    return;
  }
  pen.fillStyle = GRID;
  for (let x = sight.left; x < sight.right; x++) pen.fillRect(x, 0, 1 / view.scale, maze.height);
  for (let y = sight.top; y < sight.bottom; y++) pen.fillRect(0, y, maze.width, 1 / view.scale);
  drawJoinedWalls(pen, maze, sight, view.scale);
}

/**
 * Paints each wall as a whole number of pixels, and lets the browser smooth that down to size.
 * @param {CanvasRenderingContext2D} pen
 * @param {Maze} maze
 * @param {Sight} sight
 * @param {number} scale
 */
function drawPlainWalls(pen, maze, { left, top, right, bottom }, scale) {
  const stride = Math.ceil(1 / (2 * scale));
  const [columns, rows] = [right - left, bottom - top].map((tiles) => Math.ceil(tiles / stride));
  if (columns === 0 || rows === 0) return;
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  const [colour] = new Uint32Array(Uint8Array.from(TINY_WALL).buffer);
  for (let y = 0; y < rows; y++) {
    const first = (top + y * stride) * maze.width + left;
    for (let x = 0; x < columns; x++) {
      if (isWall(maze, first + x * stride)) pixels[y * columns + x] = colour;
    }
  }
  const [small, large] = [1, Math.ceil(scale * devicePixelRatio)].map((side) => {
    const size = { width: columns * side, height: rows * side };
    return penOf(Object.assign(document.createElement("canvas"), size));
  });
  small.putImageData(image, 0, 0);
  large.imageSmoothingEnabled = false;
  large.drawImage(small.canvas, 0, 0, large.canvas.width, large.canvas.height);
  pen.drawImage(large.canvas, left, top, right - left, bottom - top);
}

/**
 * Strokes the lines between the walls' middles twice: wide in the colour of the edge, then
 * narrower. The holes that this leaves inside thick walls are filled last.
 * @param {CanvasRenderingContext2D} pen
 * @param {Maze} maze
 * @param {Sight} sight
 * @param {number} scale
 */
function drawJoinedWalls(pen, maze, { left, top, right, bottom }, scale) {
  /** @type {(x: number, y: number) => boolean} */
  const wall = (x, y) => x < right && y < bottom && isWall(maze, y * maze.width + x);
  /** @type {number[][]} */
  const bars = [];
  /** @type {number[][]} */
  const holes = [];
  for (let y = top; y < bottom; y++) {
    for (const [x, count] of runsOf(left, right, (x) => wall(x, y))) {
      if (count > 1 || !(wall(x, y - 1) || wall(x, y + 1))) bars.push([x, y, count - 1, 0]);
    }
    /** @param {number} x */
    const isBlock = (x) => wall(x, y) && wall(x + 1, y) && wall(x, y + 1) && wall(x + 1, y + 1);
    for (const [x, count] of runsOf(left, right, isBlock)) holes.push([x, y, count]);
  }
  for (let x = left; x < right; x++) {
    for (const [y, count] of runsOf(top, bottom, (y) => wall(x, y))) {
      if (count > 1) bars.push([x, y, 0, count - 1]);
    }
  }
  /** @type {(colour: string, reach: number) => void} */
  const paint = (colour, reach) => {
    pen.fillStyle = colour;
    // One call for each bar is far quicker than one path of them all.
    for (const [x, y, across, down] of bars) {
      pen.beginPath();
      pen.roundRect(x + 0.5 - reach, y + 0.5 - reach, across + 2 * reach, down + 2 * reach, reach);
      pen.fill();
    }
  };
  paint(WALL_EDGE, 0.4);
  paint(WALL, 0.4 - Math.max(0.06, 1 / scale));
  for (const [x, y, count] of holes) pen.fillRect(x + 0.5, y + 0.5, count, 1);
}

/**
 * The first place and the length of each longest run of places where `holds`.
 * @param {number} first
 * @param {number} end
 * @param {(place: number) => boolean} holds
 */
function* runsOf(first, end, holds) {
  for (let place = first; place < end; place++) {
    const start = place;
    while (place < end && holds(place)) place++;
    if (place > start) yield [start, place - start];
  }
}
