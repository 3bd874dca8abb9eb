// Files in and out: the open buttons, dropping, pasting and saving.

import { find, notify, onClick } from "./dom.js";
import { otherKind } from "./kinds.js";
import { decode, readMaze, readRoute, withPlainLineEnds } from "./read.js";

/** @import { App } from "./app.js" */

/** @import { Role, Work } from "./history.js" */

/** @typedef {"maze" | "route" | "rival"} Purpose */

/** No maze within the limits is larger, even in UTF-16. */
const MAX_FILE_BYTES = 32 << 20;

/** @param {App} app */
export function listenForFiles(app) {
  for (const purpose of /** @type {Purpose[]} */ (["maze", "route", "rival"])) {
    const input = find(`#${purpose}-file`, HTMLInputElement);
    onClick(`#open-${purpose}`, () => input.click());
    input.addEventListener("change", () => {
      const files = [...(input.files ?? [])];
      // Otherwise choosing the same file again would do nothing.
      input.value = "";
      void openFiles(app, files, () => purpose);
    });
  }
  listenForDrops(app);
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text");
    if (!text || event.target instanceof HTMLTextAreaElement) return;
    const purpose = purposeOf("", text);
    const plain = withPlainLineEnds(text);
    // A slip is mended in the box, so a pasted route gets there whatever it holds.
    if (purpose === "route" && !otherKind(plain))
      app.open({ own: { name: "pasted route", text: plain.trim() } });
    else accept(app, [{ name: `pasted ${purpose}`, text, purpose }]);
  });
}

/** @param {App} app */
function listenForDrops(app) {
  /** @param {boolean} isOver */
  const hint = (isOver) => document.body.classList.toggle("is-drop-target", isOver);
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    hint(true);
  });
  document.addEventListener("dragleave", (event) => hint(event.relatedTarget !== null));
  document.addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    hint(false);
    if (files.length === 0) return;
    event.preventDefault();
    /** @type {Purpose[]} */
    const free = ["route", "rival"];
    if (event.target instanceof Element && event.target.closest(".rival")) free.reverse();
    void openFiles(app, files, (name, text) =>
      purposeOf(name, text) === "maze" ? "maze" : (free.shift() ?? "route"),
    );
  });
}

/**
 * @param {string} name
 * @param {string} text
 * @returns {Purpose}
 */
function purposeOf(name, text) {
  if (/\.out$/i.test(name)) return "route";
  const [tiles, moves] = [/[.#c]/gi, /[newfud]/gi].map((some) => text.match(some)?.length ?? 0);
  return /\.in$/i.test(name) || tiles > moves ? "maze" : "route";
}

/**
 * @param {App} app
 * @param {File[]} files
 * @param {(name: string, text: string) => Purpose} choose
 */
async function openFiles(app, files, choose) {
  const opened = [];
  for (const file of files) {
    try {
      if (file.size > MAX_FILE_BYTES) throw new Error("too large for a maze or a route");
      const text = decode(await file.arrayBuffer());
      opened.push({ name: file.name, text, purpose: choose(file.name, text) });
    } catch (error) {
      refuse(file.name, error);
      return;
    }
  }
  accept(app, opened);
}

/**
 * Opens all of the files, or none if one cannot be read or has no room.
 * @param {App} app
 * @param {{ name: string, text: string, purpose: Purpose }[]} files
 */
function accept(app, files) {
  /** @type {Partial<Work>} */
  const parts = {};
  const extra = files.filter(
    (it, at) => files.findIndex((first) => first.purpose === it.purpose) < at,
  );
  if (extra.length > 0) {
    const names = extra.map(({ name }) => name).join(", ");
    refuse(names, "there is room for one maze and two routes, so no file was opened");
    return;
  }
  for (const { name, text, purpose } of files) {
    const plain = withPlainLineEnds(text);
    try {
      if (purpose === "maze") {
        [parts.mazeName, parts.maze] = [name, readMaze(text, app.work.maze.climb)];
      } else {
        const { mistake } = readRoute(plain);
        if (mistake && !isMendable(plain)) throw new Error(mistake);
        parts[purpose === "route" ? "own" : "rival"] = { name, text: plain.trim() };
      }
    } catch (error) {
      const kind = otherKind(plain);
      refuse(
        name,
        kind ? `this page reads only Chem-Man files, and this seems to be ${kind}` : error,
      );
      return;
    }
  }
  if (files.length > 0) app.open(parts);
}

/**
 * Whether a text is a route with slips, as opposed to something else.
 * @param {string} text
 */
function isMendable(text) {
  const [moves, letters] = [/[neswfud]/gi, /\S/g].map((some) => text.match(some)?.length ?? 0);
  return 2 * moves >= letters && !otherKind(text);
}

/**
 * @param {string} name
 * @param {unknown} error
 */
function refuse(name, error) {
  notify(`${name}: ${error instanceof Error ? error.message : error}`, "error");
}

/**
 * Saves the moves and nothing else, because the official viewer accepts nothing else.
 * @param {Work} work
 * @param {Role} role
 */
export function saveRoute(work, role) {
  const { moves, mistake } = readRoute(work[role]?.text ?? "");
  if (mistake) {
    notify(`Not saved: ${mistake}`, "error");
    return;
  }
  const href = URL.createObjectURL(new Blob([moves], { type: "application/octet-stream" }));
  const stem = work.mazeName.replace(/\.[^.]*$/, "") || "route";
  const download = `${stem}${role === "own" ? "" : "-second"}.out`;
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
