// The report's tables, and the columns that most of them share.

/** @type {(name: string, i: number) => Column<Measured>} */
const counterColumn = (name, i) => ({
  name,
  kind: "figure",
  value: (row) => row.counters[2 * i] / row.counters[2 * i + 1],
  cell(row) {
    const [covered, total] = row.counters.slice(2 * i);
    if (!total) return el("small", {}, "–");
    return el("span", { class: "meter", title: `${number(covered)} of ${number(total)}` }, percent(covered, total), bar("cover", covered / total));
  },
});

/** @type {Column<Measured>} */
const missedColumn = {
  name: "Missed lines",
  kind: "figure",
  falling: true,
  value: (row) => row.counters[1] - row.counters[0],
  cell: (row) => [number(row.counters[1] - row.counters[0]), el("small", {}, " of " + number(row.counters[1]))],
};

/** @type {Column<Measured>} */
const heatColumn = {
  name: "Heat",
  kind: "figure",
  falling: true,
  value: (row) => row.heat,
  cell: (row) => (row.heat ? heatMeter(row.heat, report.heat) : el("small", {}, "–")),
};

/** @type {(heat: number, whole: number) => HTMLElement} */
const heatMeter = (heat, whole) =>
  el("span", { class: "meter", title: counted(heat, "instruction") + " ran" }, percent(heat, whole), bar("heat", heat / whole));

/** @param {number} counters how many of the counters to show */
const measureColumns = (counters) => report.costs ? costColumns(report.costs.total[0])
  : [missedColumn, ...counterNames.slice(0, counters).map(counterColumn), ...(report.counted ? [heatColumn] : [])];

/** @param {Package[]} rows */
const packageTable = (rows) =>
  table("packages", [nameColumn("Package", packageName, (p) => ({ package: p.name })), ...measureColumns(4)], costliestFirst(rows));

/** @type {(rows: Class[], note?: (row: Class) => string, limit?: number) => HTMLElement} */
const classTable = (rows, note, limit) =>
  table("classes", [nameColumn("Class", simpleName, (c) => ({ class: c.name }), note), ...measureColumns(4)], costliestFirst(rows), limit);

/** @type {Column<Method>} */
const callsColumn = {
  name: "Calls",
  kind: "figure",
  falling: true,
  value: (method) => method.calls,
  cell: (method) => (method.calls < 0 ? el("small", {}, "inlined") : number(method.calls)),
};

/** @type {(rows: Method[], note?: (row: Method) => string, limit?: number) => HTMLElement} */
const methodTable = (rows, note, limit) => {
  const name = nameColumn("Method", (m) => m.name, methodRoute, note);
  return table("methods", [name, ...(report.counted ? [callsColumn] : []), ...measureColumns(3)], costliestFirst(rows), limit);
};
