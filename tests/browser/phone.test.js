// The page on a phone: touch, and what fits on the screen.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  assertCard,
  BEST,
  drawn,
  EXAMPLE,
  isInSight,
  isWhole,
  large,
  phone,
  scratch,
  text,
  view,
} from "./support.js";

const BOX = ".own textarea";
const SIZES = [
  [375, 667],
  [390, 844],
  [430, 932],
  [740, 360],
];

/** The middle of a tile of the example on the screen, counted from 1. */
async function tile(page, row, column) {
  const { x, y, width, height } = await page.locator(".own .surface").boundingBox();
  const scale = Math.min((width - 32) / 8, (height - 32) / 4);
  return [x + width / 2 + (column - 4.5) * scale, y + height / 2 + (row - 2.5) * scale];
}

/** Moves fingers, each given as where it comes down and where it is lifted. */
async function drag(page, ...fingers) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, share) => {
    const touchPoints = fingers.map(([[x, y], [toX, toY]], id) => ({
      id,
      x: x + (toX - x) * share,
      y: y + (toY - y) * share,
    }));
    return session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: type === "touchEnd" ? [] : touchPoints,
    });
  };
  await touch("touchStart", 0);
  for (const share of [0.5, 1]) await touch("touchMove", share);
  await touch("touchEnd", 1);
  await drawn(page);
}

test("taps play a whole route, and a tap in line stops short of a climb", async (t) => {
  const page = await view(t, [EXAMPLE], phone(375, 667));
  for (const [row, column] of [
    [1, 8],
    [4, 8],
    [4, 2],
    [3, 2],
  ])
    await page.touchscreen.tap(...(await tile(page, row, column)));
  assert.equal(await page.inputValue(BOX), BEST);
  await page.touchscreen.tap(...(await tile(page, 3, 8)));
  assert.equal(await page.inputValue(BOX), `${BEST}EFFF`);
  assert.equal(await text(page, "#fit"), "100%");
});

test("a swipe takes a step, and after a pinch it pans", async (t) => {
  const page = await view(t, [EXAMPLE], phone(390, 844));
  const [a, b, c] = [await tile(page, 2, 4), await tile(page, 2, 6), await tile(page, 4, 4)];
  await drag(page, [a, b]);
  await drag(page, [a, c]);
  assert.equal(await page.inputValue(BOX), "EFSU");
  await drag(page, [a, await tile(page, 2, 2)], [b, await tile(page, 2, 8)]);
  assert.notEqual(await text(page, "#fit"), "100%");
  await drag(page, [a, b]);
  assert.equal(await page.inputValue(BOX), "EFSU");
});

test("a tap during a replay pauses it and cuts nothing, and its notice stays", async (t) => {
  const page = await view(t, [EXAMPLE, scratch("best.out", BEST)], phone(375, 667));
  await page.fill("#speed", "0");
  await page.tap("#play");
  const stage = await page.locator("#stage").boundingBox();
  for (let taps = 0; taps < 2; taps++) {
    // Where the notice comes up.
    await page.touchscreen.tap(stage.x + stage.width / 2, stage.y + 30);
    assert.match(await text(page, "#notice"), /^Paused/);
    assert.equal(await page.inputValue(BOX), BEST);
  }
  assert.ok(await page.isVisible(".when-paused"));
});

test("a tap does not cut a route at its typo", async (t) => {
  const page = await view(t, [EXAMPLE], phone(375, 667));
  await page.fill(BOX, "EFXFF");
  await page.touchscreen.tap(...(await tile(page, 1, 8)));
  assert.match(await text(page, "#notice"), /^Mend/);
  assert.equal(await page.inputValue(BOX), "EFXFF");
});

for (const [width, height] of SIZES) {
  test(`at ${width} x ${height} the score is in sight while many coins are left`, async (t) => {
    const page = await view(t, ["mazes/benchmark/open-100.in"], phone(width, height));
    assert.ok(await isInSight(page, ".card.own .score"));
  });

  test(`at ${width} x ${height} the key caps work beside a board of some size`, async (t) => {
    const page = await view(t, [EXAMPLE], phone(width, height));
    for (const key of ["ArrowRight", "ArrowDown", "ArrowLeft", "z"]) {
      assert.ok(await isInSight(page, `[data-key="${key}"]`), key);
      await page.tap(`[data-key="${key}"]`);
    }
    assert.equal(await page.inputValue(BOX), "EFSU");
    for (const last of ['[data-key=" "]', "#show-help"])
      assert.ok(await isInSight(page, last), last);
    const board = await page.locator(".own .surface").boundingBox();
    assert.ok(board.width * board.height > 0.36 * width * height);
    assert.ok(await isWhole(page, ".own .reason"));
  });

  test(`at ${width} x ${height} the readout is whole, the verdict stays and the help opens at its top`, async (t) => {
    const { maze, route } = large();
    const page = await view(t, [maze, scratch("large.out", route)], phone(width, height));
    for (const selector of ["#progress", "#place"])
      assert.ok((await isWhole(page, selector)) && (await isInSight(page, selector)), selector);
    await assertCard(page, { verdict: "valid" });
    await page.$eval(".own .editor", (editor) => editor.scrollIntoView());
    assert.ok((await isInSight(page, ".own .editor")) && (await isInSight(page, ".own .verdict")));
    await page.locator(".own .save").scrollIntoViewIfNeeded();
    assert.ok(await isInSight(page, ".own .verdict"));
    for (let time = 0; time < 2; time++) {
      await page.tap("#show-help");
      assert.ok(await isInSight(page, "#help-title"));
      await page.tap("#help button");
    }
  });
}
