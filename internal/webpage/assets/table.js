// Sortable tables.

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} name
 * @property {(row: Row) => Child} cell
 * @property {(row: Row) => string|number} value what the column is sorted by
 * @property {boolean} [falling] whether it is first sorted from the top down
 * @property {string} [kind] the class of its cells
 */

const rowsAtOnce = 200;

/**
 * @template Row
 * @param {string} id the name in the route of the table's order, which is a column's name with "-" for falling
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @param {number} [limit] the number of rows shown at first
 */
function table(id, columns, rows, limit = rowsAtOnce) {
  const body = el("tbody");
  const more = button("", showMore, { class: "more" });
  const heads = columns.map((column) => el("th", { scope: "col", class: column.kind }, button(column.name, () => {
    const first = (column.falling ? "-" : "") + column.name;
    amendRoute({ [id]: currentRoute()[id] !== first ? first : (column.falling ? "" : "-") + column.name });
    sort();
  })));
  let sorted = rows;

  function sort() {
    const order = currentRoute()[id] ?? "";
    const sign = order.startsWith("-") ? -1 : 1;
    const column = columns.find((c) => c.name === order.replace(/^-/, ""));
    heads.forEach((head, i) => (head.ariaSort = columns[i] !== column ? null : sign < 0 ? "descending" : "ascending"));
    if (column) {
      const keyed = rows.map((row) => ({ row, key: column.value(row) }));
      // What has nothing to measure comes last either way.
      const empty = (/** @type {{key: unknown}} */ k) => Number(Number.isNaN(k.key));
      keyed.sort((a, b) => empty(a) - empty(b) || (a.key < b.key ? -sign : a.key > b.key ? sign : 0));
      sorted = keyed.map((k) => k.row);
    }
    body.replaceChildren();
    draw();
  }

  function draw() {
    for (const row of sorted.slice(body.childElementCount, limit)) {
      body.append(el("tr", {}, columns.map((column) => el("td", { class: column.kind }, column.cell(row)))));
    }
    more.hidden = limit >= rows.length;
    more.textContent = `Show more (${number(rows.length - limit)} left)`;
  }

  function showMore() {
    const firstNew = limit;
    limit += rowsAtOnce;
    draw();
    body.children[firstNew].querySelector("a")?.focus();
  }

  sort();
  return el("div", { class: "panel", id }, el("table", {}, el("thead", {}, el("tr", {}, heads)), body), more);
}

/** @type {<Row>(name: string, text: (row: Row) => string, route: (row: Row) => Route, note?: (row: Row) => string) => Column<Row>} */
const nameColumn = (name, text, route, note) => ({
  name,
  kind: "name",
  value: (row) => text(row).toLowerCase(),
  cell: (row) => [link(route(row), text(row)), note && el("small", {}, " " + note(row))],
});
