// A function's source code, with the latest profile's counts and calls beside the lines.

/** Where the source is, and what its table leaves out. */
function sourceCaption(report, { source, stale }) {
  const leftOut = (count, reason) =>
    count > 0 && source.lines.length > 0 && `Not shown: ${counted(count, report.unit)} ${reason}.`;
  const notes = [
    source.problem && `No source: ${source.problem}.`,
    leftOut(source.stale_samples, "from another build of this function"),
    leftOut(source.unplaced_samples, "in code that has no line in this file"),
    stale && source.lines.length > 0 && "Since it is stale, counts may lie beside the wrong lines.",
  ];
  const place = source.file && element("span.name", `${source.file}:${source.line}`);
  return element("span.quiet.file", place, " ", notes.filter(Boolean).join(" "));
}

function callsFrom(report, { calls = [] }) {
  return calls
    .flatMap(({ name, demangled, count, inlined = 0 }) => {
      const func = report.named(name, demangled);
      return [
        { kind: "call", func, count: count - inlined },
        { kind: "inlined", func, count: inlined },
      ];
    })
    .filter(({ count }) => count);
}

function sourceTable(report, func) {
  const { lines } = func.source;
  const most = largestOf(lines, ({ count }) => count ?? 0);
  // The listing leaves out long stretches that never ran.
  const gaps = new Set(
    lines.filter(({ line, text }, at) => at && text !== undefined && line > lines[at - 1].line + 1),
  );
  const rowOf = (each) =>
    element(
      gaps.has(each) ? "tr.after-gap" : "tr",
      element("td.number.quiet", `${each.line}`),
      barCell("count" in each && figure(each.count), each.count / most),
      element(
        "td.wide",
        element("code.text", each.text),
        calleeList(report, callsFrom(report, each)),
      ),
    );
  const columns = [
    {
      title: "Line",
      hint: "In the source file",
      value: ({ line }) => `${line}`.padStart(10),
      isText: true,
    },
    {
      title: report.compares ? sideName(1) : "Count",
      hint: "That of the line's hottest code, over all copies",
      value: ({ count }) => count ?? -1,
    },
  ];
  const node = sortableTable(columns, lines, rowOf, "th.wide Source");
  node.classList.add("source");
  return node;
}
