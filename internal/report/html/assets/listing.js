// Listings of source and of bytecode, with counts, coverage and heat beside each row.

const keywords = `abstract assert boolean break byte case catch char class companion const continue default do double else
  enum extends false final finally float for fun if implements import in inline instanceof int interface internal is long
  native new null object override package private protected public return short static super suspend switch synchronized
  this throw throws transient true try val var void volatile when while`;

const tokens = new RegExp([
  String.raw`(?<comment>//.*|/\*[^]*?(?:\*/|$))`,
  String.raw`(?<string>"""[^]*?(?:"""|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)`,
  String.raw`\b(?<keyword>${keywords.split(/\s+/).join("|")})\b`,
].join("|"), "g");

/**
 * Splits each line of Java or Kotlin into pieces of one colour.
 * @param {string[]} text
 */
function colour(text) {
  const whole = text.join("\n");
  /** @type {{text: string, kind?: string}[][]} */
  const lines = [[]];
  /** @type {(text: string, kind?: string) => void} */
  const add = (text, kind) => text.split("\n").forEach((part, i) => {
    if (i > 0) lines.push([]);
    lines[lines.length - 1].push({ text: part, kind });
  });
  let end = 0;
  for (const match of whole.matchAll(tokens)) {
    add(whole.slice(end, match.index));
    add(match[0], ["comment", "string", "keyword"].find((kind) => match.groups?.[kind]));
    end = match.index + match[0].length;
  }
  add(whole.slice(end));
  return lines;
}

/** @typedef {"covered"|"partial"|"missed"|""} State */

/** @type {(count: number, whole: boolean) => State} */
const stateOf = (count, whole) => (!count ? "missed" : whole ? "covered" : "partial");

/** @type {(state: State, count: number, share: number) => HTMLElement} */
const countCell = (state, count, share) => {
  const text = !state ? "" : report.counted ? compact(count) : { covered: "✓", partial: "◐", missed: "✗" }[state];
  return withShare(el("span", { class: "count", title: state || undefined }, text), report.counted ? share : 0);
};

/** @param {number[]} branches the count of each */
function branchCell(branches) {
  const taken = branches.filter(Boolean).length;
  const title = branches.length > 0 && `${taken} of ${branches.length} branches taken`;
  return el("span", { class: "branches" + (taken < branches.length ? " short" : ""), title }, title && `${taken}/${branches.length}`);
}

/**
 * Groups rows, so that the browser can put off laying out those that are far from view.
 * @param {HTMLElement[]} rows
 */
function listing(rows) {
  const groups = [];
  for (let i = 0; i < rows.length; i += 100) groups.push(el("div", { class: rows.length > 1000 && "group" }, rows.slice(i, i + 100)));
  return el("div", { class: "panel listing" }, groups);
}

/** @param {Line} line */
function lineDetail(line) {
  const facts = [!line.count ? "Never ran." : report.counted ? `Ran ${counted(line.count, "time")}.` : "Ran."];
  if (line.count && line.missed) facts.push(`${counted(line.missed, "instruction")} did not.`);
  if (line.cost) facts.push(costSentence(line.cost));
  else if (line.heat && !report.costs) facts.push(`Heat: ${percent(line.heat, report.heat)} of all instructions run.`);
  const spell = (/** @type {number} */ count) => (report.counted ? number(count) : count ? "taken" : "missed");
  const tests = (line.tests ?? []).map((i) => el("li", {}, report.tests?.[i]));
  return el("div", { class: "detail" },
    el("p", {}, facts.join(" ")),
    line.branches?.map((counts, i) => el("p", {}, `Branches of decision ${i + 1}: ${counts.map(spell).join(" / ")}`)),
    tests.length > 0 && [el("p", {}, `Reached by ${counted(tests.length, "test")}:`), el("ul", {}, tests)]);
}

/**
 * Lists a file from one line to another. Activating a line's number opens its details.
 * @param {SourceFile} file
 * @param {number} first
 * @param {number} last
 */
function sourceListing(file, first, last) {
  const pieces = colour(file.text ?? []);
  const lines = new Map((file.lines ?? []).map((line) => [line.number, line]));
  const numbers = indexesOf([first, last + 1]);
  const heatOf = (/** @type {Line|undefined} */ line) => (report.costs ? valueOf(line) : line?.heat ?? 0);
  const hottest = numbers.reduce((most, n) => Math.max(most, heatOf(lines.get(n))), 0);
  const rows = numbers.map((n) => {
    const line = lines.get(n);
    const branches = line?.branches?.flat() ?? [];
    const state = line ? stateOf(line.count, !line.missed && branches.every(Boolean)) : "";
    const anchor = el("a", { class: "at", href: href({ ...currentRoute(), line: n }), tabindex: !line && -1 }, String(n));
    const text = pieces[n - 1]?.map((piece) => (piece.kind ? el("span", { class: piece.kind }, piece.text) : piece.text));
    if (report.costs) return costRow(n, anchor, line?.cost, heatOf(line) / hottest, text);
    return el("div", { class: "row " + state, id: "L" + n },
      anchor, countCell(state, line?.count ?? 0, heatOf(line) / hottest), branchCell(branches), el("code", {}, text),
      line?.tests && el("small", { class: "note" }, counted(line.tests.length, "test")));
  });
  const node = listing(rows);

  /** @param {number} n */
  function select(n) {
    node.querySelector(".detail")?.remove();
    node.querySelector(".selected")?.classList.remove("selected");
    const row = rows[n - first], line = lines.get(n);
    row?.classList.add("selected");
    if (line) row?.after(lineDetail(line));
    return row;
  }
  node.onclick = (event) => {
    const anchor = /** @type {Element} */ (event.target).closest(".at");
    if (!anchor || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const n = anchor.closest(".selected") ? undefined : Number(anchor.textContent);
    amendRoute({ line: n });
    select(n ?? 0);
  };
  return { node, select, row: (/** @type {number} */ n) => rows[n - first] };
}

/** @param {Code} code */
function offsetsOf(code) {
  let pc = 0;
  return code.steps.map((step) => (pc += step).toString(16).padStart(4, "0"));
}

/**
 * Fades the packages in an instruction's operands.
 * @type {(op: string, text: string) => Child}
 */
const operands = (op, text) => op.startsWith("const-string") ? text
  : text.split(/(L(?:[\w$]+\/)+)/).map((piece, i) => (i % 2 ? el("span", { class: "comment" }, piece) : piece));

/**
 * Gives a row to each instruction of a method.
 * @param {Code} code
 */
function bytecodeRows(code) {
  const offsets = offsetsOf(code);
  const hottest = (code.counts ?? []).reduce((a, b) => Math.max(a, b), 0);
  const starts = new Set(code.blocks);
  const inlined = new Map(code.inlined?.map((place) => [place.at, place]));
  /** @type {Map<number, number[]>} the counts of the edges that leave an instruction */
  const ways = new Map();
  for (const edge of edgesOf(code).filter((e) => e.kind !== "catch")) {
    const last = blockSpan(code, edge.from)[1] - 1;
    if (ways.has(last)) ways.get(last)?.push(edge.count);
    else ways.set(last, [edge.count]);
  }
  return code.text.map((text, i) => {
    const count = code.counts?.[i] ?? 0, generated = code.generated?.[i], place = inlined.get(i);
    const out = ways.get(i) ?? [], branches = out.length > 1 && !generated ? out : [];
    const state = generated ? "" : stateOf(count, branches.every(Boolean));
    const [op] = text.split(" ", 1), label = place && `inlined from ${place.file}:${place.line}`;
    const note = generated ? "left out: " + generated
      : place ? (place.class ? link({ class: place.class, line: place.line }, label) : label)
      : code.lines[i] > 0 && code.lines[i] !== code.lines[i - 1] && "line " + code.lines[i];
    return el("div", { class: `row ${state}${starts.has(i) && i > 0 ? " start" : ""}`, "data-line": code.lines[i] },
      el("span", { class: "at", tabindex: -1 }, offsets[i]), countCell(state, count, count / hottest), branchCell(branches),
      el("code", {}, el("span", { class: "keyword" }, op), operands(op, text.slice(op.length))),
      note && el("small", { class: "note" }, note));
  });
}
