// What the browser tests share: the program, one browser, and pages that must stay silent.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const EXAMPLE = "mazes/example1.in";
/** Two valid routes of the example: the best one, and one that climbs. */
export const BEST = "EFFFFFFFSFFFWFFFFFFNF";
export const CLIMBING = "SUDEFSFEFFFF";

const folder = mkdtempSync(join(tmpdir(), "chemman-browser-"));
let browser;
let pages = 0;

before(async () => {
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

export function chemman(args, input = "") {
  return spawnSync(process.env.CHEMMAN, args, { cwd: ROOT, input, encoding: "utf8" });
}

/** Writes a file that is removed after the tests, and returns its path. */
export function scratch(name, contents) {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  return path;
}

/** Runs `chemman view ARGS` into the file at `url`. */
export function write(args, url) {
  const run = chemman(["view", ...args, "--out", fileURLToPath(url)]);
  assert.equal(run.status, 0, run.stderr);
}

/** Opens the page of `chemman view ARGS`. */
export function view(t, args, device = {}) {
  const url = pathToFileURL(join(folder, `page-${pages++}.html`)).href;
  write(args, url);
  return visit(t, url, device);
}

/** Opens a file in a browser of its own. Any error, dialog or request of a tab fails the test. */
export async function visit(t, url, device = {}) {
  const viewport = { width: 1280, height: 800 };
  const context = await browser.newContext({ viewport, offline: true, ...device });
  const noise = [];
  context.on("console", (message) => message.type() === "error" && noise.push(message.text()));
  context.on("weberror", (error) => noise.push(error.error().stack));
  context.on("dialog", (dialog) => noise.push(`dialog ${dialog.message()}`) && dialog.dismiss());
  context.on(
    "request",
    (request) => request.url() !== url && noise.push(`request ${request.url()}`),
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(noise, []);
  });
  return openTab(context, url);
}

export async function openTab(context, url) {
  const page = await context.newPage();
  await page.goto(url);
  await drawn(page);
  return page;
}

/** A touch screen of this size, for `view`. */
export function phone(width, height) {
  return { viewport: { width, height }, hasTouch: true, isMobile: true };
}

/** Whether all of an element is on the screen and under no other. */
export async function isInSight(page, selector) {
  await drawn(page);
  return page.$eval(selector, (element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const middle = (left + right) / 2;
    const isOnTop = (y) => {
      const hit = document.elementFromPoint(middle, y);
      return element.contains(hit) || element.closest(".sheet")?.contains(hit) === true;
    };
    return left >= 0 && right <= innerWidth && isOnTop(top + 2) && isOnTop(bottom - 2);
  });
}

/** Whether an element's text has room, and is not cut off. */
export function isWhole(page, selector) {
  return page.$eval(
    selector,
    (it) => it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight,
  );
}

/** How many pixels of a board's top layer have this colour. */
export async function coloured(page, role, colour) {
  await drawn(page);
  return page.$$eval(
    `.board.${role} canvas`,
    ([, , , actors], colour) => {
      const { data } = actors.getContext("2d").getImageData(0, 0, actors.width, actors.height);
      return data.filter(
        (_, at) => at % 4 === 0 && colour.every((value, channel) => data[at + channel] === value),
      ).length;
    },
    colour,
  );
}

export function paste(page, text) {
  return page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

/** A maze of 1,000 coins, and a valid route of it. */
export function large() {
  const maze = "mazes/benchmark/corridors-1000.in";
  const solved = chemman(["solve", maze, "--method", "nearest", "--time-limit", "1", "--json"]);
  return { maze, ...JSON.parse(solved.stdout) };
}

/** Waits until the page has drawn what it was asked to. */
export function drawn(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(done)));
}

export async function text(page, selector) {
  await drawn(page);
  return page.textContent(selector);
}

/** Waits until an element's text is `expected`, a string or a pattern. */
export function shows(page, selector, expected) {
  const exactly = (text) => new RegExp(`^${text.replace(/[^\w\s]/g, "\\$&")}$`);
  const hasText = expected instanceof RegExp ? expected : exactly(expected);
  return page.locator(selector, { hasText }).waitFor({ state: "attached" });
}

/** Some fields of a route's card, by their class names. */
export function card(page, fields, role = "own") {
  const read = (card, fields) =>
    fields.map((field) => [field, card.querySelector(`.${field}`).textContent]);
  return page.$eval(`.card.${role}`, read, fields).then(Object.fromEntries);
}

/** Asserts the fields of a route's card that `expected` names. */
export async function assertCard(page, expected, role = "own") {
  assert.deepEqual(await card(page, Object.keys(expected), role), expected);
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** A hash of the first board: of all its layers, or of the one named. */
export async function pixels(page, layer) {
  await drawn(page);
  const urls = await page.$$eval(".own canvas", (all) => all.map((canvas) => canvas.toDataURL()));
  const picture = layer
    ? urls[["terrain", "trail", "coins", "actors"].indexOf(layer)]
    : urls.join();
  return createHash("sha256").update(picture).digest("hex");
}

/** Drops files, given as `{ name: contents }`, on an element. */
export async function drop(page, files, selector = "#stage") {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.dispatchEvent(selector, "dragover", { dataTransfer });
  await page.dispatchEvent(selector, "drop", { dataTransfer });
}
