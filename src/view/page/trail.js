// Lays a walk out as lines that do not hide each other. A straight stretch that shares an edge with
// another keeps to its right, one lane further out for each earlier pass.

import { AHEAD, isWall, placeOf } from "./rules.js";

/** @import { Maze } from "./read.js" */
/** @import { Walk } from "./rules.js" */

// Distances from the middle of a tile, in tiles.
const INNER_LANE = 0.15;
const OUTER_LANE = 0.42;
const LANE_SPACING = 0.17;

/**
 * @typedef {object} Step
 * @property {number} from
 * @property {number} to
 * @property {number} heading
 * @property {number} start
 * @property {number} end
 * @property {number} offset How far right of the middle it runs.
 */

/**
 * A straight piece of the line, in tiles, which is walked between two times.
 * @typedef {object} Segment
 * @property {number[]} from
 * @property {number[]} to
 * @property {number} start
 * @property {number} end
 * @property {number} heading
 * @property {boolean} raised Whether it lies on a wall.
 * @property {boolean} arrow Whether it ends in an arrowhead.
 */

/**
 * @param {Maze} maze
 * @param {Walk} walk
 * @returns {Segment[]}
 */
export function layTrail(maze, { cells, headings, times }) {
  /** @type {Step[]} */
  const steps = [];
  for (let move = 1; move < cells.length; move++) {
    const [from, to, start, end] = [cells[move - 1], cells[move], times[move - 1], times[move]];
    if (from !== to) steps.push({ from, to, start, end, heading: headings[move], offset: 0 });
  }
  assignLanes(steps);
  /** @type {Segment[]} */
  const segments = [];
  let from = steps.length > 0 ? onLane(maze, steps[0].from, steps[0], 0) : [];
  steps.forEach((step, index) => {
    /** @type {(to: number[], start: number, end: number, cell: number, heading: number) => void} */
    const add = (to, start, end, cell, heading) => {
      const arrow = index % 3 === 1 && cell === step.from;
      segments.push({ from, to, start, end, heading, raised: isWall(maze, cell), arrow });
      from = to;
    };
    const next = steps[index + 1] ?? step;
    const turn = (next.heading - step.heading + 4) % 4;
    // Where this lane meets the next. An about-turn goes round the middle of the tile.
    const beyond = [0, -next.offset, INNER_LANE, next.offset][turn];
    const halfTime = (step.start + step.end) / 2;
    add(onLane(maze, step.from, step, 0.5), step.start, halfTime, step.from, step.heading);
    add(onLane(maze, step.to, step, beyond), halfTime, step.end, step.to, step.heading);
    if (turn === 2) {
      add(
        onLane(maze, step.to, next, -beyond),
        step.end,
        step.end,
        step.to,
        (step.heading + 3) % 4,
      );
    }
  });
  return segments;
}

/**
 * The point in a step's lane that lies `along` tiles ahead of the middle of a cell.
 * @param {Maze} maze
 * @param {number} cell
 * @param {Step} step
 * @param {number} along
 */
function onLane(maze, cell, { heading, offset }, along) {
  const [[column, row], [x, y]] = [placeOf(maze, cell), AHEAD[heading]];
  return [column + 0.5 + x * along - y * offset, row + 0.5 + y * along + x * offset];
}

/** @param {Step[]} steps */
function assignLanes(steps) {
  /** @type {Map<number, number>} */
  const passes = new Map();
  /** @type {(cell: number, heading: number) => number} */
  const taken = (cell, heading) => passes.get(4 * cell + (heading % 4)) ?? 0;
  /** @type {Step[][]} */
  const stretches = [];
  steps.forEach((step, index) => {
    if (step.heading === steps[index - 1]?.heading) stretches[stretches.length - 1].push(step);
    else stretches.push([step]);
  });
  const lanes = stretches.map((stretch) => {
    const lane = stretch.reduce((most, step) => Math.max(most, taken(step.from, step.heading)), 0);
    for (const step of stretch) passes.set(4 * step.from + step.heading, lane + 1);
    return lane;
  });
  const outermost = lanes.reduce((most, lane) => Math.max(most, lane), 1);
  const spacing = Math.min(LANE_SPACING, (OUTER_LANE - INNER_LANE) / outermost);
  /** @param {Step} step */
  const isShared = ({ from, to, heading }) => taken(from, heading) + taken(to, heading + 2) > 1;
  stretches.forEach((stretch, index) => {
    if (!stretch.some(isShared)) return;
    for (const step of stretch) step.offset = INNER_LANE + spacing * lanes[index];
  });
}
