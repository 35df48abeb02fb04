// The pages, and the choice of one for a route.

/** @param {string} name */
function spelled(name) {
  const java = javaName(name);
  return [java.short, java.package && el("small", {}, " " + java.package)];
}

/** @param {Method} method */
function methodLink(method) {
  const java = javaName(method.name);
  return [link({ method: method.name }, java.short), el("small", {}, " " + java.package, !method.reachable && " · not reachable")];
}

/** @param {Method} method */
const verdictOf = (method) => method.cause?.reason ?? (method.root ? "root" : "offloadable");
/** @param {Method} method */
const badge = (method) => el("span", { class: method.cause ? "badge missed" : "badge covered" }, verdictOf(method));

/** @type {Column<Method>} */
const methodColumn = { name: "Method", kind: "name", value: (method) => method.name, cell: methodLink };

/** @type {Record<string, {value: (root: Root) => number, text: (root: Root) => string, note: string}>} */
const figures = {
  Rank: { value: (r) => r.rank, text: (r) => number(r.rank), note: "among all roots" },
  Score: { value: (r) => r.score, text: (r) => "~" + (r.score < 100 ? r.score.toFixed(2) : compact(Math.round(r.score))), note: "work for each byte moved" },
  Work: { value: (r) => r.work, text: (r) => (r.calls ? "" : "~") + compact(r.work), note: "instructions of one call" },
  Bytes: { value: (r) => r.bytes, text: (r) => "~" + compact(r.bytes), note: "state and result" },
  Calls: { value: (r) => r.calls, text: (r) => compact(r.calls), note: "in the recording" },
};

const figureNames = () => Object.keys(figures).filter((name) => name !== "Calls" || report.roots?.[0].calls);

/** @type {(name: string) => Column<Method>} */
const figureColumn = (name) => ({
  name,
  kind: "figure",
  falling: name !== "Rank",
  value: (method) => (method.root ? figures[name].value(method.root) : NaN),
  cell: (method) => method.root && figures[name].text(method.root),
});

/** @type {(id: string, rows: Method[], limit?: number) => HTMLElement} */
const rootTable = (id, rows, limit) => table(id, [methodColumn, ...figureNames().map(figureColumn)], rows, limit);

/** @param {Method[]} rows */
const methodTable = (rows) => table("methods", [
  methodColumn,
  { name: "Verdict", value: verdictOf, cell: badge },
  { name: "Cause", kind: "cause", value: (m) => m.cause?.name ?? NaN, cell: (m) => m.cause && javaName(m.cause.name).short },
  figureColumn("Score"),
], rows);

/** @type {(name: Child, value: string, ...rest: Child[]) => HTMLElement} */
const tile = (name, value, ...rest) => el("div", { class: "panel tile" }, el("span", {}, name), el("strong", {}, value), rest);

/** @type {(name: string, among: Method[], route: Route) => HTMLElement} */
function shareTile(name, among, route) {
  const part = among.filter((m) => !m.cause).length;
  return tile(link(route, name), percent(part, among.length), bar(among.length ? "cover" : "", part / among.length),
    el("small", {}, `${number(part)} of ${counted(among.length, "method")} can be offloaded`));
}

/** @type {(name: string, key: "all"|"own") => Column<Tally>} */
const tallyColumn = (name, key) => ({
  name,
  kind: "figure",
  falling: true,
  value: (t) => t[key],
  cell: (t) => link({ list: key, reason: t.reason }, number(t[key])),
});

/** @returns {Page} */
function overviewPage() {
  /** @type {(title: string, id: string, library: boolean) => Child} */
  const roots = (title, id, library) => {
    const rows = listed.filter((m) => m.root && m.library === library);
    return rows.length > 0 && section([title, el("small", {}, " " + number(rows.length))], rootTable(id, rows, 10));
  };
  return {
    title: report.title,
    facts: ["What can run on a server"],
    content: [
      report.warnings && el("details", { class: "panel warnings", open: report.warnings.length <= 3 },
        el("summary", {}, counted(report.warnings.length, "warning")), el("ul", {}, report.warnings.map((text) => el("li", {}, text)))),
      el("div", { class: "tiles" }, Object.entries(lists).map(([list, { title, has }]) => shareTile(title, listed.filter(has), { list }))),
      roots("Roots in the app's own code", "own", false),
      report.reasons && section("Why methods are blocked", table("reasons", [
        { name: "Reason", value: (t) => t.reason, cell: (t) => t.reason },
        tallyColumn("Methods", "all"),
        tallyColumn("Own", "own"),
        { name: "Commonest cause", kind: "name", value: (t) => t.cause, cell: (t) => spelled(t.cause) },
      ], report.reasons)),
      roots("Roots in libraries", "libraries", true),
    ],
  };
}

/** @type {Record<string, {title: string, has: (method: Method) => boolean}>} */
const lists = {
  all: { title: "All code", has: () => true },
  reachable: { title: "Reachable code", has: (m) => m.reachable },
  own: { title: "The app's own code", has: (m) => !m.library },
};

/** @type {(title: string, rows: Method[]) => Page} */
const listPage = (title, rows) => ({ title, trail: [], facts: [counted(rows.length, "method")], content: rows.length > 0 && methodTable(rows) });

/** @param {Method} method */
function chain(method) {
  const links = [];
  for (let m = method; m.next >= 0; ) links.push(el("li", {}, methodLink((m = methods[m.next]))));
  return el("ol", { class: "panel items", id: "chain" }, links, el("li", { class: "last" }, spelled(method.cause?.name ?? "")));
}

/** @param {Method} method */
async function state(method) {
  const { lists, calls } = await loadState(method);
  const sections = lists.map((paths, i) => paths?.length &&
    section(report.stateLists[i].replace(/^./, (c) => c.toUpperCase()), el("ul", { class: "panel items paths" }, paths.map((path) => el("li", {}, path)))));
  return [
    sections.some(Boolean) ? sections : el("p", {}, "It needs no state, and changes none."),
    calls && section("Calls", el("ul", { id: "calls", class: "panel items" }, calls.map((callee) => el("li", {}, methodLink(methods[callee]))))),
  ];
}

/** @type {(method: Method) => Promise<Page>} */
async function methodPage(method) {
  const { root } = method, java = javaName(method.name);
  return {
    title: java.short,
    trail: java.package ? [link({ search: java.package + "." }, java.package)] : [],
    facts: [badge(method), method.library && "in a library", !method.reachable && "not reachable"],
    content: [
      el("p", { class: "hint paths" }, method.name),
      root && el("div", { class: "tiles" }, figureNames().map((name) => tile(name, figures[name].text(root), el("small", {}, figures[name].note)))),
      method.cause ? section("Shortest blocking chain", chain(method)) : await state(method),
    ],
  };
}

/**
 * @param {Record<string, string>} route
 * @returns {Page|Promise<Page>}
 */
function pageFor(route) {
  if (route.search?.trim()) return listPage(`Search for “${route.search}”`, search(listed, route.search));
  if (Object.hasOwn(lists, route.list)) {
    const { title, has } = lists[route.list], { reason } = route;
    return listPage(reason ? `${title}, blocked by ${reason}` : title, listed.filter((m) => has(m) && (!reason || m.cause?.reason === reason)));
  }
  if (!("method" in route)) return overviewPage();
  const method = methods.find((m) => m.name === route.method);
  return method ? methodPage(method) : { title: "Not found", trail: [], content: el("p", {}, `This report has no method named ${route.method}.`) };
}

const rowTargets = "tbody a, tbody button, .items a";
const ownKeys = {};
