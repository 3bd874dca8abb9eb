// Starts the page with the data that `chemman view` put into it.

import { App, NAMES } from "./app.js";
import { find, notify, onClick, showHelp } from "./dom.js";
import { listenForFiles, saveRoute } from "./files.js";
import { listenForKeys, ZOOM_STEP } from "./keys.js";
import { readMaze } from "./read.js";
import { Storage } from "./storage.js";

/** @import { Findings } from "./findings.js" */

/**
 * `maze` is the text of its file, and `climb` holds for the mazes that are opened later too.
 * @typedef {Findings & { name: string, maze: string, climb: number }} PageData
 */

function main() {
  const { text } = find("#data", HTMLScriptElement);
  /** @type {PageData} */
  const data = JSON.parse(text);
  const maze = readMaze(data.maze, data.climb);
  const [own, rival] = data.routes.map(({ name, moves }) => ({ name, text: moves }));
  const first = {
    mazeName: data.name,
    maze,
    own: own ?? { text: "", name: NAMES.own },
    rival: rival ?? null,
  };
  const { history, news } = new Storage(text, first);
  const app = new App(history, { maze, findings: data });
  notify(news);
  listenForFiles(app);
  listenForKeys(app);
  onClick("#zoom-in", () => app.zoomBy(ZOOM_STEP));
  onClick("#zoom-out", () => app.zoomBy(1 / ZOOM_STEP));
  onClick("#fit", () => app.camera.fit());
  onClick("#numbers", () => app.toggle("numbers"));
  onClick("#losses", () => app.toggle("losses"));
  onClick("#parting", () => app.jumpToParting());
  onClick("#show-help", showHelp);
  onClick(".own .undo", () => app.travel("undo"));
  onClick(".own .redo", () => app.travel("redo"));
  onClick(".own .clear", () => app.clear());
  onClick(".rival .close", () => app.closeRival());
  for (const { role, card } of [app.own, app.rival]) {
    onClick(".save", () => saveRoute(app.work, role), card.element);
  }
  find("#notice", HTMLElement).addEventListener("click", () => notify(""));
}

main();
