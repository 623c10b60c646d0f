// drive_page.py appends this to a report. It runs before the page's own script has touched the table.
"use strict";
{
  const element = (name) => document.getElementById(`site-${name}`);
  const rows = () => Array.from(element("table")?.tBodies[0].rows ?? [], (row) => Array.from(row.cells, (cell) => cell.textContent.trim()));
  const all = rows();
  const check = (holds, claim) => {
    if (!holds) throw new Error(`expected that ${claim}`);
  };
  const enter = (name, value, event) => {
    element(name).value = value;
    element(name).dispatchEvent(new Event(event));
  };
  const shown = () => {
    while (!element("more").hidden) element("more").click();
    return rows();
  };
  const isShown = (expected) => JSON.stringify(shown()) === JSON.stringify(expected);

  function drive() {
    check(all.length > 0 && element("table").offsetHeight > 0, "the table has sites and is visible");
    check(isShown(all), "every site can be shown");
    const [routine, siteClass] = all.at(-1);
    const word = routine.split(" ")[0].toUpperCase();
    enter("text", word, "input");
    check(isShown(all.filter((row) => row.join(" ").toUpperCase().includes(word))), "text filters in any case");
    enter("text", "no-such-text", "input");
    check(isShown([]) && element("count").textContent.startsWith("0 of"), "no match is announced");
    enter("text", "", "input");
    enter("class", siteClass, "change");
    check(isShown(all.filter((row) => row[1] === siteClass)), "the class filters");
    enter("class", "", "change");

    const { compare } = new Intl.Collator("en", { numeric: true });
    Array.from(element("table").tHead.rows[0].cells).forEach((header, column) => {
      for (const [order, sign] of [["ascending", 1], ["descending", -1]]) {
        header.querySelector("button").click();
        const cells = shown().map((row) => row[column]);
        const isSorted = cells.slice(1).every((cell, before) => sign * compare(cells[before], cell) <= 0);
        check(isSorted && cells.length === all.length, `column ${column} sorts ${order}`);
        check(header.getAttribute("aria-sort") === order, "the order is announced");
      }
    });
    enter("text", "no-such-text", "input");

    const links = Array.from(document.querySelectorAll('a[href^="#"]'));
    check(links.every((link) => document.getElementById(link.hash.slice(1))), "every link has a target");
    check(!document.querySelector("[src], [href]:not([href^='#'])"), "the page refers to nothing outside");
    return `PASS: ${all.length} sites`;
  }

  window.addEventListener("load", () => {
    const verdict = Object.assign(document.createElement("pre"), { id: "verdict" });
    try {
      verdict.textContent = drive();
    } catch (error) {
      verdict.textContent = `FAIL: ${error.message}`;
    }
    document.body.append(verdict);
  });
}
