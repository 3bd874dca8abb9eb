// Keeps the work on a page in the browser, for when the page is reloaded or opened again.

import { isSameMaze } from "./findings.js";
import { History } from "./history.js";
import { pack, unpack, unpackFormat1 } from "./packing.js";

/** @import { Work } from "./history.js" */
/** @import { Kept } from "./packing.js" */

const SAVING_DELAY_MILLISECONDS = 200;

export class Storage {
  #first;
  #given;
  #key;
  #format1Key;
  /** What this tab last read or wrote. Anything else there is another tab's work. */
  #seen = "";
  #isUnsaved = false;
  /** What to tell the user about the work that came back. */
  news = "";

  /**
   * Work belongs to a file and its maze, so it outlasts writing the page again with other flags.
   * @param {string} data What the page was made with.
   * @param {Work} first
   */
  constructor(data, first) {
    this.#first = first;
    this.#given = [first.own, first.rival].flatMap((draft) => draft?.text || []);
    this.#key = `chemman 2 ${location.pathname} ${first.maze.width} ${hashOf(first.maze.tiles)}`;
    this.#format1Key = `chemman 1 ${location.pathname} ${hashOf(data)}`;
    const { states, at, given } = this.#load();
    this.history = new History(states, at);
    if (at > 0) this.news = "Your last changes are back. Undo takes them away again";
    this.#bringIn(given);
    this.#watch();
  }

  /** @returns {Kept} */
  #load() {
    try {
      this.#seen = localStorage.getItem(this.#key) ?? "";
      if (this.#seen) return unpack(this.#seen, this.#first.maze);
      const states = unpackFormat1(localStorage.getItem(this.#format1Key) ?? "", this.#first);
      return { states, at: states.length - 1, given: this.#given };
    } catch {
      return { states: [this.#first], at: 0, given: this.#given };
    }
  }

  /**
   * Shows the routes that the page has got since the work was saved. A single one stands beside a
   * route of the user's own.
   * @param {string[]} given The routes that it had then.
   */
  #bringIn(given) {
    const [first, { present, states }] = [this.#first, this.history];
    if (JSON.stringify(given) === JSON.stringify(this.#given)) return;
    const fresh = [first.own, first.rival].filter((it) => it?.text && !given.includes(it.text));
    const isUsers = ![...given, ...this.#given, ""].includes(present.own.text);
    if (isUsers && fresh.length === 0) return;
    const hasRoom = isUsers && fresh.length === 1 && isSameMaze(present.maze, first.maze);
    const undone = states.slice(this.history.at + 1);
    this.history.change(hasRoom ? { ...present, rival: fresh[0] } : first);
    this.history.include(undone);
    this.news = hasRoom
      ? "Your route is back, beside the page's new one. Undo brings back what was there"
      : "The page has changed. Undo brings your earlier work back";
  }

  /** A tab saves only after a change of its own. If the browser refuses, it asks before leaving. */
  #watch() {
    this.history.addEventListener("change", () => {
      this.#isUnsaved = true;
      setTimeout(() => this.#save(), SAVING_DELAY_MILLISECONDS);
    });
    document.addEventListener("visibilitychange", () => this.#save());
    window.addEventListener("beforeunload", (event) => {
      this.#save();
      if (this.#isUnsaved) event.preventDefault();
    });
  }

  /** Where room is short, the oldest states go first. */
  #save() {
    for (let share = 1; this.#isUnsaved && share > 0.001; share /= 4) {
      try {
        const stored = localStorage.getItem(this.#key);
        if (stored && stored !== this.#seen)
          this.history.include(unpack(stored, this.#first.maze).states);
        const at = Math.floor(this.history.at * share);
        const states = this.history.states.slice(this.history.at - at);
        const text = pack({ states, at, given: this.#given }, this.#first.maze);
        localStorage.setItem(this.#key, text);
        [this.#seen, this.#isUnsaved] = [text, false];
      } catch {
        // The next try keeps less.
      }
    }
  }
}

/** @param {string} text */
function hashOf(text) {
  let hash = 0;
  for (const letter of text) hash = (Math.imul(hash, 31) + letter.charCodeAt(0)) | 0;
  return hash;
}
