// A maze with a route on it. It is a stack of canvases, so that a frame redraws only what changed.

import { find, penOf, stamp, write } from "./dom.js";
import { lossLabel } from "./findings.js";
import { durationOf, placeOf, poseAt } from "./rules.js";
import {
  drawCoin,
  drawFault,
  drawLoss,
  drawParting,
  drawPlayer,
  drawStart,
  drawTrail,
} from "./sprites.js";
import { drawTerrain, sightOf } from "./terrain.js";
import { layTrail } from "./trail.js";

/** @import { View } from "./camera.js" */
/** @import { Maze } from "./read.js" */
/** @import { Loss } from "./findings.js" */
/** @import { Route, Walk } from "./rules.js" */
/** @import { Segment } from "./trail.js" */

/**
 * @typedef {object} Frame
 * @property {Maze} maze
 * @property {Walk} walk
 * @property {View} view
 * @property {number} time
 * @property {boolean} isNumbered
 * @property {Loss[]} losses The worst first.
 * @property {number | undefined} parting The cell at which two routes part.
 */

// Beyond these numbers a layer is added to and not redrawn, at the price of slightly harder edges.
const QUICK_SEGMENTS = 600;
const QUICK_COINS = 60;
/** More would hide the route. Zooming in shows the lesser ones. */
const MARKED_LOSSES = 30;

export class Board {
  element = stamp("#board-template");
  surface = find(".surface", HTMLElement, this.element);
  #pens = [...this.surface.querySelectorAll("canvas")].map(penOf);
  /** @type {Segment[]} */
  #segments = [];
  #isCrowded = false;
  /** What the canvases show now. @type {(Frame & { key: string }) | null} */
  #shown = null;

  /**
   * Only a valid route's score stands alone.
   * @param {string} name
   * @param {Route} route
   */
  caption(name, { verdict, score }) {
    const words = { valid: score, incomplete: `${score}, incomplete`, invalid: "invalid" };
    write(".name", name, this.element);
    write(".score", words[verdict] ?? "", this.element);
    this.element.dataset.verdict = verdict;
  }

  /** @param {Frame} frame */
  draw(frame) {
    const { maze, walk, view, time } = frame;
    const [terrain, trail, coins, actors] = this.#pens;
    const [before, key] = [this.#shown, JSON.stringify([view, devicePixelRatio])];
    const hasMoved = before?.key !== key || before.maze !== maze;
    if (before?.walk !== walk) this.#segments = layTrail(maze, walk);
    if (before?.maze !== maze) {
      // Coins on most tiles would hide the trail, so there they are small.
      const open = maze.tiles.replaceAll("#", "").length;
      this.#isCrowded = maze.coins.length > 12 && 2 * maze.coins.length > open;
    }
    if (hasMoved) drawTerrain(cleared(terrain, view), maze, view);
    const goesOn =
      !hasMoved &&
      before.walk === walk &&
      before.isNumbered === frame.isNumbered &&
      before.time <= time;
    const since = goesOn ? before.time : null;
    this.#drawTrail(trail, frame, this.#segments.length > QUICK_SEGMENTS ? since : null);
    this.#drawCoins(coins, frame, maze.coins.length > QUICK_COINS ? since : null);
    const pose = poseAt(maze, walk, time);
    drawStart(cleared(actors, view), middleOf(maze, maze.start), view.scale);
    if (frame.parting !== undefined) drawParting(actors, middleOf(maze, frame.parting), view.scale);
    drawPlayer(actors, pose, { time: Math.min(time, durationOf(walk)), scale: view.scale });
    const isSeen = seenIn(maze, view);
    const due = frame.losses.filter(({ move, place }) => walk.times[move] <= time && isSeen(place));
    for (const loss of due.slice(0, MARKED_LOSSES).reverse()) {
      drawLoss(
        actors,
        loss.place.map((at) => at + 0.5),
        lossLabel(loss),
        view.scale,
      );
    }
    if (walk.illegal && time >= durationOf(walk)) drawFault(actors, pose, view.scale);
    this.#shown = { ...frame, key };
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Frame} frame
   * @param {number | null} since The time up to which the canvas is right, if it is.
   */
  #drawTrail(pen, { maze, walk, view, time }, since) {
    if (since === time) return;
    if (since === null) cleared(pen, view);
    const isSeen = seenIn(maze, view);
    const due = this.#segments.filter(
      ({ start, end, from }) => start < time && end >= (since ?? 0) && isSeen(from),
    );
    drawTrail(pen, due, { time, duration: durationOf(walk), scale: view.scale });
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Frame} frame
   * @param {number | null} since
   */
  #drawCoins(pen, { maze, walk, view, time, isNumbered }, since) {
    const [isSeen, look] = [seenIn(maze, view), { scale: view.scale, isSmall: this.#isCrowded }];
    if (since === null) {
      cleared(pen, view);
      for (const cell of maze.coins) {
        const centre = middleOf(maze, cell);
        const isLeft = (walk.collected.get(cell) ?? Infinity) > time;
        if (isLeft && isSeen(centre)) drawCoin(pen, centre, { ...look, isSpent: false, label: "" });
      }
    }
    let number = 0;
    for (const [cell, when] of walk.collected) {
      if (when > time) break;
      const [centre, label] = [middleOf(maze, cell), String(++number)];
      if (when <= (since ?? 0) || !isSeen(centre)) continue;
      drawCoin(pen, centre, { ...look, isSpent: true, label: isNumbered ? label : "" });
    }
  }
}

/**
 * @param {Maze} maze
 * @param {number} cell
 */
function middleOf(maze, cell) {
  return placeOf(maze, cell).map((at) => at + 0.5);
}

/**
 * @param {Maze} maze
 * @param {View} view
 * @returns {(place: number[]) => boolean}
 */
function seenIn(maze, view) {
  const { left, top, right, bottom } = sightOf(maze, view);
  return ([x, y]) => x >= left && x <= right && y >= top && y <= bottom;
}

/**
 * Empties a pen's canvas, fits it to the view, and makes a tile the pen's unit.
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 */
function cleared(pen, view) {
  const [scale, left, top] = [view.scale, view.left, view.top].map((n) => n * devicePixelRatio);
  const [width, height] = [view.width, view.height].map((n) => Math.round(n * devicePixelRatio));
  if (pen.canvas.width !== width || pen.canvas.height !== height) {
    Object.assign(pen.canvas, { width, height });
  }
  pen.resetTransform();
  pen.clearRect(0, 0, width, height);
  pen.setTransform(scale, 0, 0, scale, left, top);
  pen.font = 'bold 32px ui-monospace, "DejaVu Sans Mono", Menlo, Consolas, monospace';
  return Object.assign(pen, { lineCap: "round", lineJoin: "round", textAlign: "center" });
}
