// Undo and redo for all that the page holds.

/** @import { Maze } from "./read.js" */

/** @typedef {{ text: string, name: string }} Draft */
/** @typedef {"own" | "rival"} Role */

/**
 * The maze, the route to play with, and the one that it is compared to.
 * @typedef {{ mazeName: string, maze: Maze, own: Draft, rival: Draft | null }} Work
 */

/**
 * A keystroke in a route's box. Those of one kind in a row are one change, up to the next that
 * replaces a selection.
 * @typedef {{ kind: string, replaces: boolean }} Keystroke
 */

export class History extends EventTarget {
  /** The kind of keystroke that made the last change, if one did. @type {string | undefined} */
  #kind;

  /**
   * @param {Work[]} states From the oldest to the newest.
   * @param {number} at The place of the present one. Redo leads to those after it.
   */
  constructor(states, at) {
    super();
    this.states = states;
    this.at = at;
  }

  get present() {
    return this.states[this.at];
  }

  /**
   * @param {Work} work
   * @param {Keystroke} [keystroke]
   */
  change(work, keystroke) {
    if (!keystroke || keystroke.replaces || keystroke.kind !== this.#kind) this.at++;
    this.states.splice(this.at, Infinity, work);
    this.#kind = keystroke?.kind;
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {"undo" | "redo"} way
   * @returns {boolean} Whether there was anywhere to go.
   */
  travel(way) {
    if (!this.canTravel(way)) return false;
    this.at += way === "undo" ? -1 : 1;
    this.#kind = undefined;
    this.dispatchEvent(new Event("change"));
    return true;
  }

  /** @param {"undo" | "redo"} way */
  canTravel(way) {
    return way === "undo" ? this.at > 0 : this.at < this.states.length - 1;
  }

  /**
   * Puts those of `works` that it lacks before its oldest state, where Undo reaches them.
   * @param {Work[]} works
   */
  include(works) {
    /** @param {Work} work */
    const key = ({ mazeName, own, rival }) => JSON.stringify([mazeName, own.text, rival?.text]);
    const known = new Set(this.states.map(key));
    const lacking = works.filter((work) => !known.has(key(work)));
    this.states = [...lacking, ...this.states];
    this.at += lacking.length;
  }
}

/**
 * What an edit of a route's box is, if it is a keystroke. Pasting, cutting and dropping are not.
 * @param {Role} role
 * @param {string} inputType
 * @param {number} growth By how many letters the text has grown.
 * @returns {Keystroke | undefined}
 */
export function keystrokeOf(role, inputType, growth) {
  if (/^insert(Text|CompositionText|LineBreak)$/.test(inputType))
    return { kind: `typing in ${role}`, replaces: growth !== 1 };
  if (inputType.startsWith("deleteContent"))
    return { kind: `deleting in ${role}`, replaces: growth !== -1 };
  return undefined;
}
