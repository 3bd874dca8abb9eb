// The page of `chemman report`.

import assert from "node:assert/strict";
import { dirname } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { chemman, isInSight, phone, scratch, visit } from "./support.js";

test("on a phone the result comes first, and names stay while figures scroll", async (t) => {
  const file = scratch("report/report.html", "");
  assert.equal(chemman(["report", "results/levels", "--out", dirname(file)]).status, 0);
  const page = await visit(t, pathToFileURL(file).href, phone(375, 667));
  assert.ok(await isInSight(page, ".headline li"));
  const table = '.table:has(th:text-is("status"))';
  const scrolled = await page.$eval(table, (box) => {
    box.scrollIntoView();
    box.scrollLeft = box.scrollWidth;
    return box.scrollLeft;
  });
  assert.ok(scrolled > 100);
  for (const name of [".group strong", ".group + tr td", "th"])
    assert.ok(await isInSight(page, `${table} ${name}`), name);
});
