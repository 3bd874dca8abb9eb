// Which part of the maze the boards show. They zoom and pan together, and each follows its own route.

import { clamp } from "./dom.js";

// In CSS pixels.
const LARGEST_FITTED_TILE = 96;
const LARGEST_TILE = 192;
const SMALLEST_CLEAR_TILE = 10;
const RIM = 16;

/**
 * What a board shows: the pixels of a tile, where the maze's corner is, and the board's size.
 * @typedef {{ scale: number, left: number, top: number, width: number, height: number }} View
 */

export class Camera {
  /** The maze's size in tiles, and a board's size in pixels. */
  #maze = [1, 1];
  #screen = [1, 1];
  /** The place in the middle of each board, in tiles. */
  #centres = [
    [0.5, 0.5],
    [0.5, 0.5],
  ];
  /** 1 shows the whole maze. */
  zoom = 1;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /**
   * @param {number} board
   * @returns {View}
   */
  view(board) {
    const [[width, height], [x, y], scale] = [this.#screen, this.#centres[board], this.#scale];
    return { scale, left: width / 2 - x * scale, top: height / 2 - y * scale, width, height };
  }

  get #scale() {
    return this.fittedScale(this.#screen) * this.zoom;
  }

  /**
   * The pixels of a tile when the whole maze fills a board of this size.
   * @param {number[]} screen
   */
  fittedScale(screen) {
    const scales = screen.map((pixels, axis) => Math.max(pixels - 2 * RIM, 1) / this.#maze[axis]);
    return Math.min(...scales, LARGEST_FITTED_TILE);
  }

  /** @param {{ width: number, height: number }} maze */
  frame({ width, height }) {
    this.#maze = [width, height];
    this.fit();
  }

  /** @param {number[]} screen */
  resize(screen) {
    this.#screen = screen;
    this.panBy([0, 0]);
  }

  fit() {
    this.zoom = 1;
    this.panBy([0, 0]);
  }

  /**
   * @param {number} factor
   * @param {number[]} pixel The point of the board that stays where it is.
   */
  zoomBy(factor, pixel = this.#screen.map((side) => side / 2)) {
    const before = this.#scale;
    this.zoom = clamp(this.zoom * factor, 1, LARGEST_TILE / this.fittedScale(this.#screen));
    const growth = 1 / before - 1 / this.#scale;
    this.#move((at, axis) => at + (pixel[axis] - this.#screen[axis] / 2) * growth);
  }

  /** @param {number[]} pixels */
  panBy(pixels) {
    this.#move((at, axis) => at + pixels[axis] / this.#scale);
  }

  /** Zooms in as far as it takes to tell the tiles apart. */
  closeIn() {
    if (this.#scale < SMALLEST_CLEAR_TILE) this.zoomBy((2 * SMALLEST_CLEAR_TILE) / this.#scale);
  }

  /**
   * Centres each board's place if it is out of sight or nearly so. Jumping spares a redraw in every frame.
   * @param {number[][]} places
   */
  reveal(places) {
    this.#move((at, axis, board) => {
      const place = (places[board] ?? places[0])[axis];
      return Math.abs(at - place) * this.#scale > 0.42 * this.#screen[axis] ? place : at;
    });
  }

  /**
   * Moves each centre as near to where `to` puts it as keeps the maze in sight.
   * @param {(at: number, axis: number, board: number) => number} to
   */
  #move(to) {
    this.#centres = this.#centres.map((centre, board) =>
      centre.map((at, axis) => {
        const side = this.#maze[axis];
        const reach = Math.min((this.#screen[axis] / 2 - RIM) / this.#scale, side / 2);
        return clamp(to(at, axis, board), reach, side - reach);
      }),
    );
    this.#onChange();
  }
}
