// The measured and the modelled power over time.

/**
 * Returns round numbers from one value to another.
 * @type {(from: number, to: number, most: number) => number[]}
 */
function ticks(from, to, most) {
  const least = (to - from) / most, decade = 10 ** Math.floor(Math.log10(least));
  const step = decade * ([1, 2, 5].find((n) => n * decade >= least) ?? 10);
  return indexesOf([Math.ceil(from / step), Math.floor(to / step) + 1]).map((i) => Number((i * step).toPrecision(12)));
}

/**
 * Draws the curve, if there is one, and shades the times at which some methods were running.
 * @param {Method[]} methods
 * @param {"wide"|"narrow"} size
 */
function powerCurve(methods, size) {
  const points = report.costs?.curve;
  if (!points) return;
  const width = size === "wide" ? 1240 : 398, left = 52, right = width - 20, top = 12, bottom = 170;
  const endOf = (/** @type {number} */ i) => points[i][0] + points[i][1];
  const start = points[0][0], end = endOf(points.length - 1);
  const watts = points.flatMap((point) => point.slice(2));
  const low = Math.min(0, ...watts), high = Math.max(low + 1e-9, ...watts);
  const x = (/** @type {number} */ time) => left + ((right - left) * (time - start)) / (end - start);
  const y = (/** @type {number} */ power) => bottom - ((bottom - top) * (power - low)) / (high - low);

  /** Each point is a level step, and the line breaks where the log has a gap. @type {(kind: string, field: number) => SVGElement} */
  const line = (kind, field) => svg("path", {
    class: kind,
    d: points.map((p, i) => `${i > 0 && p[0] - endOf(i - 1) < p[1] / 2 ? "L" : "M"}${x(p[0])} ${y(p[field])}H${x(endOf(i))}`).join(""),
  });
  const spans = methods.flatMap((method) => method.running ?? []);
  const shade = spans.map(([from, to]) => `M${x(points[from][0])} ${top}H${x(endOf(to - 1))}V${bottom}H${x(points[from][0])}Z`).join("");
  const cursor = svg("line", { class: "cursor", y1: top, y2: bottom, visibility: "hidden" }), reading = el("span", { class: "reading" });
  const drawing = svg("svg", { viewBox: `0 0 ${width} ${bottom + 22}`, role: "img", "aria-label": "Power over time" },
    shade && svg("path", { class: "running", d: shade }),
    ticks(low, high, 5).map((power) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y(power), y2: y(power) }),
      svg("text", { x: left - 6, y: y(power) + 4, "text-anchor": "end" }, power + " W"),
    ]),
    ticks(start, end, width / 65).map((time) => svg("text", { x: x(time), y: bottom + 16, "text-anchor": "middle" }, time + " s")),
    line("measured", 2), line("modelled", 3), cursor);

  drawing.onpointermove = (event) => {
    const box = drawing.getBoundingClientRect(), at = ((event.clientX - box.left) * width) / box.width;
    const [time, length, measured, modelled] = points.findLast((p) => x(p[0]) <= at) ?? points[0];
    fill(cursor, { x1: x(time + length / 2), x2: x(time + length / 2), visibility: "visible" }, []);
    reading.textContent = `${time.toFixed(3)} s: log ${quantity(measured, "W")}, model ${quantity(modelled, "W")}`;
  };
  const key = (/** @type {string} */ kind, /** @type {string} */ text) => [el("i", { class: "key " + kind }), text];
  const legend = el("span", {}, key("measured", "log"), key("modelled", "model"), shade && key("running", "this code was running"));
  return section("Power", el("div", { class: "panel curve" }, drawing, el("p", { class: "hint" }, legend, reading)));
}
