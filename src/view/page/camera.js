// Which part of the maze the boards show, and how the mouse and fingers change that.

import { clamp } from "./dom.js";

// In CSS pixels.
const LARGEST_FITTED_TILE = 96;
const LARGEST_TILE = 192;
const RIM = 16;

/**
 * What a board shows: the pixels of a tile, where the maze's corner is, and the board's size.
 * @typedef {{ scale: number, left: number, top: number, width: number, height: number }} View
 */

export class Camera {
  /** The maze's size in tiles, and a board's size in pixels. */
  #maze = [1, 1];
  #screen = [1, 1];
  /** The place in the middle of the board, in tiles. */
  #centre = [0.5, 0.5];
  /** 1 shows the whole maze. */
  zoom = 1;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @returns {View} */
  get view() {
    const [[width, height], [x, y], scale] = [this.#screen, this.#centre, this.#scale];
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
    this.#moveTo(this.#centre);
  }

  fit() {
    this.zoom = 1;
    this.#moveTo(this.#centre);
  }

  /**
   * @param {number} factor
   * @param {number[]} pixel The point of the board that stays where it is.
   */
  zoomBy(factor, pixel = this.#screen.map((side) => side / 2)) {
    const before = this.#scale;
    this.zoom = clamp(this.zoom * factor, 1, LARGEST_TILE / this.fittedScale(this.#screen));
    const growth = 1 / before - 1 / this.#scale;
    this.#moveTo(
      this.#centre.map((at, axis) => at + (pixel[axis] - this.#screen[axis] / 2) * growth),
    );
  }

  /** @param {number[]} pixels */
  panBy(pixels) {
    this.#moveTo(this.#centre.map((at, axis) => at + pixels[axis] / this.#scale));
  }

  /**
   * Centres a place that is out of sight or nearly so. Jumping spares a redraw in every frame.
   * @param {number[]} place
   */
  reveal(place) {
    /** @type {(at: number, axis: number) => boolean} */
    const isFar = (at, axis) =>
      Math.abs(at - place[axis]) * this.#scale > 0.42 * this.#screen[axis];
    this.#moveTo(this.#centre.map((at, axis) => (isFar(at, axis) ? place[axis] : at)));
  }

  /**
   * Moves as near to `centre` as keeps the maze in sight.
   * @param {number[]} centre
   */
  #moveTo(centre) {
    this.#centre = centre.map((at, axis) => {
      const side = this.#maze[axis];
      const reach = Math.min((this.#screen[axis] / 2 - RIM) / this.#scale, side / 2);
      return clamp(at, reach, side - reach);
    });
    this.#onChange();
  }

  /**
   * Lets the wheel and a pinch zoom, and a drag pan.
   * @param {HTMLElement} surface
   */
  listenTo(surface) {
    /** @type {Map<number, number[]>} */
    const pointers = new Map();
    /** @param {MouseEvent} event */
    const pixelOf = (event) => {
      const box = surface.getBoundingClientRect();
      return [event.clientX - box.left, event.clientY - box.top];
    };
    /** @param {WheelEvent} event */
    const onWheel = (event) => {
      event.preventDefault();
      const pixels =
        event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
      this.zoomBy(2 ** (-pixels / 300), pixelOf(event));
    };
    surface.addEventListener("wheel", onWheel, { passive: false });
    surface.addEventListener("dblclick", (event) => this.zoomBy(2, pixelOf(event)));
    surface.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      surface.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, pixelOf(event));
    });
    surface.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
    surface.addEventListener("pointermove", (event) => {
      const [from, to] = [pointers.get(event.pointerId), pixelOf(event)];
      if (!from) return;
      const anchor = [...pointers.values()].find((other) => other !== from);
      pointers.set(event.pointerId, to);
      if (anchor) {
        const [near, far] = [from, to].map(
          ([x, y]) => Math.hypot(x - anchor[0], y - anchor[1]) + 1,
        );
        this.zoomBy(far / near, anchor);
      } else {
        this.panBy([from[0] - to[0], from[1] - to[1]]);
      }
    });
  }
}
