// The pages, and the choice of one for a route.

/** @param {Package} pkg */
const packageLink = (pkg) => link({ package: pkg.name }, packageName(pkg));

/** @param {Method} method */
const ownerName = (method) => dotted(classes[method.class].name);

/**
 * @param {Measured} subject
 * @param {number} counters how many of the counters to show
 */
function tiles(subject, counters) {
  if (report.costs) return costTiles(subject);
  /** @type {(name: string, part: number, whole: number, kind: string, note: string) => HTMLElement} */
  const tile = (name, part, whole, kind, note) => el("div", { class: "panel tile" },
    el("span", {}, name), el("strong", {}, whole ? percent(part, whole) : "–"), bar(whole ? kind : "", part / whole), el("small", {}, note));
  return el("div", { class: "tiles" },
    counterNames.slice(0, counters).map((name, i) => {
      const [covered, total] = subject.counters.slice(2 * i);
      return tile(name, covered, total, "cover", total ? `${number(covered)} of ${number(total)}` : "none");
    }),
    report.counted && subject !== report && tile("Heat", subject.heat, report.heat, "heat", counted(subject.heat, "instruction") + " ran"));
}

/** @returns {Page} */
const overviewPage = () => ({
  title: report.title,
  facts: [report.summary],
  content: [
    report.warnings && el("details", { class: "panel warnings", open: report.warnings.length <= 3 },
      el("summary", {}, counted(report.warnings.length, "warning")), el("ul", {}, report.warnings.map((text) => el("li", {}, text)))),
    report.offload && offloadSection(report.offload),
    !report.offload?.alone && [
      report.costs ? costOverview(report.costs)
        : [tiles(report, 4), report.hottest && section("Hottest methods", methodTable(report.hottest, ownerName, 5))],
      section("Packages", packageTable(report.packages ?? [])),
    ],
  ],
});

/** @type {(pkg: Package) => Page} */
const packagePage = (pkg) => ({ title: packageName(pkg), trail: [], content: [tiles(pkg, 4), section("Classes", classTable(pkg.classes))] });

const mostInstructions = 5000;

/**
 * Lists the bytecode of a class's methods, as far as a page can hold it.
 * @param {Method[]} methods
 * @param {(Code|null)[]} codes
 */
function classBytecode(methods, codes) {
  /** @type {HTMLElement[]} */
  let rows = [];
  for (const [i, code] of codes.entries()) {
    if (rows.length > mostInstructions) return [listing(rows), el("p", { class: "hint" }, "The other methods are on their own pages.")];
    if (code) rows = rows.concat(el("h3", {}, link(methodRoute(methods[i]), methods[i].name)), bytecodeRows(code));
  }
  return rows.length > 0 && listing(rows);
}

/**
 * Lists the lines of a class that have code, for their counts and tests, where their text is unknown.
 * @param {SourceFile} file
 */
function lineTable(file) {
  /** @type {Column<Line>[]} */
  const columns = [
    { name: "Line", kind: "figure", value: (l) => l.number, cell: (l) => String(l.number) },
    { name: "Reached by", kind: "name", falling: true, value: (l) => l.tests?.length ?? 0, cell: (l) => l.tests?.map((i) => report.tests?.[i]).join(", ") },
  ];
  const reached = file.lines?.filter((line) => line.tests) ?? [];
  return reached.length > 0 && section("Tests by line", table("lines", columns, reached, 10));
}

/**
 * @param {Class} cls
 * @returns {Promise<Page>}
 */
async function classPage(cls) {
  const { file, methods, codes } = await loadClass(cls);
  const source = file.text && sourceListing(file, 1, file.text.length);
  return {
    title: simpleName(cls),
    trail: [packageLink(cls.package)],
    facts: [cls.file, !source && "no source was found: give its folder with --source"],
    content: [
      tiles(cls, 4),
      section("Methods", methodTable(methods, undefined, 25)),
      besideCurve(methods, source ? section("Source", source.node)
        : [report.costs ? lineCosts(file) : lineTable(file), section("Bytecode", classBytecode(methods, codes))]),
    ],
    shown() {
      const line = Number(currentRoute().line);
      const row = source ? source.select(line) : document.querySelector(`.row[data-line="${line}"]`);
      row?.classList.add("selected");
      row?.scrollIntoView({ block: "center" });
      /** @type {HTMLElement|null|undefined} */ (row?.querySelector(".at"))?.focus({ preventScroll: true });
    },
  };
}

/** @type {string[]|undefined} the full name of each method, in lower case */
let searchNames;

/**
 * Finds the names that hold every word of a query. Those whose last part is most like its last word come first.
 * @param {string} query
 * @returns {Promise<Page>}
 */
async function searchPage(query) {
  const words = dotted(query).toLowerCase().split(/\s+/).filter(Boolean);
  const last = query.trim().split(/[\s./]+/).pop() ?? "", lower = last.toLowerCase();
  /** @type {<T>(all: T[], full: (item: T, i: number) => string, own: (item: T) => string) => T[]} */
  const find = (all, full, own) => {
    const found = all.filter((item, i) => words.every((word) => full(item, i).includes(word)));
    const ranks = Map.groupBy(found, (item) => {
      const name = own(item), at = name.toLowerCase().indexOf(lower);
      return name === last ? 0 : at === 0 ? 1 : at > 0 ? 2 : 3;
    });
    return [...ranks].sort(([a], [b]) => a - b).flatMap(([, items]) => items);
  };
  const all = (await loadMethods()).flat();
  const names = (searchNames ??= all.map((m) => `${ownerName(m)}.${m.name}`.toLowerCase()));
  const packages = find(report.packages ?? [], (p) => packageName(p).toLowerCase(), (p) => p.name.slice(p.name.lastIndexOf("/") + 1));
  const found = find(classes, (c) => dotted(c.name).toLowerCase(), simpleName);
  const methods = find(all, (_, i) => names[i], (m) => m.name.split("(", 1)[0]);
  /** @type {(name: string, items: unknown[], build: () => Child) => Child} */
  const group = (name, items, build) => items.length > 0 && section([name, el("small", {}, " " + number(items.length))], build());
  return {
    title: `Search for “${query}”`,
    trail: [],
    facts: [packages.length + found.length + methods.length === 0 && "No package, class or method matches."],
    content: [
      group("Classes", found, () => classTable(found, (c) => packageName(c.package), 10)),
      group("Methods", methods, () => methodTable(methods, ownerName, 20)),
      group("Packages", packages, () => packageTable(packages)),
    ],
  };
}

/** @type {(kind: string, name: string) => Page} */
const missingPage = (kind, name) => ({ title: "Not found", trail: [], content: el("p", {}, `This report has no ${kind} named ${name}.`) });

/**
 * @param {Record<string, string>} route
 * @returns {Page|Promise<Page>}
 */
function pageFor(route) {
  if (report.offload?.alone) return overviewPage();
  if (route.search?.trim()) return searchPage(route.search);
  if ("class" in route) {
    const cls = classByName.get(route.class);
    return !cls ? missingPage("class", route.class) : "method" in route ? methodPage(cls, route.method) : classPage(cls);
  }
  if (!("package" in route)) return overviewPage();
  const pkg = report.packages?.find((p) => p.name === route.package);
  return pkg ? packagePage(pkg) : missingPage("package", route.package);
}

const rowTargets = "tbody a, tbody button, .row:is(.covered, .partial, .missed, .charged) .at";
// The first row of each run that is not wholly covered.
const gapTargets = ".row:is(.partial, .missed):not(.missed + .missed) .at";
const costlyTargets = ".row.costly .at";

const ownKeys = {
  n: () => moveFocus(report.costs ? costlyTargets : gapTargets, 1),
  p: () => moveFocus(report.costs ? costlyTargets : gapTargets, -1),
};
