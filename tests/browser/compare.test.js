// Two routes side by side, and what the solver has found about them.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  assertCard,
  BEST,
  CLIMBING,
  coloured,
  EXAMPLE,
  large,
  press,
  scratch,
  text,
  view,
} from "./support.js";

const [PLAYER, LOSS, PARTING] = [
  [0xff, 0xe6, 0x00],
  [0xc2, 0x41, 0x0c],
  [0xee, 0xf0, 0xff],
];
const pair = (maze, own, rival) => [
  maze,
  scratch("a.out", own),
  "--compare",
  scratch("b.out", rival),
];

test("the page marks where two routes part, and goes there", async (t) => {
  const page = await view(t, pair(EXAMPLE, BEST, BEST));
  assert.equal(await text(page, "#parting"), "The routes take the same tiles");
  const unmarked = await coloured(page, "own", PARTING);
  await page.fill(".rival textarea", "NEFFFSU");
  assert.equal(await text(page, "#parting"), "The routes part at row 1, column 4");
  assert.ok((await coloured(page, "own", PARTING)) > unmarked + 100);
  await page.click("#parting");
  assert.equal(await text(page, "#progress"), "move 4 of 21, cost 4");
});

test("each board follows its own route", async (t) => {
  const maze = scratch("long.in", `c${".".repeat(39)}s${".".repeat(39)}c`);
  const page = await view(t, pair(maze, `E${"F".repeat(40)}`, `W${"F".repeat(40)}`));
  await press(page, "Home", "+", "+", "+", "+", "End");
  for (const role of ["own", "rival"]) assert.ok((await coloured(page, role, PLAYER)) > 100, role);
});

test("only a valid route's score stands alone, and the two routes are saved apart", async (t) => {
  const page = await view(t, pair(EXAMPLE, CLIMBING, "SF"));
  assert.equal(await text(page, ".board.own .score"), "26");
  assert.equal(await text(page, ".board.rival .score"), "invalid");
  await page.fill(".rival textarea", "EF");
  assert.equal(await text(page, ".board.rival .score"), "2, incomplete");
  const names = [];
  for (const role of ["own", "rival"]) {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.click(`.${role} .save`),
    ]);
    names.push(download.suggestedFilename());
  }
  assert.deepEqual(names, ["example1.out", "example1-second.out"]);
});

test("a bound says so if the solver ran out of time", async (t) => {
  const hurried = await view(t, ["mazes/benchmark/open-100.in", "--solve", "--time-limit", "0"]);
  assert.match(await text(hurried, ".own .caveat"), /^The solver ran out of time/);
  const proven = await view(t, [EXAMPLE, "--solve"]);
  assert.equal(await proven.isVisible(".own .caveat"), false);
});

test("a review marks the losses for as long as their moves stand, and holds no better route", async (t) => {
  const page = await view(t, [EXAMPLE, scratch("climbing.out", CLIMBING), "--review"]);
  await assertCard(page, {
    bound: "21",
    summary: "It loses 5: 1 on its ways, and 4 by its order of coins.",
  });
  assert.ok(!(await page.content()).includes(BEST));
  assert.ok((await coloured(page, "own", LOSS)) > 100);
  await press(page, "l");
  assert.equal(await coloured(page, "own", LOSS), 0);
  await press(page, "l");
  await page.getByRole("button", { name: "Go to move 5: +5" }).click();
  assert.equal(await text(page, "#place"), "row 3, column 2, heading east");
  await press(page, "ArrowRight");
  assert.ok((await coloured(page, "own", LOSS)) > 100);
  await press(page, "Home", "ArrowRight");
  assert.equal(await coloured(page, "own", LOSS), 0);
});

test("a review that ran out of time says so", async (t) => {
  const { maze, route } = large();
  const page = await view(t, [maze, scratch("large.out", route), "--review", "--time-limit", "0"]);
  assert.match(await text(page, ".own .summary"), /^The review stopped early/);
});
