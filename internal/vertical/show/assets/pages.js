// The pages: the overview, a search, and one method or thread.

/** Whether the flame graph was last bottom-up, which a search keeps. */
let bottomUp = false;

/** @type {(name: string, value: (row: Row) => number|undefined, cell: (n: number) => Child) => Column<Row>} */
const figure = (name, value, cell) => ({
  name, kind: "figure", falling: true,
  value: (row) => value(row) ?? 0,
  cell: (row) => (value(row) ? cell(value(row) ?? 0) : el("small", {}, "–")),
});

/** @type {(name: string, value: (row: Row) => number|undefined) => Column<Row>[]} */
const amountColumns = (name, value) => [figure(name, value, share), figure(report.unit === "count" ? "Count" : "Time", value, amount)];

/** @type {(value: (row: Row) => number|undefined) => Column<Row>[]} */
const energyColumns = (value) => (report.energy ? [figure("Energy", value, (joules) => milli(joules, "J"))] : []);

const selfColumns = () => [...amountColumns("Self", (r) => r.self), ...energyColumns((r) => r.joules), figure("Total", (r) => r.total, share)];

/** @returns {Row[]} the layers that have self time */
const busyLayers = () => report.layers.filter((/** @type {Row} */ l) => l.self > 0);

/** @type {(parts: Record<string, number>, whole: number) => HTMLElement} */
const stackedBar = (parts, whole) =>
  el("span", { class: "stacked" }, busyLayers().map(({ layer }) => coloured(withShare(el("span"), parts[layer] / whole), layer)));

/** @type {(id: string, first: string, name: Column<Row>, rows: Row[]) => HTMLElement} */
function splitTable(id, first, name, rows) {
  const most = rows[0].caused?.total ?? 0;
  return table(id, [
    name,
    { name: "Layers", falling: true, value: (r) => r.caused?.total ?? 0, cell: (r) => stackedBar(r.caused?.layers ?? {}, most) },
    ...amountColumns(first, (r) => r.caused?.total),
    ...energyColumns((r) => r.caused?.joules),
    ...busyLayers().map(({ layer }) => figure(layer, (r) => r.caused?.layers[layer], share)),
    ...(first === "Caused" ? [figure("Total", (r) => r.total, share)] : []),
  ], rows, id === "causes" ? 5 : 10);
}

/** @type {(name: string, text: (row: Row) => string, note?: (row: Row) => string) => Column<Row>} */
const boxColumn = (name, text, note) => nameColumn(name, text, (row) => ({ box: row.box }), note);

/** @type {(rows: Row[], limit?: number) => HTMLElement} */
const methodTable = (rows, limit) => table("methods", [
  boxColumn("Name", (r) => r.name, (r) => fileName(r.library)),
  { name: "Layer", value: (r) => r.layer, cell: (r) => [coloured(el("span", { class: "key" }), r.layer), r.layer] },
  ...selfColumns(),
], rows, limit);

/** @param {(row: Row) => boolean} wanted */
function placeSections(wanted) {
  const lines = report.lines.filter(wanted), paths = report.paths.filter(wanted);
  return [
    lines.length > 0 && section("Lines", splitTable("lines", "Caused", boxColumn("Line", (r) => `${fileName(r.file)}:${r.line}`, (r) => r.name), lines)),
    paths.length > 0 && section("Paths", splitTable("paths", "Caused", boxColumn("Path", (r) => `path ${r.path}`, (r) => r.name), paths)),
  ];
}

function jniSection() {
  const calls = (report.jni?.natives ?? []).flatMap((/** @type {any} */ n) =>
    [{ function: "in all", verdict: "", samples: n.samples }, ...(n.calls ?? [])].map((call) => ({ ...call, method: n.method })));
  /** @type {(name: string, field: string, kind?: string) => Column<any>} */
  const column = (name, field, kind) => ({ name, kind, falling: kind === "figure", value: (c) => c[field], cell: (c) => String(c[field]) });
  return calls.length > 0 && section(["JNI calls ", el("small", {}, report.jni.note)], table("jni",
    [column("Native method", "method", "name"), column("Call", "function"), column("Verdict", "verdict"), column("Samples", "samples", "figure")], calls, 20));
}

/** @type {(names: string[], flame: Flame, marked?: Set<number>) => HTMLElement} */
function flameSection(names, flame, marked) {
  const { zoom, ...route } = currentRoute();
  const choices = names.map((name, i) => {
    const up = i === 1;
    return el("a", { class: "direction", href: href({ ...route, view: up ? "up" : undefined }), "aria-current": up === flame.up }, name);
  });
  return section(["Flame graph", choices], flameGraph(flame, marked));
}

const directions = ["Top-down", "Bottom-up"];

/** @returns {Page} */
function overview() {
  /** @type {Row[]} */
  const causes = report.methods.filter((/** @type {Row} */ r) => r.caused).sort((/** @type {any} */ a, /** @type {any} */ b) => b.caused.total - a.caused.total);
  const tiles = busyLayers().map((l) => coloured(el("a", { class: "panel tile", href: href({ search: l.layer }), title: report.looks[l.layer].meaning },
    el("span", {}, el("span", { class: "key" }), l.layer), el("strong", {}, share(l.self)), bar("layer", l.self / report.total),
    el("small", {}, [amount(l.self), l.joules !== undefined && milli(l.joules, "J"), "total " + share(l.total)].filter(Boolean).join(" · "))), l.layer));
  return {
    title: report.title,
    facts: report.summary,
    content: [
      report.warnings.length > 0 && el("details", { class: "panel warnings" }, el("summary", {}, counted(report.warnings.length, "warning")),
        el("ul", {}, report.warnings.map((/** @type {string} */ w) => el("li", {}, w)))),
      el("div", { class: "tiles" }, tiles),
      section(["What the app's methods caused ", causes.length > 0 && el("small", {}, `${share(report.uncaused.total)} has none of them on its stack`)],
        causes.length > 0 ? splitTable("causes", "Caused", boxColumn("Method", (r) => r.name), causes) : el("p", { class: "hint" }, report.advice)),
      flameSection(directions, wholeFlame(bottomUp)),
      placeSections(() => true),
      section("Libraries", table("libraries", [nameColumn("Library", (r) => r.name, (r) => ({ search: r.name }), (r) => (r.library === r.name ? "" : r.library ?? "")), ...selfColumns()], report.libraries, 10)),
      section("Methods and functions", methodTable(report.methods, 20)),
      section("Threads", splitTable("threads", "Share", boxColumn("Thread", (r) => r.name, (r) => r.library ?? ""), report.threads)),
      jniSection(),
    ],
  };
}

/** @type {(query: string) => Page} */
function searchPage(query) {
  const found = findBoxes(query), marked = new Set(found.map((row) => row.box)), methods = found.filter((row) => row.layer);
  const total = flameOf(-1, outermost((box) => marked.has(box)), false).value, self = methods.reduce((sum, row) => sum + row.self, 0);
  return {
    title: `Search: ${query}`,
    trail: [],
    facts: found.length > 0 ? [`${number(found.length)} found`, `self ${share(self)}`, `total ${share(total)}`] : ["Nothing matches"],
    content: [flameSection(directions, wholeFlame(bottomUp), marked), methods.length > 0 && section("Methods and functions", methodTable(methods, 50))],
  };
}

/** @type {(row: Row) => Page} */
function boxPage(row) {
  return {
    title: row.name,
    trail: [],
    facts: [row.layer ?? "thread", row.layer && `self ${share(row.self)}`, `total ${share(row.total)}, ${amount(row.total)}`, row.method, row.library],
    content: [
      row.caused && splitTable("causes", row.layer ? "Caused" : "Share", boxColumn("Name", (r) => r.name), [row]),
      flameSection(["Callees", "Callers"], flameOf(row.box, outermost((box) => box === row.box), bottomUp)),
      placeSections((r) => r.box === row.box),
    ],
  };
}

/** @type {(route: Record<string, string>) => Page} */
function pageFor(route) {
  const typing = document.activeElement === searchBox;
  bottomUp = route.view === "up" || (typing && bottomUp);
  if (route.search?.trim()) return searchPage(route.search);
  return /^\d+$/.test(route.box) && boxes[Number(route.box)] ? boxPage(boxes[Number(route.box)]) : overview();
}

const rowTargets = "tbody a";
const ownKeys = {
  f: () => /** @type {HTMLElement|null} */ (main.querySelector(".box[tabindex='0']"))?.focus(),
  b: () => /** @type {HTMLElement|null} */ (main.querySelector(".direction:not([aria-current])"))?.click(),
};
