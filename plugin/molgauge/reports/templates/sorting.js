const table = document.getElementById("rows");
const headings = [...table.tHead.rows[0].cells];
const verdicts = document.getElementById("verdicts");
const collator = new Intl.Collator("en", { numeric: true });

function number(text) {
  return text.trim() ? Number(text.replace("\u2212", "-").replace(",", ".")) : NaN;
}

const rows = [...table.tBodies[0].rows].map((element) => ({
  element,
  cells: [...element.cells].map((cell) => {
    const key = (cell.dataset.key ?? cell.textContent).trim();
    return { key, value: number(key), text: cell.textContent.toLowerCase() };
  }),
}));

// Numbers go before text, and empty cells last, in either direction.
function sort(column) {
  const sign = headings[column].ariaSort === "ascending" ? -1 : 1;
  for (const heading of headings) heading.ariaSort = null;
  headings[column].ariaSort = sign > 0 ? "ascending" : "descending";
  const rank = (cell) => (!cell.key ? 2 : Number.isNaN(cell.value) ? 1 : 0);
  rows.sort((first, second) => {
    const [a, b] = [first.cells[column], second.cells[column]];
    return rank(a) - rank(b) || sign * (rank(a) ? collator.compare(a.key, b.key) : a.value - b.value);
  });
  table.tBodies[0].replaceChildren(...rows.map((row) => row.element));
}

function test(typed) {
  const [, sign, orEqual, limit = ""] = typed.match(/^([<>])(=?)(.+)$/) ?? [];
  const bound = number(limit);
  if (!Number.isNaN(bound)) {
    return ({ value }) => (sign === "<" ? value < bound : value > bound) || (orEqual && value === bound);
  }
  const ends = typed.split(/\.\.| to /).map(number);
  if (ends.length === 2 && !ends.some(Number.isNaN)) {
    return ({ value }) => Math.min(...ends) <= value && value <= Math.max(...ends);
  }
  return ({ text }) => text.includes(typed.toLowerCase());
}

function filter() {
  const tests = headings.map((heading) => test(heading.querySelector("input").value.trim()));
  for (const { element, cells } of rows) {
    const passes = tests.every((each, column) => each(cells[column]));
    element.hidden = !passes || !verdicts.value.includes(element.dataset.verdict);
  }
  const shown = rows.filter((row) => !row.element.hidden).length;
  const [some, all] = [shown, rows.length].map((count) => count.toLocaleString("en"));
  document.getElementById("count").value = `${some} of ${all} rows.`;
}

headings.forEach((each, column) => each.querySelector("button").addEventListener("click", () => sort(column)));
document.addEventListener("input", filter);
filter();
