// What the page shows of its work, and the actions that change it.

import { Board } from "./board.js";
import { Camera } from "./camera.js";
import { Card } from "./card.js";
import { Clock } from "./clock.js";
import { dismissError, find, notify, write } from "./dom.js";
import { isSameMaze, notesOn, partingOf } from "./findings.js";
import { listenForGestures } from "./gestures.js";
import { keystrokeOf } from "./history.js";
import { durationOf, headingOf, judge, movesAt, movesToward, nameOf, poseAt } from "./rules.js";
import { Transport } from "./transport.js";

/** @import { Findings, Loss } from "./findings.js" */
/** @import { History, Keystroke, Role, Work } from "./history.js" */
/** @import { Maze } from "./read.js" */
/** @import { Route } from "./rules.js" */

/**
 * A route with its board and its card.
 * @typedef {{ role: Role, route: Route, losses: Loss[], board: Board, card: Card }} Side
 */

export const NAMES = { own: "Your route", rival: "Second route" };

export class App {
  camera = new Camera(() => this.#requestFrame());
  clock = new Clock(() => this.#requestFrame());
  #transport = new Transport(this.clock, (direction) => this.step(direction));
  #stage = find("#stage", HTMLElement);
  /** The marks that are switched on, by the ids of their buttons. */
  #shows = { numbers: true, losses: true };
  #isFrameDue = false;
  /** The time at which the camera last looked for the Chem-Man. */
  #followedAt = 0;
  /** @type {ReturnType<typeof partingOf>} */
  #parting = null;
  /** The maze that the camera has framed. @type {Maze | null} */
  #framed = null;
  #history;
  #solved;

  /**
   * @param {History} history
   * @param {{ maze: Maze, findings: Findings }} solved The findings hold for that maze alone.
   */
  constructor(history, solved) {
    this.#history = history;
    this.#solved = solved;
    this.own = this.#addSide("own");
    this.rival = this.#addSide("rival");
    this.#refresh();
    this.clock.suitSpeed();
    new ResizeObserver(() => this.#arrange()).observe(this.#stage);
  }

  /**
   * @param {Role} role
   * @returns {Side}
   */
  #addSide(role) {
    const card = new Card((move) => this.jumpTo(side, move));
    const side = { role, route: judge(this.work.maze, ""), losses: [], board: new Board(), card };
    for (const { element } of [side.board, card]) element.classList.add(role);
    this.#stage.append(side.board.element);
    find("#cards", HTMLElement).append(card.element);
    /** @type {import("./gestures.js").Touches} */
    const touches = {
      tap: (pixel) => this.#touch(() => this.#tap(pixel)),
      swipe: (way) => this.#touch(() => this.go(headingOf(way))),
    };
    listenForGestures(side.board.surface, this.camera, role === "own" ? touches : undefined);
    card.input.ariaLabel = role === "own" ? "Route" : "Second route";
    card.input.addEventListener("input", (event) => {
      const text = card.input.value;
      const inputType = event instanceof InputEvent ? event.inputType : "";
      const keystroke = keystrokeOf(role, inputType, text.length - side.route.text.length);
      // A route that was changed is the user's own, whatever its name was.
      this.#change({ [role]: { text, name: NAMES[role] } }, keystroke);
    });
    return side;
  }

  get work() {
    return this.#history.present;
  }

  get #sides() {
    return this.work.rival ? [this.own, this.rival] : [this.own];
  }

  /**
   * Opens a maze, routes or both, as one change. Another maze begins with no routes.
   * @param {Partial<Work>} parts
   */
  open(parts) {
    const isNew = parts.maze && !isSameMaze(parts.maze, this.work.maze);
    const blank = isNew ? { own: { text: "", name: NAMES.own }, rival: null } : {};
    const dropsRoutes = isNew && (this.work.own.text || this.work.rival);
    this.#change({ ...blank, ...parts });
    this.clock.suitSpeed();
    if (dropsRoutes) notify("Undo brings the last maze back, with its routes");
  }

  closeRival() {
    this.#change({ rival: null });
    notify("Undo brings the second route back");
  }

  clear() {
    if (this.work.own.text) this.open({ own: { text: "", name: NAMES.own } });
  }

  /** @param {"undo" | "redo"} way */
  travel(way) {
    if (this.#history.travel(way)) this.#refresh();
    else notify(`Nothing to ${way}`);
  }

  /**
   * Goes straight on from where the replay stands, turning and climbing as needed.
   * @param {number} heading
   * @param {number} [tiles]
   */
  go(heading, tiles = 1) {
    const { walk, moves, faultAt } = this.own.route;
    const done = movesAt(walk, this.clock.time);
    const from = { cell: walk.cells[done], heading: walk.headings[done] };
    const added = movesToward(this.work.maze, from, heading, tiles);
    if (!added) {
      notify("That would leave the maze");
      return;
    }
    this.#change({ own: { text: moves.slice(0, done) + added, name: NAMES.own } });
    if (done < moves.length || faultAt !== null)
      notify("The rest of the route is replaced. Undo brings it back");
  }

  /**
   * A finger lands on the board too easily to cut a route, so it plays only at the route's end.
   * @param {() => void} play
   */
  #touch(play) {
    const { time, isPlaying } = this.clock;
    if (isPlaying || time < durationOf(this.own.route.walk)) {
      this.clock.seek(time);
      notify("Paused. To go another way from here, use the arrow buttons");
    } else if (this.own.route.faultAt !== null) {
      notify("Mend the marked letter first, or use the arrow buttons to replace the rest");
    } else {
      play();
    }
  }

  /**
   * Goes toward a point of the first board: all the way if it is in line, and else one tile.
   * @param {number[]} pixel
   */
  #tap(pixel) {
    const { scale } = this.camera.view(0);
    const way = this.#pixelOfPlayer().map((at, axis) => (pixel[axis] - at) / scale);
    const [across, along] = way.map((tiles) => Math.round(Math.abs(tiles))).sort((a, b) => a - b);
    if (along > 0) this.go(headingOf(way), across === 0 ? along : 1);
  }

  #pixelOfPlayer() {
    const { scale, left, top } = this.camera.view(0);
    const { x, y } = poseAt(this.work.maze, this.own.route.walk, this.clock.time);
    return [left + x * scale, top + y * scale];
  }

  /**
   * Goes one move back or forward. Past the end of the first route, the second one counts.
   * @param {number} direction
   */
  step(direction) {
    const { time } = this.clock;
    const targets = this.#sides.map(({ route: { walk } }) => {
      const done = movesAt(walk, time);
      if (direction > 0) return walk.times[done + 1];
      if (time > durationOf(walk)) return undefined;
      return walk.times[walk.times[done] < time ? done : done - 1];
    });
    this.clock.seek(targets.find((target) => target !== undefined) ?? time);
  }

  /**
   * Shows a route after so many moves, on its board and in its text.
   * @param {Side} side
   * @param {number} move
   */
  jumpTo({ route: { walk }, card }, move) {
    this.clock.seek(walk.times[move] ?? durationOf(walk));
    this.camera.closeIn();
    this.#followedAt = NaN;
    card.refollow();
  }

  jumpToParting() {
    if (this.#parting) this.jumpTo(this.own, this.#parting.move);
  }

  /**
   * Zooms about the Chem-Man if he is in sight, and else about the middle of the board.
   * @param {number} factor
   */
  zoomBy(factor) {
    const [{ width, height }, [x, y]] = [this.camera.view(0), this.#pixelOfPlayer()];
    this.camera.zoomBy(factor, x >= 0 && x <= width && y >= 0 && y <= height ? [x, y] : undefined);
    if (this.work.rival) this.#followedAt = NaN;
  }

  /** @param {"numbers" | "losses"} marks */
  toggle(marks) {
    this.#shows[marks] = !this.#shows[marks];
    find(`#${marks}`, HTMLButtonElement).ariaPressed = String(this.#shows[marks]);
    this.#requestFrame();
  }

  /**
   * @param {Partial<Work>} parts
   * @param {Keystroke} [keystroke]
   */
  #change(parts, keystroke) {
    this.#history.change({ ...this.work, ...parts }, keystroke);
    this.#refresh();
  }

  /** Shows the work as it is now, with the routes at their ends. */
  #refresh() {
    const { maze, mazeName, rival } = this.work;
    dismissError();
    document.title = `${mazeName} · chemman`;
    write("#maze-name", mazeName);
    write("#maze-size", `${maze.width} × ${maze.height}`);
    write("#maze-coins", `${maze.coins.length} ${maze.coins.length === 1 ? "coin" : "coins"}`);
    if (maze !== this.#framed) this.camera.frame((this.#framed = maze));
    const findings = isSameMaze(maze, this.#solved.maze) ? this.#solved.findings : null;
    for (const side of this.#sides) {
      const { text, name } = this.work[side.role] ?? this.work.own;
      side.route = judge(maze, text);
      const notes = notesOn(findings, side.route.moves);
      side.losses = notes.losses;
      side.card.show(maze, side.route, name, notes);
      side.board.caption(name, side.route);
    }
    this.#parting = rival && partingOf(this.own.route.walk, this.rival.route.walk);
    const place = this.#parting && nameOf(maze, this.#parting.cell);
    write("#parting", place ? `The routes part at ${place}` : "The routes take the same tiles");
    find("#parting", HTMLButtonElement).ariaDisabled = String(!place);
    find("#losses", HTMLButtonElement).hidden = !this.#sides.some(({ losses }) => losses.length);
    document.body.classList.toggle("is-comparing", rival !== null);
    find(".own .undo", HTMLButtonElement).ariaDisabled = String(!this.#history.canTravel("undo"));
    find(".own .redo", HTMLButtonElement).ariaDisabled = String(!this.#history.canTravel("redo"));
    this.clock.duration = Math.max(...this.#sides.map((side) => durationOf(side.route.walk)));
    this.#followedAt = NaN;
    this.clock.seek(Infinity);
    this.#arrange();
  }

  /** Puts two boards side by side or one above the other, whichever shows them larger. */
  #arrange() {
    const { clientWidth: width, clientHeight: height } = this.#stage;
    const stacked = this.camera.fittedScale([width, height / 2]);
    this.#stage.classList.toggle(
      "is-stacked",
      stacked > this.camera.fittedScale([width / 2, height]),
    );
    const { clientWidth, clientHeight } = this.own.board.surface;
    this.camera.resize([Math.max(clientWidth, 1), Math.max(clientHeight, 1)]);
  }

  #requestFrame() {
    if (this.#isFrameDue) return;
    this.#isFrameDue = true;
    requestAnimationFrame(() => {
      this.#drawFrame();
      this.#isFrameDue = false;
      if (this.clock.isPlaying) this.#requestFrame();
    });
  }

  #drawFrame() {
    this.clock.tick();
    const [{ maze }, { time }, { camera }] = [this.work, this.clock, this];
    if (time !== this.#followedAt) {
      const poses = this.#sides.map(({ route }) => poseAt(maze, route.walk, time));
      camera.reveal(poses.map(({ x, y }) => [x, y]));
      this.#followedAt = time;
    }
    this.#sides.forEach(({ route, losses, board, card }, index) => {
      card.follow(route, time);
      board.draw({
        maze,
        walk: route.walk,
        view: camera.view(index),
        time,
        isNumbered: this.#shows.numbers,
        losses: this.#shows.losses ? losses : [],
        parting: this.#parting?.cell,
      });
    });
    this.#transport.show(maze, this.own.route);
    write("#fit", `${Math.round(100 * camera.zoom)}%`);
  }
}
