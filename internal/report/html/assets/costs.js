// What the page shows when its heat is a measure such as energy, which comes with intervals.

const threeDigits = new Intl.NumberFormat("en-US", { minimumSignificantDigits: 3, maximumSignificantDigits: 3 }).format;

/**
 * @param {number} value
 * @param {string} [symbol] of the unit
 */
function quantity(value, symbol = report.costs?.symbol) {
  if (!value) return "0 " + symbol;
  const thousands = Math.min(4, Math.max(0, -Math.floor(Math.log10(Math.abs(value) / 0.9995) / 3)));
  return `${threeDigits(value * 1000 ** thousands)} ${["", "m", "µ", "n", "p"][thousands]}${symbol}`;
}

/** @param {{cost?: Cost}} [row] */
const valueOf = (row) => row?.cost?.[0] ?? 0;

/** @param {Cost} cost */
const intervalOf = ([, low, high]) => (high === null ? quantity(low) + " or more" : low === high ? "" : `${quantity(low)} to ${quantity(high)}`);

const measureName = () => (report.costs?.name ?? "").replace(/^./, (first) => first.toUpperCase());

/** @type {<Row extends {cost?: Cost}>(rows: Row[]) => Row[]} */
const costliestFirst = (rows) => (report.costs ? rows.toSorted((a, b) => valueOf(b) - valueOf(a)) : rows);

/** @param {Cost} cost */
const costSentence = (cost) =>
  `${measureName()}: ${quantity(cost[0])}, ${percent(cost[0], valueOf(report))} of all lines. ${intervalOf(cost) && `95% interval: ${intervalOf(cost)}.`}`;

/** @type {(whole: number) => Column<{cost?: Cost}>[]} */
const costColumns = (whole) => [
  { name: measureName(), kind: "figure", falling: true, value: valueOf, cell: (row) => (row.cost ? quantity(row.cost[0]) : el("small", {}, "–")) },
  { name: "95% interval", kind: "figure", falling: true, value: (row) => row.cost?.[1] ?? NaN, cell: (row) => row.cost && el("small", {}, intervalOf(row.cost)) },
  {
    name: "Share", kind: "figure", falling: true, value: valueOf,
    cell: (row) => valueOf(row) > 0 && el("span", { class: "meter" }, percent(valueOf(row), whole), bar("heat", valueOf(row) / whole)),
  },
];

/** @param {Measured} subject */
function costTiles(subject) {
  const cost = subject.cost ?? [0, 0, 0], share = cost[0] / valueOf(report);
  return el("div", { class: "tiles" },
    el("div", { class: "panel tile" }, el("span", {}, measureName()), el("strong", {}, quantity(cost[0])),
      el("small", {}, intervalOf(cost) && "95% interval: " + intervalOf(cost))),
    el("div", { class: "panel tile" }, el("span", {}, "Share of all lines"), el("strong", {}, percent(cost[0], valueOf(report))), bar("heat", share)));
}

/**
 * A row of source, whose share is of the costliest in view.
 * @type {(n: number, anchor: HTMLElement, cost: Cost|undefined, share: number, text: Child) => HTMLElement}
 */
const costRow = (n, anchor, cost, share, text) => withShare(
  el("div", { class: "row" + (cost ? " charged" : "") + (share >= 0.1 ? " costly" : ""), id: "L" + n },
    anchor, el("span", { class: "cost", title: cost && intervalOf(cost) }, cost && quantity(cost[0])), el("code", {}, text)),
  share);

/**
 * Lists the costs of a file's lines, where their text is unknown.
 * @param {SourceFile} file
 */
function lineCosts(file) {
  /** @type {Column<Line>} */
  const name = { name: "Line", kind: "name", value: (l) => l.number, cell: (l) => String(l.number) };
  const rows = costliestFirst(file.lines?.filter((line) => line.cost) ?? []);
  return rows.length > 0 && section("Lines", table("lines", [name, ...costColumns(valueOf(report))], rows, 10));
}

/** @param {CostTable} t */
function costTable(t) {
  /** @type {Column<CostRow>} */
  const name = {
    name: t.heading, kind: "name", value: (row) => row.name.toLowerCase(),
    cell: (row) => [row.link ? link(row.link, row.name) : row.name, row.note && el("small", {}, " " + row.note)],
  };
  /** @type {Column<CostRow>[]} */
  const figures = (t.columns ?? []).map((column, i) => {
    const value = (/** @type {CostRow} */ row) => row.figures?.[i] ?? 0;
    return { name: column.name, kind: "figure", falling: true, value, cell: (row) => (column.symbol ? quantity(value(row), column.symbol) : number(value(row))) };
  });
  return t.rows.length > 0 && section(t.title, table("by-" + t.heading.toLowerCase().replaceAll(" ", "-"), [name, ...figures, ...costColumns(t.whole)], t.rows, 10));
}

/** @param {Costs} costs */
const costOverview = (costs) => [
  el("div", { class: "panel summary" }, costs.summary.map((text) => el("p", {}, text))),
  powerCurve([], "wide"),
  costs.tables.map(costTable),
];

/** @type {(methods: Method[], content: Child) => Child} */
const besideCurve = (methods, content) =>
  report.costs?.curve ? el("div", { class: "with-curve" }, el("div", {}, content), powerCurve(methods, "narrow")) : content;
