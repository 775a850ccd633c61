// A function's counts by location, as the profile has them.

/** The calls from one place, and what is inlined or in a context there; the hottest first. */
function calleeList(report, callees) {
  const tags = {
    call: "calls",
    inlined: "inlines",
    below: report.hasContexts ? "context" : "inlines",
  };
  return callees
    .sort((a, b) => b.count - a.count)
    .map(({ kind, func, count }) =>
      element(
        "div.callee",
        element("span.tag", tags[kind]),
        functionLink(func),
        element("span.quiet", kind === "below" ? counted(count, report.unit) : `×${figure(count)}`),
      ),
    );
}

/** Sorts as text in the order of its numbers. */
function locationKey({ location }) {
  return location.replace(/0x[0-9a-f]+|\d+/g, (number) => `${Number(number)}`.padStart(10, "0"));
}

function lineColumns(report, func, lines) {
  const { place } = report.profiles[func.sides.length - 1];
  const countColumn = (side) => {
    const value = (line) => line.counts[side] ?? 0;
    const most = largestOf(lines, value);
    return {
      title: report.compares ? sideName(side) : "Count",
      hint: "The count there, over all copies",
      value,
      cell: (count, line) => barCell(side in line.counts && figure(count), count / most),
    };
  };
  return [
    {
      title: place,
      hint: "Where in the function, as the profile says it",
      value: locationKey,
      isText: true,
      cell: (_, line) => element("td.number.location", line.location),
    },
    ...report.sides.map(countColumn),
    report.compares &&
      changeColumn(
        "Share change",
        "Its share of the profile: after minus before",
        (line) => changeOf(report.shares((side) => line.counts[side] ?? 0)),
        lines,
      ),
    {
      title: "Callees",
      hint: "Sort by what is called or inlined there",
      value: (line) => sumOf(line.callees, (callee) => callee.count),
      isWide: true,
      cell: (_, line) => element("td.wide", calleeList(report, line.callees)),
    },
  ].filter(Boolean);
}

function lineTable(report, func) {
  const lines = report.linesOf(func);
  if (!lines.length) return element("p.quiet", "No counts here.");
  const columns = lineColumns(report, func, lines);
  const rowOf = (line) =>
    element(
      "tr",
      columns.map((column) => column.cell(column.value(line), line)),
    );
  return sortableTable(columns, lines, rowOf);
}
