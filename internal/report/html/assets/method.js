// The page of one method: its paths, its graph and its code, which follow the path that is chosen.

/**
 * Says where a path starts and ends. A cut at an edge that leads back is called a loop.
 * @param {Code} code
 * @param {Path} path
 */
function pathEnds(code, path) {
  const blocks = blocksOf(code, path), back = edgesOf(code).filter((e) => e.to <= e.from && e.kind !== "catch");
  const spell = (/** @type {string} */ end, /** @type {boolean} */ loops) =>
    ({ catch: "handler", throw: "exception", cut: loops ? "loop" : "cut" })[end] ?? end;
  return `${spell(path.from, back.some((e) => e.to === blocks[0]))} → ${spell(path.to, back.some((e) => e.from === blocks.at(-1)))}`;
}

/** @param {Path} path */
const pathHeat = (path) => path.count * path.spans.reduce((sum, [start, end]) => sum + end - start, 0);

/**
 * @param {Code} code
 * @param {(path: Path) => void} onChoose
 */
function pathTable(code, onChoose) {
  const heat = (code.counts ?? []).reduce((a, b) => a + b, 0), offsets = offsetsOf(code);
  const way = (/** @type {Path} */ path) => linesOf(code, path.spans.flatMap(indexesOf)).join(" › ") ||
    path.spans.map(([start, end]) => `${offsets[start]}–${offsets[end - 1]}`).join(" › ");
  const choice = (/** @type {Path} */ path) =>
    button(String(path.id), () => onChoose(path), { "data-path": path.id, "aria-pressed": String(path === chosenPath(code)) });
  /** @type {Column<Path>[]} */
  const columns = [
    { name: "Path", kind: "choice", value: (p) => p.id, cell: choice },
    { name: "From and to", value: (p) => pathEnds(code, p), cell: (p) => pathEnds(code, p) },
    { name: "Through", kind: "name", value: way, cell: (p) => el("span", { class: "brief", title: way(p) }, way(p)) },
    { name: "Runs", kind: "figure", falling: true, value: (p) => p.count, cell: (p) => number(p.count) },
    { name: report.costs ? "Instructions" : "Share", kind: "figure", falling: true, value: pathHeat, cell: (p) => heatMeter(pathHeat(p), heat) },
  ];
  const node = table("paths", columns, code.paths ?? [], 5);
  node.onclick = (event) => {
    const target = /** @type {Element} */ (event.target);
    if (!target.closest("button")) target.closest("tbody tr")?.querySelector("button")?.click();
  };
  return [node, !!code.morePaths && el("p", { class: "hint" }, `${counted(code.morePaths, "cooler path")} also ran. The JSON report has them all.`)];
}

/** @param {Code} code */
const chosenPath = (code) => code.paths?.find((path) => String(path.id) === currentRoute().path) ?? code.paths?.[0];

/**
 * Lists the lines of a method, with some around them that may hold its heading and its end.
 * @param {SourceFile} file
 * @param {number[]} lines
 */
function methodSource(file, lines) {
  const text = file.text ?? [], inFile = lines.filter((n) => n > 0 && n <= text.length).sort((a, b) => a - b);
  if (inFile.length) return sourceListing(file, Math.max(inFile[0] - 2, 1), Math.min(inFile[inFile.length - 1] + 2, text.length));
}

/**
 * @param {SourceFile} file
 * @param {Code} code
 * @returns {{content: Child, shown: () => void}}
 */
function methodViews(file, code) {
  const source = methodSource(file, code.lines), instructions = bytecodeRows(code), bytecode = listing(instructions);
  const drawing = el("div", { class: "panel graph" }), pane = el("div", { class: "pane" });
  const showsSource = () => source && currentRoute().view !== "bytecode";
  /** @type {(indexes: number[]) => HTMLElement[]} */
  const rowsOf = (indexes) => indexes.map((i) => (showsSource() ? source?.row(code.lines[i]) : instructions[i])).filter((row) => !!row);
  /** @type {(name: string, rows: HTMLElement[]) => void} */
  const mark = (name, rows) => {
    for (const row of pane.querySelectorAll("." + name)) row.classList.remove(name);
    for (const row of rows) row.classList.add(name);
    scrollWithin(pane.firstElementChild, rows[0]);
  };
  const tabs = (source ? ["Source", "Bytecode"] : []).map((name) => button(name, () => {
    amendRoute({ view: name === "Source" ? undefined : "bytecode" });
    update();
  }));
  const paths = code.paths && section("Hot paths", pathTable(code, (path) => {
    amendRoute({ path: path.id });
    update();
  }));

  const widen = button("", () => {
    amendRoute({ graph: currentRoute().graph ? undefined : "wide" });
    update();
  }, { class: "widen" });
  const content = el("div", { class: "beside" },
    section(["Graph", widen], drawing),
    el("div", {}, paths, section(source ? el("span", { class: "tabs" }, tabs) : "Bytecode", pane)));

  function update() {
    const path = chosenPath(code);
    widen.textContent = content.classList.toggle("wide", !!currentRoute().graph) ? "Narrow" : "Widen";
    for (const b of paths?.querySelectorAll("[data-path]") ?? []) b.ariaPressed = String(b.getAttribute("data-path") === String(path?.id));
    tabs.forEach((tab, i) => (tab.ariaPressed = String(!i === !!showsSource())));
    pane.replaceChildren(source && showsSource() ? source.node : bytecode);
    drawing.replaceChildren();
    fill(drawing, {}, graph(code, path, (block) => mark("pointed", rowsOf(indexesOf(blockSpan(code, block))))));
    mark("on-path", rowsOf(path?.spans.flatMap(indexesOf) ?? []));
    scrollWithin(drawing, drawing.querySelector(".block.on-path") ?? drawing.querySelector(".block"));
  }

  return {
    content,
    shown() {
      update();
      scrollWithin(pane.firstElementChild, source?.select(Number(currentRoute().line)));
    },
  };
}

/**
 * Brings something into the view of a panel, and leaves the page where it is.
 * @param {Element|null} panel
 * @param {Element|null|undefined} target
 */
function scrollWithin(panel, target) {
  if (!panel || !target) return;
  const outer = panel.getBoundingClientRect(), inner = target.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom - outer.height / 4) panel.scrollTop += inner.top - outer.top - 60;
  if (inner.left < outer.left || inner.right > outer.right) panel.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
}

/**
 * @param {Class} cls
 * @param {string} key
 * @returns {Promise<Page>}
 */
async function methodPage(cls, key) {
  const { file, methods, codes } = await loadClass(cls);
  const at = methods.findIndex((m) => m.key === key);
  if (at < 0) return missingPage("method", key);
  const method = methods[at], code = codes[at];
  const inFile = link({ class: cls.name, line: method.line || undefined }, cls.file + (method.line ? ":" + method.line : ""));
  const views = code ? methodViews(file, code) : { content: el("p", {}, "The app holds this method only inlined into others, so it has no graph.") };
  return {
    ...views,
    title: method.name,
    trail: [packageLink(cls.package), link({ class: cls.name }, simpleName(cls))],
    facts: [inFile, report.counted && code && counted(method.calls, "call"), code?.appName && "in the app: " + code.appName],
    content: [tiles(method, 3), powerCurve([method], "wide"), views.content],
  };
}
