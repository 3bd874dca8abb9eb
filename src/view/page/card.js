// A route's card: its verdict, its figures, and its text with the illegal move marked.

import { find, onClick, onPress, stamp, write } from "./dom.js";
import { lossLabel } from "./findings.js";
import { movesAt } from "./rules.js";

/** @import { Loss, Notes } from "./findings.js" */
/** @import { Maze } from "./read.js" */
/** @import { Route } from "./rules.js" */

const LISTED_LOSSES = 5;

export class Card {
  element = stamp("#card-template");
  input = find("textarea", HTMLTextAreaElement, this.element);
  /** A text area cannot mark a letter, so an invisible copy of its text lies behind it. */
  #mirror = find(".mirror", HTMLElement, this.element);
  #scroller = find(".editor", HTMLElement, this.element);
  #cursor = find(".cursor", HTMLElement, this.element);
  #cursorKey = "";
  #jump;

  /** @param {(move: number) => void} jump Shows the route after so many moves. */
  constructor(jump) {
    this.#jump = jump;
    onClick(".find-fault", () => this.#findFault(), this.element);
  }

  /** Goes to the marked letter and selects it, so that the next key mends it. */
  #findFault() {
    this.#jump(Infinity);
    const mark = find("mark", HTMLElement, this.#mirror);
    const at = mark.previousSibling?.textContent?.length ?? 0;
    this.input.focus({ preventScroll: true });
    this.input.setSelectionRange(at, at + (mark.textContent?.length ?? 0));
    this.#scroller.scrollTop = mark.offsetTop - this.#scroller.clientHeight / 2;
    this.#scroller.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {Maze} maze
   * @param {Route} route
   * @param {string} name
   * @param {Notes} notes
   */
  show(maze, route, name, { bound, caveat, summary, losses }) {
    const { verdict, score, counts, walk } = route;
    const gap = verdict === "valid" && bound !== null && score !== null ? score - bound : null;
    const costs = { steps: counts.steps, turns: counts.turns, climbs: maze.climb * counts.climbs };
    const fields = {
      name,
      verdict,
      reason: route.reason,
      caveat,
      summary,
      score: score ?? "–",
      coins: `${walk.collected.size} of ${maze.coins.length}`,
      bound: bound ?? "",
      gap: gap === null ? "–" : describeGap(gap, score ?? 0),
      ...counts,
    };
    for (const [field, text] of Object.entries(fields)) write(`.${field}`, text, this.element);
    for (const [part, cost] of Object.entries(costs)) {
      find(`.split [data-part=${part}]`, HTMLElement, this.element).style.flexGrow = String(cost);
    }
    this.element.dataset.verdict = verdict;
    this.element.classList.toggle("is-optimal", gap === 0);
    this.element.classList.toggle("has-bound", bound !== null);
    const worst = losses.slice(0, LISTED_LOSSES).map((loss) => this.#buttonFor(loss));
    find(".worst", HTMLElement, this.element).replaceChildren(...worst);
    this.#showText(route);
  }

  /** @param {Loss} loss */
  #buttonFor(loss) {
    const button = document.createElement("button");
    button.textContent = lossLabel(loss);
    button.title = button.ariaLabel = `Go to move ${loss.move}: ${lossLabel(loss)}`;
    onPress(button, () => this.#jump(loss.move));
    return button;
  }

  /** Makes the next frame bring the replay's move into sight, wherever the text has been scrolled. */
  refollow() {
    this.input.blur();
    this.#cursorKey = "";
  }

  /** @param {Route} route */
  #showText({ text, faultAt }) {
    if (this.input.value !== text) this.input.value = text;
    this.input.ariaInvalid = String(faultAt !== null);
    this.#cursorKey = "";
    // The last space keeps an empty last line open.
    if (faultAt === null) {
      this.#mirror.replaceChildren(`${text} `);
      return;
    }
    const [letter] = text.slice(faultAt, faultAt + 2);
    const mark = Object.assign(document.createElement("mark"), { textContent: letter });
    this.#mirror.replaceChildren(
      text.slice(0, faultAt),
      mark,
      `${text.slice(faultAt + letter.length)} `,
    );
  }

  /**
   * Underlines the move that was made last at `time`, and keeps it in sight.
   * @param {Route} route
   * @param {number} time
   */
  follow({ walk, offsets, faultAt }, time) {
    const done = movesAt(walk, time);
    const key = `${done} ${this.#mirror.clientWidth}`;
    if (key === this.#cursorKey) return;
    this.#cursorKey = key;
    const text = this.#mirror.firstChild;
    const range = document.createRange();
    const mark = this.#mirror.querySelector("mark");
    const isAtFault = mark && done === walk.cells.length - 1;
    const isShown = text && done > 0 && offsets[done - 1] < (faultAt ?? Infinity);
    this.#cursor.hidden = !isShown || Boolean(isAtFault);
    if (isAtFault) {
      range.selectNode(mark);
    } else if (isShown) {
      range.setStart(text, offsets[done - 1]);
      range.setEnd(text, offsets[done - 1] + 1);
    } else {
      return;
    }
    const [letter, sheet] = [range, this.#mirror].map((part) => part.getBoundingClientRect());
    const [left, top] = [letter.left - sheet.left, letter.top - sheet.top];
    this.#cursor.style.translate = `${left}px ${top}px`;
    const { scrollTop, clientHeight } = this.#scroller;
    const isHidden = top < scrollTop || top + letter.height > scrollTop + clientHeight;
    // While someone types, the caret decides what is in sight.
    if (isHidden && document.activeElement !== this.input) {
      this.#scroller.scrollTop = top - clientHeight / 2;
    }
  }
}

/**
 * @param {number} gap
 * @param {number} score
 */
function describeGap(gap, score) {
  if (gap === 0) return "0, optimal";
  const percent = (100 * gap) / score;
  return `${gap} (${percent < 0.01 ? "<0.01" : percent.toFixed(2)}%)`;
}
