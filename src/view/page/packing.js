// A history as the text that the browser stores. This is format 2.

import { sharedLength } from "./findings.js";
import { readMaze } from "./read.js";

/** @import { Draft, Work } from "./history.js" */
/** @import { Maze } from "./read.js" */

/**
 * What is kept of a page. `given` has the routes that the page was made with.
 * @typedef {{ states: Work[], at: number, given: string[] }} Kept
 */

/**
 * A route: its name, how many letters it shares with the same route one state earlier, and the rest.
 * @typedef {[string, number, string]} Edit
 */

/**
 * A maze is its place in `texts`, counted from 1, or 0 for the page's own.
 * @typedef {{ mazeName: string, maze: number, own: Edit, rival: Edit | null }} PackedWork
 */

/**
 * @param {Kept} kept
 * @param {Maze} pageMaze
 */
export function pack({ states, at, given }, pageMaze) {
  const mazes = [...new Set([pageMaze, ...states.map((work) => work.maze)])];
  /** @type {(draft: Draft, before?: Draft | null) => Edit} */
  const editOf = ({ name, text }, before) => {
    const old = before?.text ?? "";
    const shared = text.startsWith(old) ? old.length : sharedLength(text, old);
    return [name, shared, text.slice(shared)];
  };
  const packed = states.map(({ mazeName, maze, own, rival }, index) => ({
    mazeName,
    maze: mazes.indexOf(maze),
    own: editOf(own, states[index - 1]?.own),
    rival: rival && editOf(rival, states[index - 1]?.rival),
  }));
  return JSON.stringify({ texts: mazes.slice(1).map(textOf), states: packed, at, given });
}

/**
 * @param {string} text
 * @param {Maze} pageMaze
 * @returns {Kept}
 */
export function unpack(text, pageMaze) {
  /** @type {Omit<Kept, "states"> & { texts: string[], states: PackedWork[] }} */
  const { texts, states: packed, at, given } = JSON.parse(text);
  const mazes = mazesOf(texts, pageMaze);
  /** @type {(edit: Edit, before?: Draft | null) => Draft} */
  const draftOf = ([name, shared, rest], before) => ({
    name,
    text: (before?.text ?? "").slice(0, shared) + rest,
  });
  /** @type {Work[]} */
  const states = [];
  for (const { mazeName, maze, own, rival } of packed) {
    const before = states.at(-1);
    const drafts = {
      own: draftOf(own, before?.own),
      rival: rival && draftOf(rival, before?.rival),
    };
    states.push({ mazeName, maze: mazes[maze], ...drafts });
  }
  return { states, at, given };
}

/**
 * Format 1 has whole routes, and only the states after the page's first, up to the present one.
 * @param {string} text
 * @param {Work} first
 * @returns {Work[]}
 */
export function unpackFormat1(text, first) {
  /** @type {{ texts: string[], states: (Omit<Work, "maze"> & { maze: number })[] }} */
  const { texts, states } = JSON.parse(text);
  const mazes = mazesOf(texts, first.maze);
  return [first, ...states.map((state) => ({ ...state, maze: mazes[state.maze] }))];
}

/**
 * @param {string[]} texts
 * @param {Maze} pageMaze
 */
function mazesOf(texts, pageMaze) {
  return [pageMaze, ...texts.map((text) => readMaze(text, pageMaze.climb))];
}

/** @param {Maze} maze */
function textOf({ width, height, tiles }) {
  return Array.from({ length: height }, (_, row) =>
    tiles.slice(row * width, (row + 1) * width),
  ).join("\n");
}
