// Undo and redo for a route.

/** @typedef {{ text: string, name: string }} Draft */

export class Drafts {
  /** @type {Draft[]} */
  #past = [];
  /** @type {Draft[]} */
  #future = [];
  #isTyping = false;

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /**
   * Keeps a draft that is about to be replaced. A spell of typing counts as one change.
   * @param {Draft} draft
   * @param {boolean} isTyping
   */
  keep(draft, isTyping) {
    if (!isTyping || !this.#isTyping) this.#past.push(draft);
    this.#future = [];
    this.#isTyping = isTyping;
  }

  /**
   * The draft before or after `current`, if there is one.
   * @param {Draft} current
   * @param {"undo" | "redo"} way
   */
  travel(current, way) {
    const [from, to] = way === "undo" ? [this.#past, this.#future] : [this.#future, this.#past];
    const draft = from.pop();
    if (draft) to.push(current);
    this.#isTyping = false;
    return draft;
  }
}
