// The page has its own copy of the rules and of the readers. These tests hold it to the program's.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";

import { card, chemman, CLIMBING, EXAMPLE, ROOT, scratch, shows, view } from "./support.js";

const FIELDS = ["verdict", "score", "steps", "turns", "climbs", "reason"];
const RANDOM_MAZES = 12;
const ROUTES_A_MAZE = 25;

/** A linear congruential generator of whole numbers below a limit. */
function seeded(seed) {
  return (limit) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
}

async function openMaze(page, path) {
  await page.setInputFiles("#maze-file", path);
  await shows(page, "#maze-name", basename(path));
}

/** Types a route into the page, and returns what the page says once it agrees with the program. */
async function agreed(page, maze, route, flags = []) {
  await page.fill(".own textarea", route);
  const result = JSON.parse(chemman(["score", maze, "-", "--json", ...flags], route).stdout);
  const expected = Object.fromEntries(FIELDS.map((field) => [field, String(result[field] ?? "")]));
  assert.deepEqual(await card(page, FIELDS), expected, `${readFileSync(maze)}\n${route}`);
  return expected;
}

function randomRows(below) {
  const [width, height] = [1 + below(7), 1 + below(7)];
  const kinds = ["....##c", "..#ccc", ".......###c"][below(3)];
  const tiles = Array.from({ length: width * height }, () => kinds[below(kinds.length)]);
  tiles[below(tiles.length)] = "s";
  return Array.from({ length: height }, (_, row) => tiles.join("").substr(row * width, width));
}

/** A legal walk, which half of the time gets a random letter somewhere. */
function randomRoute(below, rows) {
  let row = rows.findIndex((tiles) => tiles.includes("s"));
  let [column, heading] = [rows[row].indexOf("s"), 0];
  const moves = [];
  for (let left = [0, 5, 40, 600][below(4)]; left > 0; left--) {
    const [down, right] = [[-1, 0, 1, 0][heading], [0, 1, 0, -1][heading]];
    const [here, ahead] = [rows[row][column], rows[row + down]?.[column + right]];
    if (!ahead || below(3) === 0) {
      heading = below(4);
      moves.push("NESW"[heading]);
    } else {
      moves.push((here === "#") === (ahead === "#") ? "F" : here === "#" ? "D" : "U");
      [row, column] = [row + down, column + right];
    }
  }
  if (below(2) === 0) moves.splice(below(moves.length), 0, "FUDFUDNESW"[below(10)]);
  return moves
    .map((move) => [`${move} `, `\n${move}`, move.toLowerCase()][below(30)] ?? move)
    .join("");
}

test("the verdicts and scores of the official viewer are the page's too", async (t) => {
  const folder = join(ROOT, "tests/route-verdicts");
  const rows = readFileSync(join(folder, "verdicts.csv"), "utf8").trim().split(/\r?\n/).slice(1);
  assert.equal(rows.length, 30);
  const page = await view(t, [EXAMPLE]);
  for (const [maze, route, verdict, score] of rows.map((row) => row.split(","))) {
    await openMaze(page, join(folder, maze));
    const shown = await agreed(page, join(folder, maze), route);
    assert.deepEqual([shown.verdict, shown.score], [verdict, score]);
  }
});

test("the page and the program say the same about seeded random routes", async (t) => {
  const below = seeded(1);
  const page = await view(t, [EXAMPLE]);
  const outcomes = new Set();
  for (let index = 0; index < RANDOM_MAZES; index++) {
    const rows = randomRows(below);
    const maze = scratch(`random-${index}.in`, rows.join("\n"));
    await openMaze(page, maze);
    for (let count = 0; count < ROUTES_A_MAZE; count++) {
      const { verdict, reason } = await agreed(page, maze, randomRoute(below, rows));
      outcomes.add(verdict === "invalid" ? reason.split(": ")[1] : verdict);
    }
  }
  // Valid, incomplete, and each of the seven ways to be illegal.
  assert.equal(outcomes.size, 9, [...outcomes].join("\n"));
});

test("the page scores with the climb price it was made with, in other mazes too", async (t) => {
  const below = seeded(2);
  for (const price of ["1", "1000"]) {
    const flags = ["--climb", price];
    const page = await view(t, [EXAMPLE, ...flags]);
    await shows(page, "#climb-price", `climb price ${price}`);
    const { score } = await agreed(page, join(ROOT, EXAMPLE), CLIMBING, flags);
    assert.equal(Number(score), 10 + 2 * Number(price));
    await shows(page, ".own .parts [data-part=climbs]", `climbs 2 × ${price}`);
    await shows(page, "#progress", new RegExp(`\\b${score}\\b`));
    const rows = ["s#.#c", "#c##.", ".#.c#"];
    const maze = scratch("hurdles.in", rows.join("\n"));
    await openMaze(page, maze);
    for (let count = 0; count < 10; count++) {
      await agreed(page, maze, randomRoute(below, rows), flags);
    }
  }
});

test("the page and the program accept and refuse the same maze files", async (t) => {
  const clean = "3 2\ns.c\n#c.\n";
  const wide = Buffer.from(`\uFEFF${clean}`, "utf16le");
  const accepted = [
    ...[`\uFEFF${clean}`, wide, Buffer.from(wide).swap16(), clean.toUpperCase()],
    ...["3\t 2\r\n\r\n  s.c \r\n\t#c.", "s.c\r#c.\r"],
  ];
  const refused = [
    ...["", "3 2\n", "2 3\ns.c\n#c.", "3 3\ns.c\n#c.", " 4 2\ns.c\n#c.", "3 2 1\ns.c\n#c."],
    ...["-3 2\ns.c", "0 2\ns.c", "9999 9999\ns", "3 2\ns.\n#c.", "s.c\n#c..", "s.c\n #x."],
    ...["..c\n#c.", "s.c\n#cS", "s.é"],
  ];
  const page = await view(t, [EXAMPLE]);
  for (const [index, contents] of accepted.entries()) {
    const maze = scratch(`accepted-${index}.in`, contents);
    await openMaze(page, maze);
    assert.equal((await agreed(page, maze, "EFFSFWF")).verdict, "valid");
  }
  for (const [index, contents] of refused.entries()) {
    const maze = scratch(`refused-${index}.in`, contents);
    const { status, stderr } = chemman(["score", maze, "-"]);
    assert.equal(status, 2);
    await page.setInputFiles("#maze-file", maze);
    await shows(page, "#notice", new RegExp(`^${basename(maze)}`));
    // Two numbers alone are also a table of one place, which only the program can read.
    const message = stderr.slice(stderr.indexOf(basename(maze))).trim();
    const [own, hint] = message.split("; or the file is a table");
    assert.equal(hint !== undefined, contents === "3 2\n");
    assert.equal(await page.textContent("#notice"), own);
  }
});
