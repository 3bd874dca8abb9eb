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
  openTab,
  paste,
  press,
  scratch,
  shows,
  text,
  view,
  write,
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
  await drop(page, { "other.in": "s.c", "bad.out": "EF7777" });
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

/** Presses Z until the own route is `route`, and gives the number of presses. */
async function undoTo(page, route) {
  let presses = 0;
  for (; (await page.inputValue(OWN)) !== route; presses++) {
    assert.ok(presses < 100, `Undo does not reach ${route}`);
    await press(page, "z");
  }
  return presses;
}

async function leave(page) {
  await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
}

test("an idle tab erases nothing, and a busy one keeps the other's work for Undo", async (t) => {
  const first = await view(t, [EXAMPLE]);
  const another = () => openTab(first.context(), first.url());
  const [idle, busy] = [await another(), await another()];
  await first.fill(OWN, BEST);
  await first.reload();
  await leave(idle);
  await first.reload();
  assert.equal(await first.inputValue(OWN), BEST);
  await busy.fill(OWN, CLIMBING);
  await leave(busy);
  await first.reload();
  assert.equal(await first.inputValue(OWN), CLIMBING);
  await undoTo(first, BEST);
});

test("a typed route outlasts writing the page again with other flags", async (t) => {
  const page = await view(t, [EXAMPLE]);
  const again = async (...args) => {
    write([EXAMPLE, ...args], page.url());
    await page.reload();
    return [await page.inputValue(OWN), await page.inputValue(RIVAL)];
  };
  await page.fill(OWN, CLIMBING);
  assert.deepEqual(await again("--climb", "3"), [CLIMBING, ""]);
  assert.deepEqual(await again("--solve"), [CLIMBING, BEST]);
  await assertCard(page, { bound: "21" });
  const files = [scratch("e.out", "E"), "--compare", scratch("s.out", "S")];
  assert.deepEqual(await again(...files), ["E", "S"]);
  assert.equal(await undoTo(page, CLIMBING), 1);
  write(["mazes/example2.in"], page.url());
  await page.reload();
  assert.equal(await page.inputValue(OWN), "");
});

test("pasting over a typed route, or typing over it, is a change of its own", async (t) => {
  const page = await view(t, [EXAMPLE, scratch("best.out", BEST)]);
  await page.focus(OWN);
  await press(page, "Control+a", "Control+x");
  await page.keyboard.type(CLIMBING);
  await press(page, "Control+a", "Control+v", "Control+a");
  await page.keyboard.type("EFF");
  for (const route of [BEST, CLIMBING, ""]) {
    await press(page, "Control+z");
    assert.equal(await page.inputValue(OWN), route);
  }
});

test("every step can be undone and redone after a reload", async (t) => {
  const page = await view(t, [EXAMPLE]);
  await page.fill(OWN, "EFF");
  await press(page, "Escape", ...Array(35).fill(["ArrowRight", "ArrowLeft"]).flat());
  const played = await page.inputValue(OWN);
  await press(page, "z");
  await page.reload();
  await press(page, "y");
  assert.equal(await page.inputValue(OWN), played);
  assert.equal(await undoTo(page, "EFF"), 70);
});

test("work that was stored in format 1 comes back", async (t) => {
  const page = await view(t, [EXAMPLE]);
  await page.evaluate(() => {
    const data = [...document.querySelector("#data").text];
    const hash = data.reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) | 0, 0);
    const state = { mazeName: "a.in", maze: 1, own: { text: "EF", name: "Mine" }, rival: null };
    const stored = JSON.stringify({ texts: ["sc"], states: [state] });
    localStorage.setItem(`chemman 1 ${location.pathname} ${hash}`, stored);
  });
  await page.reload();
  await assertCard(page, { name: "Mine", verdict: "valid" });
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
