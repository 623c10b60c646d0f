"use strict";

document.documentElement.classList.add("scripted");
document.addEventListener("DOMContentLoaded", () => {
  const table = document.getElementById("site-table");
  if (table) enhanceSiteTable(table);
  document.querySelector(".tree")?.addEventListener("click", revealLinkedFunction);
});

// Only some browsers open the folded elements around the target of a link.
function revealLinkedFunction(event) {
  const link = event.target.closest("a");
  let fold = link && document.getElementById(link.hash.slice(1)).closest("details");
  for (; fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

// Filtering and sorting work on a copy of the text, and only the rows on show are in the document.
function enhanceSiteTable(table) {
  const FIRST_ROWS = 100;
  const CLASS_COLUMN = 1;
  const [text, siteClass, count, more] = ["text", "class", "count", "more"].map((name) =>
    document.getElementById(`site-${name}`),
  );
  const headers = Array.from(table.tHead.rows[0].cells);
  const collator = new Intl.Collator("en", { numeric: true });
  const sites = Array.from(table.tBodies[0].rows, (row) => {
    const cells = Array.from(row.cells, (cell) => cell.textContent.trim());
    return { row, cells, text: cells.join(" ").toLowerCase() };
  });
  let limit = FIRST_ROWS;

  function show(newLimit) {
    limit = newLimit;
    const words = text.value.toLowerCase().split(/\s+/);
    const isInClass = (site) => !siteClass.value || site.cells[CLASS_COLUMN] === siteClass.value;
    const matches = sites.filter((site) => isInClass(site) && words.every((word) => site.text.includes(word)));
    table.tBodies[0].replaceChildren();
    for (const site of matches.slice(0, limit)) table.tBodies[0].append(site.row);
    more.hidden = matches.length <= limit;
    count.textContent = `${matches.length} of ${sites.length} sites${more.hidden ? "" : `, first ${limit} shown`}`;
  }

  function sortBy(column) {
    const sign = headers[column].getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const header of headers) header.removeAttribute("aria-sort");
    headers[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    sites.sort((left, right) => sign * collator.compare(left.cells[column], right.cells[column]));
    show(FIRST_ROWS);
  }

  headers.forEach((header, column) => {
    const button = document.createElement("button");
    button.textContent = header.textContent;
    button.addEventListener("click", () => sortBy(column));
    header.replaceChildren(button);
  });
  text.addEventListener("input", () => show(FIRST_ROWS));
  siteClass.addEventListener("change", () => show(FIRST_ROWS));
  more.addEventListener("click", () => show(limit * 4));
  show(FIRST_ROWS);
  table.classList.add("ready");
}
