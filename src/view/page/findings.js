// What the solver has found about the page's own maze, and where two routes part.

/** @import { Maze } from "./read.js" */
/** @import { Walk } from "./rules.js" */

/**
 * What the moves up to a coin have lost. `move` is the last of them, counted from 1.
 * @typedef {{ move: number, place: number[], loss: number, isExact: boolean }} Loss
 */

/** @typedef {{ losses: Loss[], whole: string, path: string, order: string, isExact: boolean }} Review */

/**
 * @typedef {object} Findings
 * @property {number | null} bound
 * @property {string | null} stop Why the solver stopped short of a proof.
 * @property {{ name: string, moves: string, review: Review | null }[]} routes
 */

/**
 * What is known of one route.
 * @typedef {object} Notes
 * @property {number | null} bound
 * @property {string} caveat
 * @property {string} summary
 * @property {Loss[]} losses The worst first.
 */

/** @type {Record<string, string>} */
const STOPS = { "time-limit": "ran out of time", interrupted: "was interrupted" };

/**
 * A loss holds for as long as the moves up to it are those that were reviewed.
 * @param {Findings | null} findings
 * @param {string} moves
 * @returns {Notes}
 */
export function notesOn(findings, moves) {
  const { bound = null, stop = null, routes = [] } = findings ?? {};
  const weak = "so the bound may be well below the optimum, and the gap too large";
  const caveat = stop ? `The solver ${STOPS[stop] ?? "stopped short of a proof"}, ${weak}.` : "";
  const reviewed = routes.filter((route) => route.review);
  const [nearest] = reviewed
    .map((route) => ({ ...route, shared: sharedLength(route.moves, moves) }))
    .sort((a, b) => b.shared - a.shared || Number(b.moves === moves) - Number(a.moves === moves));
  if (!nearest?.review) return { bound, caveat, summary: "", losses: [] };
  const { whole, path, order, isExact } = nearest.review;
  const losses = nearest.review.losses.filter(({ move }) => move <= nearest.shared);
  const warning = isExact ? "" : "The review stopped early, so losses may be larger or missing. ";
  const words =
    nearest.moves === moves
      ? `It loses ${whole}: ${path} on its ways, and ${order} by its order of coins.`
      : `The review holds for the first ${nearest.shared} of its moves.`;
  return {
    bound,
    caveat,
    summary: warning + words,
    losses: losses.sort((a, b) => b.loss - a.loss),
  };
}

/** @param {Loss} loss */
export function lossLabel({ loss, isExact }) {
  return `${isExact ? "+" : "≥"}${loss}`;
}

/**
 * The last tile of the way that two walks share, and how many moves take the first one there. There
 * is none if they never part.
 * @param {Walk} own
 * @param {Walk} rival
 */
export function partingOf(own, rival) {
  const [ours, theirs] = [own, rival].map(({ cells }) =>
    [...cells.keys()].filter((move) => cells[move] !== cells[move - 1]),
  );
  const shared = sharedLength(
    ours.map((move) => own.cells[move]),
    theirs.map((move) => rival.cells[move]),
  );
  if (shared === Math.max(ours.length, theirs.length)) return null;
  return { cell: own.cells[ours[shared - 1]], move: ours[shared - 1] };
}

/**
 * @template T
 * @param {ArrayLike<T>} a
 * @param {ArrayLike<T>} b
 */
export function sharedLength(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/**
 * @param {Maze} a
 * @param {Maze} b
 */
export function isSameMaze(a, b) {
  return a.width === b.width && a.tiles === b.tiles;
}
