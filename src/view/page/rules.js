// The rules of Chem-Man. The browser tests hold them to those of `chemman score`, word for word.

import { readRoute } from "./read.js";

/** @import { Maze } from "./read.js" */

const HEADINGS = "NESW";
/** Columns right and rows down, for each heading. */
export const AHEAD = [
  [0, -1],
  [1, 0],
  [0, 1],
  [-1, 0],
];
const COINS_NAMED = 10;

/**
 * The legal part of a route. Entry i of a list is the state after i moves.
 * @typedef {object} Walk
 * @property {number[]} cells
 * @property {number[]} headings
 * @property {number[]} times The cost so far, which is also the time on the replay's clock.
 * @property {Map<number, number>} collected From a coin's cell to its time, in order of collection.
 * @property {string | null} illegal Why the next move is illegal, if there is one.
 */

/**
 * @typedef {object} Route
 * @property {string} text As it was typed.
 * @property {string} moves
 * @property {number[]} offsets Where in the text each move stands.
 * @property {Walk} walk
 * @property {"valid" | "incomplete" | "invalid"} verdict
 * @property {string} reason Why the route is not valid.
 * @property {number | null} score None if the text holds a letter that is no move.
 * @property {{ steps: number, turns: number, climbs: number }} counts
 * @property {number | null} faultAt Where in the text the mistake stands.
 */

/**
 * @param {Maze} maze
 * @param {number} cell
 */
export function isWall(maze, cell) {
  return maze.tiles[cell] === "#";
}

/**
 * The column and the row of a cell, from 0.
 * @param {Maze} maze
 * @param {number} cell
 */
export function placeOf(maze, cell) {
  return [cell % maze.width, Math.floor(cell / maze.width)];
}

/**
 * @param {Maze} maze
 * @param {number} cell
 */
export function nameOf(maze, cell) {
  const [column, row] = placeOf(maze, cell);
  return `row ${row + 1}, column ${column + 1}`;
}

/**
 * The cell ahead and the one move that leads there, unless that would leave the maze.
 * @param {Maze} maze
 * @param {number} from
 * @param {number} heading
 */
function advance(maze, from, heading) {
  const [column, row] = placeOf(maze, from).map((at, axis) => at + AHEAD[heading][axis]);
  if (column < 0 || row < 0 || column >= maze.width || row >= maze.height) return null;
  const cell = row * maze.width + column;
  if (isWall(maze, from) === isWall(maze, cell)) return { cell, move: "F" };
  return { cell, move: isWall(maze, cell) ? "U" : "D" };
}

/**
 * The heading that is nearest to a way of so many columns and rows.
 * @param {number[]} way
 */
export function headingOf([x, y]) {
  if (Math.abs(x) > Math.abs(y)) return x > 0 ? 1 : 3;
  return y > 0 ? 2 : 0;
}

/**
 * The moves that go up to so many tiles in one heading, which are none at the maze's edge. Only the
 * first may be a climb, so that a slip of the finger costs little.
 * @param {Maze} maze
 * @param {{ cell: number, heading: number }} from
 * @param {number} heading
 * @param {number} tiles
 */
export function movesToward(maze, from, heading, tiles) {
  let [moves, next] = ["", advance(maze, from.cell, heading)];
  while (next && moves.length < tiles && (!moves || next.move === "F")) {
    moves += next.move;
    next = advance(maze, next.cell, heading);
  }
  return moves && (from.heading === heading ? "" : HEADINGS[heading]) + moves;
}

/**
 * @param {string} move
 * @param {boolean} isOnWall
 */
function whyIllegal(move, isOnWall) {
  if (move === "U") {
    return isOnWall ? "the Chem-Man is on a wall already" : "there is no wall ahead to climb";
  }
  if (move === "D") {
    return isOnWall ? "there is no floor ahead to climb down to" : "the Chem-Man is not on a wall";
  }
  return isOnWall
    ? "the wall ends ahead, and only D climbs down"
    : "a wall is ahead, and only U climbs it";
}

/**
 * @param {Maze} maze
 * @param {string} moves
 * @returns {Walk}
 */
function walkOf(maze, moves) {
  let [cell, heading, time] = [maze.start, 0, 0];
  /** @type {Walk} */
  const walk = { cells: [cell], headings: [0], times: [0], collected: new Map(), illegal: null };
  for (const move of moves) {
    if (HEADINGS.includes(move)) {
      heading = HEADINGS.indexOf(move);
    } else {
      const next = advance(maze, cell, heading);
      if (!next) return { ...walk, illegal: "it would leave the maze" };
      if (next.move !== move) return { ...walk, illegal: whyIllegal(move, isWall(maze, cell)) };
      cell = next.cell;
    }
    time += "UD".includes(move) ? maze.climb : 1;
    if (maze.tiles[cell] === "c" && !walk.collected.has(cell)) walk.collected.set(cell, time);
    walk.cells.push(cell);
    walk.headings.push(heading);
    walk.times.push(time);
  }
  return walk;
}

/**
 * The score counts every move, also those after an illegal one.
 * @param {Maze} maze
 * @param {string} text
 * @returns {Route}
 */
export function judge(maze, text) {
  const { moves, offsets, mistake } = readRoute(text);
  const walk = walkOf(maze, moves);
  const [steps, turns, climbs] = [/F/g, /[NESW]/g, /[UD]/g].map((m) => moves.match(m)?.length ?? 0);
  const score = steps + turns + maze.climb * climbs;
  const route = { text, moves, offsets, walk, score, counts: { steps, turns, climbs } };
  if (mistake) {
    const faultAt = offsets[moves.length];
    return { ...route, verdict: "invalid", reason: mistake, score: null, faultAt };
  }
  if (walk.illegal) {
    const index = walk.cells.length - 1;
    const move = `move ${index + 1} (${moves[index]}) at ${nameOf(maze, walk.cells[index])}`;
    const reason = `${move}: ${walk.illegal}`;
    return { ...route, verdict: "invalid", reason, faultAt: offsets[index] };
  }
  const left = maze.coins.filter((coin) => !walk.collected.has(coin));
  if (left.length === 0) return { ...route, verdict: "valid", reason: "", faultAt: null };
  const places = left.slice(0, COINS_NAMED).map((coin) => nameOf(maze, coin));
  if (left.length > COINS_NAMED) places.push("and more");
  const reason = `${left.length} ${left.length === 1 ? "coin" : "coins"} left: ${places.join("; ")}`;
  return { ...route, verdict: "incomplete", reason, faultAt: null };
}

/** @param {Walk} walk */
export function durationOf(walk) {
  return walk.times[walk.times.length - 1];
}

/**
 * How many moves are complete at `time`.
 * @param {Walk} walk
 * @param {number} time
 */
export function movesAt(walk, time) {
  let [low, high] = [0, walk.times.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (walk.times[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * The Chem-Man at `time`, which may be in the middle of a move: his place in tiles, his heading in
 * quarter turns from north, and his height from 0 on the floor to 1 on a wall.
 * @param {Maze} maze
 * @param {Walk} walk
 * @param {number} time
 */
export function poseAt(maze, walk, time) {
  const { cells, headings, times } = walk;
  const done = movesAt(walk, time);
  const next = Math.min(done + 1, cells.length - 1);
  const share = next > done ? (time - times[done]) / (times[next] - times[done]) : 0;
  /** @type {(from: number, to: number) => number} */
  const between = (from, to) => from + (to - from) * share;
  const [from, to] = [placeOf(maze, cells[done]), placeOf(maze, cells[next])];
  const shortTurn = ((headings[next] - headings[done] + 5) % 4) - 1;
  return {
    x: between(from[0], to[0]) + 0.5,
    y: between(from[1], to[1]) + 0.5,
    heading: headings[done] + shortTurn * share,
    height: between(Number(isWall(maze, cells[done])), Number(isWall(maze, cells[next]))),
  };
}
