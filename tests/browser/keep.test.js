// No work is lost, and a slip can be found and mended.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  assertCard,
  BEST,
  CLIMBING,
  coloured,
  drop,
  EXAMPLE,
  isInSight,
  large,
  paste,
  press,
  scratch,
  shows,
  text,
  view,
} from "./support.js";

const [OWN, RIVAL] = [".own textarea", ".rival textarea"];
const both = () => [
  EXAMPLE,
  scratch("best.out", BEST),
  "--compare",
  scratch("climbing.out", CLIMBING),
];

async function assertBoth(page) {
  assert.equal(await text(page, "#maze-name"), "example1.in");
  assert.deepEqual([await page.inputValue(OWN), await page.inputValue(RIVAL)], [BEST, CLIMBING]);
  assert.ok(await page.isVisible(RIVAL));
}

test("undo brings back a second route that was closed or typed over, and an earlier maze", async (t) => {
  const page = await view(t, both());
  await page.click(".rival .close");
  await press(page, "z");
  await assertBoth(page);
  await page.fill(RIVAL, "E");
  await page.keyboard.type("FF");
  await press(page, "Escape", "z");
  await assertBoth(page);
  await drop(page, { "other.in": "s.c", "other.out": "EFF" });
  await shows(page, "#maze-name", "other.in");
  await press(page, "z");
  await assertBoth(page);
  await press(page, "y");
  await assertCard(page, { name: "other.out", verdict: "valid" });
});

test("a good maze that is dropped with a bad route changes nothing", async (t) => {
  const page = await view(t, both());
  await drop(page, { "other.in": "s.c", "bad.out": "EF7" });
  await shows(page, "#notice", /^bad\.out: line 1, column 3/);
  await assertBoth(page);
});

test("a reload keeps the maze, the routes and what can be undone", async (t) => {
  const page = await view(t, both());
  await drop(page, { "other.in": "s.c\n..." });
  await shows(page, "#maze-name", "other.in");
  await press(page, "ArrowRight");
  await page.reload();
  await shows(page, "#maze-size", "3 × 2");
  assert.equal(await page.inputValue(OWN), "EF");
  await press(page, "z", "z");
  await assertBoth(page);
  await page.reload();
  await assertBoth(page);
  assert.equal(await text(page, "#notice"), "");
});

test("a browser that stores nothing asks before changes are left", async (t) => {
  const page = await view(t, [EXAMPLE]);
  const asks = () =>
    page.evaluate(() => {
      localStorage.constructor.prototype.setItem = () => {
        throw new Error("the storage is full");
      };
      return !dispatchEvent(new Event("beforeunload", { cancelable: true }));
    });
  assert.equal(await asks(), false);
  await press(page, "ArrowRight");
  assert.equal(await asks(), true);
});

test("a pasted route with a slip reaches the box, and a notice ends with its cause", async (t) => {
  const page = await view(t, [EXAMPLE]);
  for (const slip of ["c", ".", "x"]) {
    await paste(page, `EFF${slip}FF`);
    assert.equal(await text(page, ".own mark"), slip);
    assert.equal(await text(page, "#notice"), "");
  }
  await press(page, "s");
  await shows(page, "#notice", /^Not saved/);
  await page.fill(OWN, BEST);
  assert.equal(await text(page, "#notice"), "");
  await paste(page, "s..\n.#c");
  await shows(page, "#maze-size", "3 × 2");
});

test("Show goes to the illegal move of a long route, in the text and on the board", async (t) => {
  const { maze, route } = large();
  const page = await view(t, [maze]);
  await page.fill(OWN, `${route.slice(0, 9000)}UU${route.slice(9000)}`);
  await page.fill("#scrubber", "0");
  assert.equal(await isInSight(page, ".own mark"), false);
  await page.click(".own .find-fault");
  assert.ok(await isInSight(page, ".own mark"));
  assert.notEqual(await text(page, "#fit"), "100%");
  assert.ok((await coloured(page, "own", [0xff, 0x45, 0x60])) > 20);
});

test("after a click on a slider, the arrows play", async (t) => {
  for (const slider of ["#speed", "#scrubber"]) {
    const page = await view(t, [EXAMPLE]);
    await page.click(slider);
    await press(page, "ArrowRight");
    assert.equal(await page.inputValue(OWN), "EF");
  }
});
