// The profile's data. The Go types in html.go and json.go describe each field.

/**
 * @typedef {{total: number, layers: Record<string, number>, joules?: number}} Split
 * @typedef {{name: string, layer: string, library?: string, method?: string, file?: string, line?: number, path?: number,
 *   self: number, total: number, joules?: number, caused?: Split, box: number, key?: string}} Row
 * @typedef {{parent: Int32Array, end: Int32Array, total: Float64Array, boxes: number[], self: number[]}} Tree
 *   Node 0 is the root, and a node's descendants are those from it up to its end.
 */

/** @type {any} */
let report;
/** @type {Row[]} what a box of the flame graph can be: the methods, and then the threads */
let boxes;
/** @type {Tree} */
let tree;

async function loadIndex() {
  const [index, packed] = await Promise.all([unpack("index"), unpack("tree")]);
  report = index;
  report.threads = report.threads.map((/** @type {any} */ t) => ({ name: `${t.name} (${t.tid})`, library: `${t.process} (${t.pid})`, total: t.total, caused: t }));
  boxes = [...report.methods, ...report.threads];
  boxes.forEach((row, box) => (row.box = box));
  report.lines.forEach((/** @type {Row} */ row, /** @type {number} */ i) => (row.box = report.lineOwners[i]));
  report.paths.forEach((/** @type {Row} */ row, /** @type {number} */ i) => (row.box = report.pathOwners[i]));
  tree = linkTree([-1].concat(packed.depths), [-1].concat(packed.boxes), [0].concat(packed.self));
}

/** @type {(depths: number[], boxes: number[], self: number[]) => Tree} */
function linkTree(depths, boxes, self) {
  const parent = new Int32Array(depths.length), end = parent.map((_, i) => i + 1), total = Float64Array.from(self), open = [0];
  for (let i = 1; i < depths.length; i++) {
    parent[i] = open[depths[i]];
    open[depths[i] + 1] = i;
  }
  for (let i = depths.length - 1; i > 0; i--) {
    total[parent[i]] += total[i];
    end[parent[i]] = Math.max(end[parent[i]], end[i]);
  }
  return { parent, end, total, boxes, self };
}

/**
 * Returns the nodes that match and lie under no other that does, so that recursion counts once.
 * @param {(box: number) => boolean} matches
 */
function outermost(matches) {
  const nodes = [];
  for (let i = 1; i < tree.boxes.length; ) {
    if (matches(tree.boxes[i])) nodes.push(i), (i = tree.end[i]);
    else i++;
  }
  return nodes;
}

/**
 * Returns the boxes that have each word of a query in their name, library or layer.
 * @param {string} query
 */
function findBoxes(query) {
  const plain = (/** @type {string} */ text) => text.toLowerCase().replace(/;->|[/#]/g, ".");
  const words = plain(query).split(/\s+/).filter(Boolean);
  return boxes.filter((row) => {
    row.key ??= plain([row.name, row.method, row.layer && fileName(row.library), row.layer].join(" "));
    return words.every((word) => row.key?.includes(word));
  });
}

const fileName = (path = "") => (path.startsWith("[") ? path : path.slice(path.lastIndexOf("/") + 1));

/** @type {(value: number, unit: string) => string} */
const milli = (value, unit) => (value >= 1 ? `${value.toFixed(2)} ${unit}` : `${(1000 * value).toFixed(value >= 0.01 ? 0 : 2)} m${unit}`);

/** @param {number} period */
const amount = (period) => (report.unit === "count" ? compact(period) : milli(period / 1e9, "s"));

/** @param {number} period */
const share = (period) => percent(period, report.total);

/** @type {(element: HTMLElement, layer?: string) => HTMLElement} */
function coloured(element, layer) {
  if (layer) element.style.setProperty("--state", report.looks[layer].colour);
  return element;
}
