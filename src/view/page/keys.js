// The keyboard.

import { SPEEDS } from "./clock.js";
import { find, focusStage, notify, onPress, showHelp } from "./dom.js";
import { saveRoute } from "./files.js";
import { AHEAD } from "./rules.js";

/** @import { App } from "./app.js" */

export const ZOOM_STEP = 1.5;
const PAN_PIXELS = 80;
const ARROWS = ["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"];

/** @param {App} app */
export function listenForKeys(app) {
  document.addEventListener("keydown", (event) => {
    const action = isForControl(event) ? undefined : actionOf(app, event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  // The key caps are buttons too.
  for (const cap of document.querySelectorAll("button[data-key]")) {
    if (!(cap instanceof HTMLButtonElement)) continue;
    onPress(cap, () => actionOf(app, new KeyboardEvent("keydown", { key: cap.dataset.key }))?.());
  }
}

/**
 * Whether the control in focus has its own use for the key.
 * @param {KeyboardEvent} event
 */
function isForControl({ target, key, ctrlKey, metaKey }) {
  if (find("#help", HTMLDialogElement).open) return true;
  // The browser's own undo knows nothing of the changes that were made outside the box.
  const isUndo = (ctrlKey || metaKey) && /^[zy]$/i.test(key);
  if (target instanceof HTMLTextAreaElement) return key !== "Escape" && !isUndo;
  if (target instanceof HTMLInputElement) return [...ARROWS, "Home", "End"].includes(key);
  return target instanceof HTMLButtonElement && key === " ";
}

/**
 * @param {App} app
 * @param {KeyboardEvent} event
 * @returns {(() => void) | undefined}
 */
function actionOf(app, event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // Many layouts type brackets with AltGr, which may be reported as Ctrl and Alt.
  const isPlain = event.getModifierState("AltGraph");
  if (event.altKey && !isPlain) return undefined;
  if ((event.ctrlKey || event.metaKey) && !isPlain && !["z", "y", "s"].includes(key))
    return undefined;
  const heading = ARROWS.indexOf(key);
  if (heading >= 0) {
    const pan = () => app.camera.panBy(AHEAD[heading].map((unit) => unit * PAN_PIXELS));
    return event.shiftKey ? pan : () => app.go(heading);
  }
  const { clock } = app;
  /** @type {Record<string, () => void>} */
  const actions = {
    " ": () => clock.toggle(),
    ",": () => app.step(-1),
    ".": () => app.step(1),
    Home: () => clock.seek(0),
    End: () => clock.seek(Infinity),
    "[": () => clock.setSpeed(SPEEDS.indexOf(clock.speed) - 1),
    "]": () => clock.setSpeed(SPEEDS.indexOf(clock.speed) + 1),
    "+": () => app.zoomBy(ZOOM_STEP),
    "=": () => app.zoomBy(ZOOM_STEP),
    "-": () => app.zoomBy(1 / ZOOM_STEP),
    0: () => app.camera.fit(),
    n: () => app.toggle("numbers"),
    l: () => app.toggle("losses"),
    z: () => app.travel(event.shiftKey ? "redo" : "undo"),
    Backspace: () => app.travel("undo"),
    y: () => app.travel("redo"),
    Delete: () => app.clear(),
    s: () => saveRoute(app.work, "own"),
    "?": showHelp,
    Escape: () => {
      notify("");
      focusStage();
    },
  };
  return actions[key];
}
