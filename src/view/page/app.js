// The page's state, and the actions that change it.

import { Board } from "./board.js";
import { Camera } from "./camera.js";
import { Card } from "./card.js";
import { Clock } from "./clock.js";
import { find, notify, write } from "./dom.js";
import { Drafts } from "./history.js";
import { advance, durationOf, HEADINGS, judge, movesAt, poseAt } from "./rules.js";
import { Transport } from "./transport.js";

/** @import { Draft } from "./history.js" */
/** @import { Maze } from "./read.js" */
/** @import { Route } from "./rules.js" */

/**
 * A route with its board and its card.
 * @typedef {{ name: string, route: Route, isOpen: boolean, board: Board, card: Card }} Side
 */

const OWN_NAME = "Your route";

export class App {
  camera = new Camera(() => this.#requestFrame());
  clock = new Clock(() => this.#requestFrame());
  #transport = new Transport(this.clock, (direction) => this.step(direction));
  #drafts = new Drafts();
  #stage = find("#stage", HTMLElement);
  #isNumbered = true;
  #isFrameDue = false;
  /** The time at which the camera last looked for the Chem-Man. */
  #followedAt = 0;
  #proven;

  /**
   * @param {string} name
   * @param {Maze} maze
   * @param {number | null} bound It holds for this maze alone.
   */
  constructor(name, maze, bound) {
    this.mazeName = name;
    this.maze = maze;
    this.#proven = { maze, bound };
    /** The route to play with, and the one that it is compared to. */
    this.own = this.#addSide("own");
    this.rival = this.#addSide("rival");
    this.openMaze(name, maze);
    new ResizeObserver(() => this.#arrange()).observe(this.#stage);
  }

  /**
   * @param {"own" | "rival"} role
   * @returns {Side}
   */
  #addSide(role) {
    const [board, card, route] = [new Board(), new Card(), judge(this.maze, "")];
    const side = { name: OWN_NAME, route, isOpen: role === "own", board, card };
    for (const { element } of [board, card]) element.classList.add(role);
    this.#stage.append(board.element);
    find("#cards", HTMLElement).append(card.element);
    this.camera.listenTo(board.surface);
    card.input.ariaLabel = role === "own" ? "Route" : "Second route";
    card.input.addEventListener("input", () => this.#edit(side, card.input.value, true));
    return side;
  }

  get #sides() {
    return [this.own, this.rival].filter((side) => side.isOpen);
  }

  /** @returns {Draft} */
  get #draft() {
    return { text: this.own.route.text, name: this.own.name };
  }

  /**
   * @param {string} name
   * @param {Maze} maze
   */
  openMaze(name, maze) {
    const isNew = !isSameMaze(maze, this.maze);
    this.mazeName = name;
    document.title = `${name} · chemman`;
    write("#maze-name", name);
    write("#maze-size", `${maze.width} × ${maze.height}`);
    write("#maze-coins", `${maze.coins.length} ${maze.coins.length === 1 ? "coin" : "coins"}`);
    this.camera.frame(maze);
    if (isNew) {
      this.maze = maze;
      this.rival.isOpen = false;
      this.openRoute(this.own, { text: "", name: OWN_NAME });
    } else {
      this.#refresh();
    }
  }

  /**
   * @param {Side} side
   * @param {Draft} draft
   */
  openRoute(side, draft) {
    if (side === this.own && side.route.text !== draft.text) this.#drafts.keep(this.#draft, false);
    this.#set(side, draft);
    this.clock.suitSpeed();
  }

  /**
   * Sets the routes that the page was made with. They are no change to undo.
   * @param {Draft[]} drafts
   */
  begin([own, rival]) {
    if (own) this.#set(this.own, own);
    if (rival) this.#set(this.rival, rival);
    this.clock.suitSpeed();
  }

  closeRival() {
    this.rival.isOpen = false;
    this.#refresh();
  }

  clear() {
    this.openRoute(this.own, { text: "", name: OWN_NAME });
  }

  /** @param {"undo" | "redo"} way */
  travel(way) {
    const draft = this.#drafts.travel(this.#draft, way);
    if (draft) this.#set(this.own, draft);
    else notify(`Nothing to ${way}`);
  }

  /**
   * Goes one tile from where the replay stands, turning and climbing as needed.
   * @param {number} heading
   */
  go(heading) {
    const { walk, moves } = this.own.route;
    const done = movesAt(walk, this.clock.time);
    const next = advance(this.maze, walk.cells[done], heading);
    if (!next) {
      notify("That would leave the maze");
      return;
    }
    if (done < moves.length) notify("The rest of the route is replaced. Z brings it back");
    const turn = walk.headings[done] === heading ? "" : HEADINGS[heading];
    this.#edit(this.own, moves.slice(0, done) + turn + next.move, false);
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
   * Zooms about the Chem-Man if he is in sight, and else about the middle of the board.
   * @param {number} factor
   */
  zoomBy(factor) {
    const { scale, left, top, width, height } = this.camera.view;
    const pose = poseAt(this.maze, this.own.route.walk, this.clock.time);
    const [x, y] = [left + pose.x * scale, top + pose.y * scale];
    this.camera.zoomBy(factor, x >= 0 && x <= width && y >= 0 && y <= height ? [x, y] : undefined);
  }

  toggleNumbers() {
    this.#isNumbered = !this.#isNumbered;
    find("#numbers", HTMLButtonElement).ariaPressed = String(this.#isNumbered);
    this.#requestFrame();
  }

  /**
   * A route that was changed is the user's own, whatever its name was.
   * @param {Side} side
   * @param {string} text
   * @param {boolean} isTyping
   */
  #edit(side, text, isTyping) {
    if (side === this.own) this.#drafts.keep(this.#draft, isTyping);
    this.#set(side, { text, name: side === this.own ? OWN_NAME : "Second route" });
  }

  /**
   * @param {Side} side
   * @param {Draft} draft
   */
  #set(side, { text, name }) {
    Object.assign(side, { name, route: judge(this.maze, text), isOpen: true });
    this.#refresh();
  }

  /** Shows the routes as they are now, at their ends. */
  #refresh() {
    const bound = isSameMaze(this.maze, this.#proven.maze) ? this.#proven.bound : null;
    for (const { name, route, board, card } of this.#sides) {
      card.show(this.maze, route, name, bound);
      write(".name", name, board.element);
      write(".score", route.score ?? "–", board.element);
    }
    document.body.classList.toggle("is-comparing", this.rival.isOpen);
    find(".own .undo", HTMLButtonElement).ariaDisabled = String(!this.#drafts.canUndo);
    find(".own .redo", HTMLButtonElement).ariaDisabled = String(!this.#drafts.canRedo);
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
    const { maze, camera } = this;
    const { time } = this.clock;
    if (time !== this.#followedAt) {
      const { x, y } = poseAt(maze, this.own.route.walk, time);
      camera.reveal([x, y]);
      this.#followedAt = time;
    }
    for (const { route, board, card } of this.#sides) {
      card.follow(route, time);
      board.draw({ maze, walk: route.walk, view: camera.view, time, isNumbered: this.#isNumbered });
    }
    this.#transport.show(maze, this.own.route);
    write("#fit", `${Math.round(100 * camera.zoom)}%`);
  }
}

/**
 * @param {Maze} a
 * @param {Maze} b
 */
function isSameMaze(a, b) {
  return a.width === b.width && a.tiles === b.tiles;
}
