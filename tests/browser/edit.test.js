// Making a route: by typing, with the arrow keys, and from files.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";

import {
  assertCard,
  BEST,
  chemman,
  CLIMBING,
  drop,
  EXAMPLE,
  pixels,
  press,
  ROOT,
  scratch,
  shows,
  text,
  view,
} from "./support.js";

const BOX = ".own textarea";
const OTHER = "mazes/example2.in";
const OTHER_ROUTE = "SUDFEFFFFFF";

const arrows = (ways) =>
  [...ways].map((way) => `Arrow${{ u: "Up", d: "Down", l: "Left", r: "Right" }[way]}`);

test("the route box judges each letter as it is typed", async (t) => {
  const page = await view(t, [EXAMPLE]);
  await assertCard(page, { verdict: "incomplete", score: "0" });
  await page.click(BOX);
  await page.keyboard.type("sud efsf\neff");
  await assertCard(page, { verdict: "incomplete", score: "24", coins: "1 of 2" });
  await page.keyboard.type("ff");
  await assertCard(page, { verdict: "valid", score: "26", reason: "" });
  await page.keyboard.type("7");
  const reason = "line 2, column 6: unknown move '7'; the moves are N E S W F U D";
  await assertCard(page, { verdict: "invalid", score: "–", reason });
  assert.equal(await text(page, ".own mark"), "7");
});

test("an illegal move is explained, marked in the text and marked on the board", async (t) => {
  const page = await view(t, [EXAMPLE]);
  await page.fill(BOX, "EFF S");
  const unmarked = await pixels(page, "actors");
  await page.fill(BOX, "EFF SFU");
  const reason = "move 5 (F) at row 1, column 3: a wall is ahead, and only U climbs it";
  await assertCard(page, { verdict: "invalid", reason });
  const around = await page.$eval(".own .mirror", (mirror) => mirror.innerHTML);
  assert.equal(around, "EFF S<mark>F</mark>U ");
  assert.notEqual(await pixels(page, "actors"), unmarked);
});

test("the arrow keys play, undo takes back, and the saved route is a bare line", async (t) => {
  const page = await view(t, [EXAMPLE]);
  await press(page, ...arrows("u"));
  assert.equal(await text(page, "#notice"), "That would leave the maze");
  await press(page, ...arrows("ddrrl"), "z", "Backspace");
  assert.equal(await page.inputValue(BOX), "SUDEF");
  await press(page, "y", "Control+z", ...arrows("drrrr"));
  assert.equal(await page.inputValue(BOX), CLIMBING);
  await assertCard(page, { verdict: "valid", score: "26" });

  await page.fill(BOX, " sud efsf\neffff\n");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Escape", "s")]);
  assert.equal(download.suggestedFilename(), "example1.out");
  assert.equal(readFileSync(await download.path(), "latin1"), CLIMBING);
  const scored = chemman(["score", EXAMPLE, await download.path()]);
  assert.deepEqual([scored.status, scored.stderr], [0, ""]);
});

test("an arrow key goes on from where the replay stands, and nothing is lost", async (t) => {
  const page = await view(t, [EXAMPLE, scratch("best.out", BEST)]);
  await press(page, "Home", ".", ".", ...arrows("d"));
  assert.equal(await page.inputValue(BOX), "EFSU");
  await press(page, "Delete");
  assert.equal(await page.inputValue(BOX), "");
  await press(page, "z", "z", "z");
  assert.equal(await page.inputValue(BOX), BEST);
  await assertCard(page, { name: "best.out" });
});

test("Tab reaches every control, and keys work them", async (t) => {
  const page = await view(t, [EXAMPLE, scratch("best.out", BEST), "--solve"]);
  const controls = page.locator(":is(button, input, textarea, [tabindex]):visible");
  for (const control of await controls.all()) {
    await press(page, "Tab");
    assert.ok(await control.evaluate((element) => element === document.activeElement));
  }
  await page.focus("#scrubber");
  await press(page, "Home", "ArrowRight", "ArrowRight");
  assert.equal(await text(page, "#progress"), "move 2 of 21, cost 2");
  await page.focus("#forward");
  await press(page, "Space", "Enter");
  assert.equal(await text(page, "#progress"), "move 4 of 21, cost 4");
  await press(page, "?");
  assert.ok(await page.isVisible("#help"));
  await press(page, "Escape");
  assert.ok(await page.isHidden("#help"));
});

test("the buttons open a maze and routes, and the bound stays with its maze", async (t) => {
  const page = await view(t, [EXAMPLE, "--solve"]);
  const open = async (button, path) => {
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      page.press(button, "Enter"),
    ]);
    await chooser.setFiles(path);
  };
  await open("#open-maze", join(ROOT, OTHER));
  await shows(page, "#maze-size", "10 × 6");
  await open(
    "#open-route",
    scratch("wide.out", Buffer.from(`\uFEFF${OTHER_ROUTE}\r\n`, "utf16le")),
  );
  await shows(page, ".own .verdict", "valid");
  assert.equal(await page.isVisible(".own .bound"), false);
  await open("#open-rival", scratch("rival.out", "F"));
  await shows(page, ".rival .verdict", "incomplete");
  await open("#open-maze", join(ROOT, EXAMPLE));
  await shows(page, "#maze-size", "8 × 4");
  assert.equal(await page.isVisible(".own .bound"), true);
});

test("a maze and two routes can be dropped at once, in any order", async (t) => {
  const page = await view(t, [EXAMPLE]);
  await drop(page, {
    "a.txt": OTHER_ROUTE,
    "b.txt": readFileSync(join(ROOT, OTHER), "utf8"),
    "c.out": "F",
  });
  await shows(page, "#maze-name", "b.txt");
  await assertCard(page, { name: "a.txt", verdict: "valid", score: "25" });
  await assertCard(page, { name: "c.out" }, "rival");
  await drop(page, { "d.out": "FF" }, ".board.rival");
  await shows(page, ".card.rival .name", "d.out");
});

test("files for which there is no room are named, and none is opened", async (t) => {
  const page = await view(t, [EXAMPLE]);
  await drop(page, { "a.out": "E", "b.out": "S", "c.out": "W", "d.in": "sc", "e.in": "cs" });
  await shows(page, "#notice", /^c\.out, e\.in: there is room for one maze and two routes/);
  assert.equal(await page.inputValue(BOX), "");
  await drop(page, { "a.out": "E", "b.out": "S" });
  await drop(page, { "c.out": "W", "d.out": "N" }, ".board.rival");
  await shows(page, ".card.rival .name", "c.out");
  await assertCard(page, { name: "d.out" });
});

test("a route file with a typo opens, and Show puts the caret on it", async (t) => {
  const page = await view(t, [EXAMPLE]);
  await page.setInputFiles("#route-file", scratch("typo.out", BEST.replace("S", "SX")));
  await shows(page, ".own mark", "X");
  await page.click(".own .find-fault");
  await press(page, "Delete");
  assert.equal(await page.inputValue(BOX), BEST);
  await assertCard(page, { verdict: "valid" });
});

test("a file that cannot be read is named, and changes nothing", async (t) => {
  const page = await view(t, [EXAMPLE, scratch("best.out", BEST)]);
  await drop(page, { "bad.in": "s.\n.x" });
  await shows(page, "#notice", "bad.in: line 2, column 2: unknown tile 'x'; the tiles are . # c s");
  await drop(page, { "bad.out": "EF\n210" });
  await shows(page, "#notice", /^bad\.out: line 2, column 1: unknown move '2'/);
  assert.equal(await text(page, "#maze-name"), "example1.in");
  assert.equal(await page.inputValue(BOX), BEST);
});

test("a file of another kind says what it seems to be", async (t) => {
  const page = await view(t, [EXAMPLE]);
  for (const [path, seems] of [
    ["tests/cases/tsplib.txt", "--game tsplib"],
    ["mazes/ton/small.ton", "--game ton"],
    ["tests/cases/table.ton", "--game ton"],
    ["mazes/qr/chemman.qr", "--game qr"],
    ["mazes/qr/chemman.png", "--game qr"],
    ["tests/cases/code.jpg", "--game qr"],
    ["mazes/energy/grid-5.energy", "--game energy"],
    ["mazes/agent/small.agent", "--game agent"],
    ["mazes/capitals.csv", "--game table"],
    ["tests/proofs/open-22.proof", "a proof"],
    ["experiments/tiny.toml", "chemman run"],
    ["tests/cases/five.tsp.gz", "gzip"],
  ]) {
    await page.setInputFiles("#maze-file", join(ROOT, path));
    await shows(page, "#notice", new RegExp(`^${basename(path)}: .* seems to be .*${seems}`));
  }
  await drop(page, { "code.txt": "01\n10" });
  await shows(page, "#notice", /^code\.txt: .*--game qr/);
  assert.equal(await text(page, "#maze-name"), "example1.in");
});

test("a route can be pasted anywhere", async (t) => {
  const page = await view(t, [EXAMPLE, scratch("best.out", BEST)]);
  await page.focus(BOX);
  await press(page, "Control+a", "Control+x", "Escape");
  await assertCard(page, { score: "0" });
  await press(page, "Control+v");
  await assertCard(page, { name: "pasted route", verdict: "valid", score: "21" });
});
