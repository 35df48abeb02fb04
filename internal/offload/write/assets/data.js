// The plan's data. The Go types in html.go describe each field.

/**
 * @typedef {{reason: string, all: number, own: number, cause: string}} Tally
 * @typedef {{reason: string, name: string}} Cause
 * @typedef {{method: number, rank: number, score: number, work: number, calls: number, bytes: number}} Root
 * @typedef {{lists: (string[]|null)[], calls?: number[]}} State
 * @typedef {{title: string, warnings?: string[], reasons?: Tally[], listed: number, names?: string[], flags: number[],
 *   blocks: (number[]|null)[], causes: Cause[], roots?: Root[], stateLists: string[], statesInPiece: number}} Index
 * @typedef {{number: number, name: string, library: boolean, reachable: boolean, next: number, cause?: Cause, root?: Root,
 *   key?: string}} Method
 */

/** @type {Index} */
let report;
/** @type {Method[]} every method, by its number */
let methods;
/** @type {Method[]} the roots by rank, and then the rest of those that the report is about, the app's own first */
let listed;

async function loadIndex() {
  report = await unpack("index");
  methods = (report.names ?? []).map((name, number) => {
    const flags = report.flags[number], block = report.blocks[number];
    return { number, name, library: (flags & 1) > 0, reachable: (flags & 2) > 0, next: block?.[0] ?? -1, cause: block ? report.causes[block[1]] : undefined };
  });
  const roots = (report.roots ?? []).map((root) => Object.assign(methods[root.method], { root }));
  const rest = methods.slice(0, report.listed).filter((m) => !m.root);
  listed = [...roots, ...rest.filter((m) => !m.library), ...rest.filter((m) => m.library)];
}

/** @type {(method: Method) => Promise<State>} */
const loadState = async ({ number }) => (await unpack("states" + Math.floor(number / report.statesInPiece)))[number % report.statesInPiece];

/** @type {Record<string, string>} */
const primitives = { V: "void", Z: "boolean", B: "byte", C: "char", S: "short", I: "int", J: "long", F: "float", D: "double" };

/**
 * Spells "Lcom/x/A;->f([I)V" as the package "com.x" and "A.f(int[])", and a field alike. Other text stays as it is.
 * @param {string} name
 */
function javaName(name) {
  const [, folder = "", simple, member, params] = /^L(?:([^;]*)\/)?([^;]*);->([^(:]*)(?:\((.*)\)[^)]*|:.*)$/s.exec(name) ?? [];
  if (member === undefined) return { package: "", short: name };
  const types = [...(params ?? "").matchAll(/(\[*)(?:L(?:[^;]*\/)?([^;]*);|(.))/gs)]
    .map(([, arrays, cls, primitive]) => (cls ?? primitives[primitive]) + "[]".repeat(arrays.length));
  return { package: folder.replaceAll("/", "."), short: `${simple}.${member}${params === undefined ? "" : `(${types.join(", ")})`}` };
}

/**
 * Makes "Lcom/x/A;->f", "com.x.A#f" and "com.x.a.F" the same for searching.
 * @param {string} text
 */
const searchKey = (text) => text.toLowerCase().replace(/;->|[/#]/g, ".");

/**
 * Returns those of some methods that have each word of a query in their name, reason or cause. Matches by name come first.
 * @param {Method[]} among
 * @param {string} query
 */
function search(among, query) {
  const words = searchKey(query).trim().split(/\s+/);
  const causeKeys = new Map(report.causes?.map((cause) => [cause, searchKey(`${cause.reason} ${cause.name}`)]));
  const named = [], caused = [];
  for (const method of among) {
    const key = (method.key ??= searchKey(method.name)), cause = method.cause && causeKeys.get(method.cause);
    if (words.every((word) => key.includes(word))) named.push(method);
    else if (cause && words.every((word) => key.includes(word) || cause.includes(word))) caused.push(method);
  }
  return named.concat(caused);
}
