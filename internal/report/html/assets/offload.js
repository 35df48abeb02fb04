// The decisions of an app that offloads. The Go types in offload.go describe each field.

/**
 * @typedef {{name: string, cells: string[], values: number[], details?: string[]}} OffloadRow
 * @typedef {{summary: string[], columns: string[], rows: OffloadRow[], alone: boolean}} Offload
 */

/** @param {Offload} offload */
function offloadSection(offload) {
  const query = (offload.alone && currentRoute().search?.trim().toLowerCase()) || "";
  /** @type {Column<OffloadRow>[]} */
  const columns = [
    { name: "Method", kind: "name", value: (row) => row.name, cell: (row) => [row.name, row.details?.map((text) => el("div", { class: "hint" }, text))] },
    ...offload.columns.map((name, i) => /** @type {Column<OffloadRow>} */
      ({ name, kind: "figure", falling: true, value: (row) => row.values[i], cell: (row) => row.cells[i] })),
  ];
  return section("Offloading", [
    offload.summary.map((text) => el("p", {}, text)),
    table("offload", columns, offload.rows.filter((row) => row.name.toLowerCase().includes(query)), 25),
  ]);
}
