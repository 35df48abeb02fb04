// The flame graph, with its root at the top. Only the boxes that are wide enough to see are ever worked out.

/**
 * A Flame is a box, which stands for some nodes of the tree, each with a part of its value.
 * @typedef {{box: number, value: number, nodes: number[], values: number[], up: boolean, parent?: Flame, children?: Flame[]}} Flame
 */

const narrowest = 0.002, mostBoxes = 4000, rowHeight = 19;

/** @type {(box: number, nodes: number[], up: boolean, values?: ArrayLike<number>) => Flame} */
function flameOf(box, nodes, up, values = tree.total) {
  const parts = nodes.map((node) => values[node]);
  return { box, nodes, up, values: parts, value: parts.reduce((a, b) => a + b, 0) };
}

/** @param {boolean} up */
function wholeFlame(up) {
  if (!up) return flameOf(-1, [0], false);
  const leaves = [];
  for (let i = 0; i < tree.self.length; i++) if (tree.self[i] > 0) leaves.push(i);
  return flameOf(-1, leaves, true, tree.self);
}

/**
 * Returns a box's callees, or its callers if the graph is bottom-up, the widest first.
 * @param {Flame} flame
 */
function childrenOf(flame) {
  if (flame.children) return flame.children;
  /** @type {Map<number, Flame>} */
  const found = new Map();
  const add = (/** @type {number} */ node, /** @type {number} */ value) => {
    const box = tree.boxes[node];
    let child = found.get(box);
    if (!child) found.set(box, (child = { box, value: 0, nodes: [], values: [], up: flame.up, parent: flame }));
    child.nodes.push(node), child.values.push(value), (child.value += value);
  };
  flame.nodes.forEach((node, i) => {
    if (!flame.up) for (let child = node + 1; child < tree.end[node]; child = tree.end[child]) add(child, tree.total[child]);
    else if (flame.box < 0) add(node, flame.values[i]);
    else if (tree.parent[node] > 0) add(tree.parent[node], flame.values[i]);
  });
  return (flame.children = [...found.values()].sort((a, b) => b.value - a.value || a.box - b.box));
}

/**
 * Cuts a method's package, or a function's namespaces and parameters, since a narrow box shows only the start.
 * @param {string} name
 */
function shortName(name) {
  const method = /^(?:[\w$]+\.)+([A-Z][\w$-]*\.[^.]+)$/.exec(name);
  return method?.[1] ?? (name.includes("::") ? /^(?:\w+::)*(\w+::~?\w+)[(<]/.exec(name)?.[1] : undefined) ?? name;
}

/** @param {Flame} flame */
function trailOf(flame) {
  const trail = [];
  for (; flame.parent; flame = flame.parent) trail.push(flame.box);
  return trail.reverse();
}

/**
 * @param {Flame} root
 * @param {Set<number>} [marked] the boxes that a search has found
 */
function flameGraph(root, marked) {
  const canvas = el("div", { class: "boxes" }), status = el("div", { class: "status", "aria-live": "polite" });
  const scroller = el("div", { class: "scroller" }, canvas);
  /** @type {Map<Flame, HTMLElement>} */
  const drawn = new Map();
  /** @type {WeakMap<EventTarget, Flame>} */
  const flames = new WeakMap();
  /** @type {Flame[][]} */
  let rows = [];
  let zoomed = root;
  for (const box of currentRoute().zoom?.split(".") ?? []) zoomed = childrenOf(zoomed).find((f) => String(f.box) === box) ?? zoomed;

  /** @type {(flame: Flame, row: number, left: number, width: number) => void} */
  function place(flame, row, left, width) {
    const about = boxes[flame.box], name = about?.name ?? "all";
    const state = marked && about ? (marked.has(flame.box) ? " marked" : " faded") : "";
    const element = coloured(el("button", { class: "box" + state, tabindex: flame === zoomed ? 0 : -1, "aria-label": name }, width > 0.015 && (about?.layer && width < 0.3 ? shortName(name) : name)), about?.layer);
    Object.assign(element.style, { top: row * rowHeight + "px", left: 100 * left + "%", width: 100 * width + "%" });
    (rows[row] ??= []).push(flame);
    drawn.set(flame, element), flames.set(element, flame);
  }

  function draw() {
    drawn.clear(), (rows = []);
    // Of what lies above the zoomed box, only the root and its parent are shown.
    for (const above of new Set([root, zoomed.parent])) if (above && above !== zoomed) place(above, rows.length, 0, 1);
    const queue = [{ flame: zoomed, row: rows.length, left: 0 }], whole = zoomed.value || 1;
    for (const { flame, row, left } of queue) {
      if (drawn.size === mostBoxes) break;
      place(flame, row, left, flame === zoomed ? 1 : flame.value / whole);
      let at = left;
      for (const child of childrenOf(flame)) {
        if (child.value / whole < narrowest) break;
        queue.push({ flame: child, row: row + 1, left: at });
        at += child.value / whole;
      }
    }
    canvas.replaceChildren(...drawn.values());
    canvas.style.height = rows.length * rowHeight + "px";
    describe(zoomed);
  }

  /** @param {Flame} flame */
  function describe(flame) {
    const about = boxes[flame.box];
    status.replaceChildren(el("strong", {}, `${share(flame.value)} · ${amount(flame.value)}`), about ? link({ box: flame.box }, about.name) : "all",
      el("small", {}, about ? `${about.layer ?? "thread"} · ${fileName(about.library)}` : drawn.size === mostBoxes && "Zoom in to see the deepest frames."));
  }

  /** @param {Flame} flame */
  function zoom(flame) {
    zoomed = flame;
    amendRoute({ zoom: trailOf(flame).join(".") || undefined });
    draw();
    scroller.scrollTop = 0;
    drawn.get(flame)?.focus({ preventScroll: true });
  }

  /** @type {(act: (flame: Flame, event: any) => void) => (event: Event) => void} */
  const onBox = (act) => (event) => {
    const flame = event.target && flames.get(event.target);
    if (flame) act(flame, event);
  };
  canvas.onclick = onBox(zoom);
  canvas.onmousemove = onBox(describe);
  canvas.addEventListener("focusin", onBox(describe));
  canvas.onkeydown = onBox((flame, event) => {
    const row = rows.findIndex((r) => r.includes(flame)), at = rows[row].indexOf(flame), below = rows[row + 1] ?? [];
    const moves = {
      ArrowLeft: rows[row][at - 1], ArrowRight: rows[row][at + 1], ArrowUp: flame.parent && drawn.has(flame.parent) ? flame.parent : root,
      ArrowDown: flame === root ? below[0] : below.find((f) => f.parent === flame),
    };
    if (event.key === "Escape") zoom(root);
    else if (event.key === "o" && flame.box >= 0) location.hash = href({ box: flame.box });
    else if (Object.hasOwn(moves, event.key)) drawn.get(moves[/** @type {keyof moves} */ (event.key)] ?? flame)?.focus();
    else return;
    event.preventDefault();
  });
  draw();
  return el("div", { class: "panel flame" }, status, scroller);
}
