// Undo and redo for all that the page holds.

/** @import { Maze } from "./read.js" */

/** @typedef {{ text: string, name: string }} Draft */
/** @typedef {"own" | "rival"} Role */

/**
 * The maze, the route to play with, and the one that it is compared to.
 * @typedef {{ mazeName: string, maze: Maze, own: Draft, rival: Draft | null }} Work
 */

export class History {
  /** @type {Work[]} */
  past = [];
  /** @type {Work[]} */
  future = [];
  /** The route that the last change was typed into. @type {Role | null} */
  #typedIn = null;

  /** @param {Work} present */
  constructor(present) {
    this.present = present;
  }

  /**
   * A spell of typing into one route counts as one change.
   * @param {Work} work
   * @param {Role | null} typedIn
   */
  change(work, typedIn) {
    if (!typedIn || typedIn !== this.#typedIn) this.past.push(this.present);
    [this.present, this.future, this.#typedIn] = [work, [], typedIn];
  }

  /**
   * @param {"undo" | "redo"} way
   * @returns {boolean} Whether there was anywhere to go.
   */
  travel(way) {
    const [from, to] = way === "undo" ? [this.past, this.future] : [this.future, this.past];
    const work = from.pop();
    if (!work) return false;
    to.push(this.present);
    [this.present, this.#typedIn] = [work, null];
    return true;
  }
}
