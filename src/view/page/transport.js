// The bar below the board: play, step, scrub and speed.

import { SPEEDS } from "./clock.js";
import { find, focusStage, onClick, write } from "./dom.js";
import { movesAt, nameOf } from "./rules.js";

/** @import { Clock } from "./clock.js" */
/** @import { Maze } from "./read.js" */
/** @import { Route } from "./rules.js" */

const COMPASS = ["north", "east", "south", "west"];

export class Transport {
  #scrubber = find("#scrubber", HTMLInputElement);
  #speed = find("#speed", HTMLInputElement);
  #play = find("#play", HTMLButtonElement);
  #clock;

  /**
   * @param {Clock} clock
   * @param {(direction: number) => void} step
   */
  constructor(clock, step) {
    this.#clock = clock;
    this.#speed.max = String(SPEEDS.length - 1);
    this.#speed.addEventListener("input", () => clock.setSpeed(this.#speed.valueAsNumber));
    this.#scrubber.addEventListener("input", () => clock.seek(this.#scrubber.valueAsNumber));
    for (const slider of [this.#speed, this.#scrubber]) {
      slider.addEventListener("pointerup", focusStage);
    }
    onClick("#play", () => clock.toggle());
    onClick("#to-start", () => clock.seek(0));
    onClick("#to-end", () => clock.seek(Infinity));
    onClick("#back", () => step(-1));
    onClick("#forward", () => step(1));
  }

  /**
   * @param {Maze} maze
   * @param {Route} route
   */
  show(maze, { moves, walk }) {
    const { time, duration, speed, isPlaying } = this.#clock;
    const done = movesAt(walk, time);
    const progress = `move ${done} of ${moves.length}`;
    const place = `${nameOf(maze, walk.cells[done])}, heading ${COMPASS[walk.headings[done]]}`;
    write("#progress", `${progress}, cost ${walk.times[done]}`);
    write("#place", place);
    write("#pace", `${speed}/s`);
    this.#scrubber.max = String(duration);
    this.#scrubber.value = String(Math.floor(time));
    this.#scrubber.ariaValueText = progress;
    this.#scrubber.style.setProperty("--filled", `${(100 * time) / (duration || 1)}%`);
    this.#speed.value = String(SPEEDS.indexOf(speed));
    this.#speed.ariaValueText = `${speed} points a second`;
    this.#play.ariaLabel = isPlaying ? "Pause" : "Play";
  }
}
