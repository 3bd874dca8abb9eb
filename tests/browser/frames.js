// Measures how smooth a replay page is: `node tests/browser/frames.js PAGE.html`.
// It is a benchmark and no test, because its figures depend on the machine.

import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

/** Runs in the page. Returns the median and the 95th percentile of the time between frames. */
async function measure([activity, zoomSteps]) {
  const press = (key, shiftKey) =>
    document.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey }));
  const nextFrame = () => new Promise(requestAnimationFrame);
  const scrubber = document.querySelector("#scrubber");
  const scrub = (share) => {
    scrubber.value = scrubber.max * share;
    scrubber.dispatchEvent(new Event("input"));
  };
  press("0");
  scrub(0.8);
  for (let step = 0; step < zoomSteps; step++) press("+");
  if (activity === "play") press(" ");
  await nextFrame();
  const gaps = [];
  for (let frame = 0, before = await nextFrame(); frame < 120; frame++) {
    if (activity === "scrub") scrub(1 - frame / 240);
    if (activity === "pan") press(frame % 2 ? "ArrowLeft" : "ArrowRight", true);
    const now = await nextFrame();
    gaps.push(now - before);
    before = now;
  }
  gaps.sort((a, b) => a - b);
  return [gaps[60], gaps[114]].map(Math.round);
}

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
});
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
await page.goto(pathToFileURL(resolve(process.argv[2])).href);
for (const task of [
  ["play", 0],
  ["scrub", 0],
  ["play", 5],
  ["pan", 2],
  ["pan", 5],
]) {
  const [median, slow] = await page.evaluate(measure, task);
  const zoom = await page.textContent("#fit");
  console.log(`${task[0]} at ${zoom}: median ${median} ms a frame, 95th percentile ${slow} ms`);
}
await browser.close();
