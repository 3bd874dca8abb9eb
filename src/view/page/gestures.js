// The mouse and fingers on a board.

/** @import { Camera } from "./camera.js" */

/** A finger that moves fewer pixels than this taps, and one that moves more swipes. */
const TAP_PIXELS = 12;

/**
 * @typedef {object} Touches
 * @property {(pixel: number[]) => void} tap
 * @property {(pixels: number[]) => void} swipe
 */

/**
 * The wheel and a pinch zoom, and a drag pans. A finger also taps, and swipes if there is nothing to pan.
 * @param {HTMLElement} surface
 * @param {Camera} camera
 * @param {Touches} [touches]
 */
export function listenForGestures(surface, camera, touches) {
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  /** Where a finger came down, as long as it is the only one. @type {number[] | null} */
  let origin = null;
  let [isMouse, hasLeft] = [true, false];
  /** @param {MouseEvent} event */
  const pixelOf = (event) => {
    const box = surface.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  /** @type {(a: number[], b: number[]) => number} */
  const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  /** @param {WheelEvent} event */
  const onWheel = (event) => {
    event.preventDefault();
    const pixels =
      event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
    camera.zoomBy(2 ** (-pixels / 300), pixelOf(event));
  };
  surface.addEventListener("wheel", onWheel, { passive: false });
  surface.addEventListener("dblclick", (event) => isMouse && camera.zoomBy(2, pixelOf(event)));
  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixelOf(event));
    [isMouse, hasLeft] = [event.pointerType === "mouse", false];
    origin = !isMouse && pointers.size === 1 ? pixelOf(event) : null;
  });
  surface.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
  surface.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), pixelOf(event)];
    if (!from) return;
    const anchor = [...pointers.values()].find((other) => other !== from);
    pointers.set(event.pointerId, to);
    hasLeft ||= origin !== null && distance(origin, to) > TAP_PIXELS;
    if (anchor) camera.zoomBy((distance(to, anchor) + 1) / (distance(from, anchor) + 1), anchor);
    else camera.panBy([from[0] - to[0], from[1] - to[1]]);
  });
  surface.addEventListener("pointerup", (event) => {
    const [from, to] = [origin, pixelOf(event)];
    origin = null;
    if (from && !hasLeft) touches?.tap(to);
    else if (from && camera.zoom === 1) touches?.swipe([to[0] - from[0], to[1] - from[1]]);
  });
}
