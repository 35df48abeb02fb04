// The report's data. The Go types in index.go, detail.go and costs.go describe each field.

/**
 * @typedef {number[]} Counters
 * @typedef {{counters: Counters, heat: number, cost?: Cost}} Measured
 * @typedef {Measured & {name: string, classes: Class[]}} Package
 * @typedef {Measured & {name: string, file: string, chunk: number, package: Package, number: number}} Class
 * @typedef {Measured & {key: string, name: string, line: number, calls: number, class: number, running?: number[][]}} Method
 * @typedef {Measured & {title: string, summary: string, counted: boolean, warnings?: string[], tests?: string[],
 *   packages?: Package[], hottest?: Method[], costs?: Costs, offload?: Offload}} Index
 * @typedef {{number: number, count: number, heat: number, cost?: Cost, missed?: number, branches?: number[][],
 *   tests?: number[]}} Line
 * @typedef {{text?: string[], lines?: Line[], classes: Record<string, (Code|null)[]>}} SourceFile
 * @typedef {{from: number, to: number, kind: string, count: number}} Edge
 * @typedef {{id: number, count: number, from: string, to: string, spans: number[][]}} Path
 * @typedef {{at: number, line: number, file: string, class?: string}} Inlined
 * @typedef {{text: string[], steps: number[], lines: number[], counts?: number[], blocks: number[], edges?: number[][],
 *   paths?: Path[], morePaths?: number, inlined?: Inlined[], generated?: Record<number, string>, appName?: string}} Code
 * @typedef {[number, number, number|null]} Cost
 * @typedef {{name: string, note?: string, cost: Cost, figures?: number[], link?: Route}} CostRow
 * @typedef {{title: string, heading: string, columns?: {name: string, symbol?: string}[], whole: number, rows: CostRow[]}} CostTable
 * @typedef {{name: string, symbol: string, total: Cost, summary: string[], tables: CostTable[], curve?: number[][]}} Costs
 */

/** The kinds of thing that Counters has a covered and a total number for, in its order. */
const counterNames = ["Lines", "Branches", "Instructions", "Methods"];

/** @type {Index} */
let report;
/** @type {Class[]} */
const classes = [];
/** @type {Map<string, Class>} */
const classByName = new Map();

async function loadIndex() {
  report = await unpack("index");
  for (const pkg of report.packages ?? []) {
    for (const cls of pkg.classes) {
      cls.package = pkg;
      cls.number = classes.push(cls) - 1;
      classByName.set(cls.name, cls);
    }
  }
}

/** @returns {Promise<Method[][]>} the methods of each class, by its number */
const loadMethods = () => unpack("methods");

/**
 * @param {Class} cls
 * @returns {Promise<{file: SourceFile, methods: Method[], codes: (Code|null)[]}>}
 */
async function loadClass(cls) {
  const [methods, files] = await Promise.all([loadMethods(), unpack("chunk" + cls.chunk)]);
  const file = files.find((/** @type {SourceFile} */ f) => Object.hasOwn(f.classes, cls.name));
  return { file, methods: methods[cls.number], codes: file.classes[cls.name] };
}

const edgeKinds = ["next", "goto", "branch", "case", "catch"];

/**
 * @param {Code} code
 * @returns {Edge[]}
 */
const edgesOf = (code) => (code.edges ?? []).map(([from, to, kind, count]) => ({ from, to, kind: edgeKinds[kind], count }));

/**
 * The indexes of the instructions from start up to, not including, end.
 * @param {number[]} span
 */
const indexesOf = ([start, end]) => Array.from({ length: end - start }, (_, i) => start + i);

/** @type {(code: Code, block: number) => number[]} */
const blockSpan = (code, block) => [code.blocks[block], code.blocks[block + 1] ?? code.text.length];

/**
 * The lines of the method's own file that some instructions pass through, in their order.
 * @type {(code: Code, instructions: number[]) => number[]}
 */
const linesOf = (code, instructions) =>
  instructions.map((i) => code.lines[i]).filter(Boolean).filter((line, i, lines) => line !== lines[i - 1]);

/** @param {string} path */
const dotted = (path) => path.replaceAll("/", ".");
/** @param {Package} pkg */
const packageName = (pkg) => dotted(pkg.name) || "(default package)";
/** @param {Class} cls */
const simpleName = (cls) => cls.name.slice(cls.name.lastIndexOf("/") + 1);

/** @param {Method} method */
const methodRoute = (method) => ({ class: classes[method.class].name, method: method.key });
