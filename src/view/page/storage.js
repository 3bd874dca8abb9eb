// Keeps the work on a page in the browser, for when the page is reloaded or opened again.

import { readMaze } from "./read.js";

/** @import { History, Work } from "./history.js" */
/** @import { Maze } from "./read.js" */

/** The states that are kept to undo, beside the first. */
const KEPT_STATES = 50;

export class Storage {
  #key;
  #first;

  /**
   * @param {string} data What the page was made with. Another page's work is another matter.
   * @param {Work} first
   */
  constructor(data, first) {
    let hash = 0;
    for (const letter of data) hash = (Math.imul(hash, 31) + letter.charCodeAt(0)) | 0;
    this.#key = `chemman 1 ${location.pathname} ${hash}`;
    this.#first = first;
  }

  /**
   * The states after the first, of which the last is the present one.
   * @returns {Work[]}
   */
  load() {
    const own = this.#first.maze;
    try {
      /** @type {{ texts: string[], states: (Omit<Work, "maze"> & { maze: number })[] }} */
      const { texts, states } = JSON.parse(localStorage.getItem(this.#key) ?? "");
      const mazes = [own, ...texts.map((text) => readMaze(text, own.climb))];
      return states.map((state) => ({ ...state, maze: mazes[state.maze] }));
    } catch {
      return [];
    }
  }

  /**
   * Saves whenever the page goes out of sight. If the browser refuses, it asks before leaving.
   * @param {History} history
   */
  watch(history) {
    const save = () => this.#save([...history.past, history.present].slice(1).slice(-KEPT_STATES));
    document.addEventListener("visibilitychange", save);
    window.addEventListener("beforeunload", (event) => {
      if (!save() && history.past.length > 0) event.preventDefault();
    });
  }

  /** @param {Work[]} works */
  #save(works) {
    const mazes = [...new Set([this.#first, ...works].map((work) => work.maze))];
    const states = works.map((work) => ({ ...work, maze: mazes.indexOf(work.maze) }));
    try {
      localStorage.setItem(
        this.#key,
        JSON.stringify({ texts: mazes.slice(1).map(textOf), states }),
      );
      return true;
    } catch {
      return false;
    }
  }
}

/** @param {Maze} maze */
function textOf({ width, height, tiles }) {
  return Array.from({ length: height }, (_, row) =>
    tiles.slice(row * width, (row + 1) * width),
  ).join("\n");
}
