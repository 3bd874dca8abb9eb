// Small helpers for the document.

const NOTICE_MILLISECONDS = 2500;

/**
 * The element that `selector` finds, which must be of the class `kind`.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @param {ParentNode} [within]
 * @returns {T}
 */
export function find(selector, kind, within = document) {
  const element = within.querySelector(selector);
  if (element instanceof kind) return element;
  throw new Error(`the page has no ${selector}`);
}

/**
 * A new copy of the element in a template.
 * @param {string} selector
 */
export function stamp(selector) {
  const { content } = find(selector, HTMLTemplateElement);
  return find("*", HTMLElement, document.importNode(content, true));
}

/**
 * Sets an element's text. The same text is left alone, so that screen readers do not repeat it.
 * @param {string} selector
 * @param {string | number} text
 * @param {ParentNode} [within]
 */
export function write(selector, text, within = document) {
  const element = find(selector, HTMLElement, within);
  if (element.textContent !== String(text)) element.textContent = String(text);
}

/**
 * @param {string} selector
 * @param {() => void} action
 * @param {ParentNode} [within]
 */
export function onClick(selector, action, within = document) {
  onPress(find(selector, HTMLButtonElement, within), action);
}

/**
 * @param {HTMLButtonElement} button
 * @param {() => void} action
 */
export function onPress(button, action) {
  button.addEventListener("click", (event) => {
    if (event.detail > 0) focusStage();
    action();
  });
}

/** After a click on a control, the keys should play and not work that control. */
export function focusStage() {
  find("#stage", HTMLElement).focus({ preventScroll: true });
}

export function showHelp() {
  const help = find("#help", HTMLDialogElement);
  help.showModal();
  help.scrollTop = 0;
}

/** @param {HTMLCanvasElement} canvas */
export function penOf(canvas) {
  const pen = canvas.getContext("2d");
  if (pen) return pen;
  throw new Error("this browser cannot draw on a canvas");
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

let noticeTimer = 0;

/**
 * Shows a line over the board. An error stays until the next notice, change or click on it.
 * @param {string} text Empty to hide the notice.
 * @param {"hint" | "error"} [kind]
 */
export function notify(text, kind = "hint") {
  const notice = find("#notice", HTMLElement);
  notice.textContent = text;
  notice.className = kind;
  clearTimeout(noticeTimer);
  if (text && kind === "hint") noticeTimer = setTimeout(() => notify(""), NOTICE_MILLISECONDS);
}

export function dismissError() {
  if (find("#notice", HTMLElement).className === "error") notify("");
}
