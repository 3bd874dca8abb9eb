// Loading a page, and watching its route.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  assertCard,
  BEST,
  CLIMBING,
  drawn,
  EXAMPLE,
  large,
  pixels,
  press,
  ROOT,
  scratch,
  shows,
  text,
  view,
} from "./support.js";

const best = () => scratch("best.out", BEST);
const climbing = () => scratch("climbing.out", CLIMBING);

test("the page names the maze and splits the score", async (t) => {
  const page = await view(t, [EXAMPLE, climbing()]);
  assert.equal(await text(page, "#maze-name"), "example1.in");
  assert.equal(await text(page, "#maze-size"), "8 × 4");
  assert.equal(await text(page, "#maze-coins"), "2 coins");
  await assertCard(page, { verdict: "valid", score: "26", steps: "6", turns: "4", climbs: "2" });
  assert.equal(await page.isVisible(".own .bound"), false);
});

test("a file name stays text, whatever it holds", async (t) => {
  const maze = readFileSync(join(ROOT, EXAMPLE));
  // No file's name can hold the slash of a closing tag, but its path can.
  const name = `script><img src=x onerror=alert(1)> "a" 'b' &amp; <!--<script> @ $&.in`;
  const page = await view(t, [scratch(`</${name}`, maze), scratch(`${name}.out`, BEST)]);
  assert.equal(await text(page, "#maze-name"), name);
  assert.equal(await page.title(), `${name} · chemman`);
  await assertCard(page, { name: `${name}.out`, verdict: "valid" });

  const whole = `</script><b>"x" & 'y'.in`;
  await page.setInputFiles("#maze-file", { name: whole, mimeType: "text/plain", buffer: maze });
  await shows(page, "#maze-name", whole);
});

test("play runs to the end, and pause holds the replay", async (t) => {
  const page = await view(t, [EXAMPLE, best()]);
  const end = await pixels(page);
  await page.fill("#speed", "0");
  await page.click("#play");
  await shows(page, "#progress", /^move [1-9] of 21/);
  await page.getByLabel("Pause").click();
  const paused = await pixels(page);
  assert.notEqual(paused, end);
  assert.equal(await pixels(page), paused);
  await page.fill("#speed", "6");
  await page.click("#play");
  await shows(page, "#progress", "move 21 of 21, cost 21");
  await page.getByLabel("Play", { exact: true }).waitFor();
  assert.equal(await pixels(page), end);
});

test("a climb takes eight times as long as a step", async (t) => {
  const page = await view(t, [EXAMPLE, scratch("up.out", "SUEFF")]);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  assert.equal(await page.textContent("#pace"), "8/s");
  await press(page, "Space");
  await page.clock.runFor(70);
  const seen = [];
  for (let eighth = 0; eighth < 13; eighth++) {
    seen.push(Number(/\d+/.exec(await page.textContent("#progress"))));
    await page.clock.runFor(125);
  }
  assert.deepEqual(seen, [0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 3, 4, 5]);
});

test("single steps go both ways, and the scrubber goes anywhere", async (t) => {
  const page = await view(t, [EXAMPLE, climbing()]);
  await page.click("#to-start");
  await page.click("#forward");
  assert.equal(await text(page, "#place"), "row 1, column 1, heading south");
  await page.click("#forward");
  assert.equal(await text(page, "#progress"), "move 2 of 12, cost 9");
  const onWall = await pixels(page);
  await page.fill("#scrubber", "19");
  assert.equal(await text(page, "#place"), "row 3, column 2, heading east");
  await press(page, ",", ",", ",");
  assert.equal(await pixels(page), onWall);
  await page.click("#back");
  assert.equal(await text(page, "#progress"), "move 1 of 12, cost 1");
});

test("a coin turns grey when it is collected, and gets a number", async (t) => {
  const page = await view(t, [scratch("one.in", "scc"), scratch("one.out", "EFF")]);
  /** The first coin lies in the middle of the board. */
  const rimOfCoin = async () => {
    await drawn(page);
    return page.$$eval(".own canvas", ([, , coins]) => [
      ...coins.getContext("2d").getImageData(coins.width / 2 + 27, coins.height / 2, 1, 1).data,
    ]);
  };
  assert.deepEqual(await rimOfCoin(), [0x62, 0x68, 0x8f, 0xff]);
  const numbered = await pixels(page, "coins");
  await press(page, "n");
  assert.notEqual(await pixels(page, "coins"), numbered);
  await press(page, "Home");
  assert.deepEqual(await rimOfCoin(), [0xff, 0xc9, 0x33, 0xff]);
});

test("wheel, drag and keys zoom and pan, and 0 fits again", async (t) => {
  const page = await view(t, ["mazes/benchmark/arcade-103.in"]);
  const views = [await pixels(page, "terrain")];
  await page.mouse.move(400, 300);
  await page.mouse.wheel(0, -600);
  await shows(page, "#fit", /^[2-9]\d\d%$/);
  views.push(await pixels(page, "terrain"));
  await page.mouse.down();
  await page.mouse.move(300, 250);
  await page.mouse.up();
  views.push(await pixels(page, "terrain"));
  for (const key of ["Shift+ArrowLeft", "-", "0"]) {
    await press(page, key);
    views.push(await pixels(page, "terrain"));
  }
  assert.equal(new Set(views).size, 5);
  assert.equal(views.at(-1), views[0]);
});

test("with --solve, a route has its gap and the solver's route beside it", async (t) => {
  const page = await view(t, [EXAMPLE, climbing(), "--solve"]);
  await assertCard(page, { score: "26", bound: "21", gap: "5 (19.23%)" });
  await assertCard(page, { score: "21", gap: "0, optimal" }, "rival");
  assert.equal(await page.locator(".board:visible").count(), 2);
  await page.fill(".own textarea", "EF");
  await assertCard(page, { verdict: "incomplete", gap: "–" });
  await page.click(".rival .close");
  assert.equal(await page.locator(".board:visible").count(), 1);
});

test("steps go on in the second route when the first has ended", async (t) => {
  const page = await view(t, [EXAMPLE, best(), "--compare", climbing()]);
  await assertCard(page, { name: "climbing.out", score: "26" }, "rival");
  await page.fill("#scrubber", "21");
  await press(page, ".", ".", ".", ",");
  await drawn(page);
  assert.equal(await page.inputValue("#scrubber"), "23");
});

test("the page fits windows of any size", async (t) => {
  const page = await view(t, [EXAMPLE, best(), "--compare", climbing()]);
  for (const [width, height] of [
    [1920, 1080],
    [900, 500],
    [375, 667],
  ]) {
    await page.setViewportSize({ width, height });
    await drawn(page);
    for (const selector of [
      ".own .surface",
      ".rival .surface",
      "#play",
      "#numbers",
      "#show-help",
      "aside",
    ]) {
      const box = await page.locator(selector).boundingBox();
      const isInside = box.x + box.width <= width + 1 && box.y + box.height <= height + 1;
      assert.ok(isInside && box.x >= 0 && box.y >= 0 && box.height > 20, `${selector} at ${width}`);
    }
  }
});

test("a maze of 1,000 coins plays, and draws the same trail as a jump to the end", async (t) => {
  const { maze, route, score } = large();
  const page = await view(t, [maze, scratch("large.out", route)]);
  await assertCard(page, { verdict: "valid", score: String(score), coins: "1000 of 1000" });
  const painted = () =>
    page.$$eval(".own canvas", ([, trail]) => {
      const { data } = trail.getContext("2d").getImageData(0, 0, trail.width, trail.height);
      return data.filter((value, index) => index % 4 === 3 && value > 127).length;
    });
  const whole = await painted();
  assert.ok(whole > 10_000);
  await page.fill("#speed", "12");
  await page.click("#play");
  await page.getByLabel("Pause").waitFor();
  await page.getByLabel("Play", { exact: true }).waitFor({ timeout: 120_000 });
  assert.equal(await painted(), whole);
});
