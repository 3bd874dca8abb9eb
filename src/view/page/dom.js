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
  find(selector, HTMLButtonElement, within).addEventListener("click", (event) => {
    // After a mouse click, Space should play and not press the same button again.
    if (event.detail > 0) find("#stage", HTMLElement).focus({ preventScroll: true });
    action();
  });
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
 * Shows a line over the board. An error stays until the next notice or until it is dismissed.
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
