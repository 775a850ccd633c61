// What an opened row of the table of functions holds.

function spellingsOf(func, suffix = "") {
  return [
    func.isReadable && [`Name${suffix}`, copyable(func.name)],
    [`Symbol${suffix}`, copyable(func.symbol)],
  ];
}

function measureFact(report, func, title, measure) {
  const meaning = element("span.quiet", ` ${report.meaningOf(measure)}`);
  return [title, [element("span.figures", sharesText(report.sharesOf(func, measure))), meaning]];
}

function functionFacts(report, func) {
  const facts = [
    ...spellingsOf(func),
    ...(func.former ? spellingsOf(func.former, " before") : []),
    report.compares && measureFact(report, func, report.isFlat ? "Share" : "Self", "self"),
    report.compares && !report.isFlat && measureFact(report, func, "Total", "total"),
    func.stale && ["Stale", element("span.warning", func.stale.cause)],
    func.stale && ["Ask why", copyable(commandFor(report, "validate", "--function", func.symbol))],
  ];
  return element(
    "dl.rows",
    facts.filter(Boolean).map(([term, text]) => [element("dt", term), element("dd", text)]),
  );
}

/** `reveal` shows the function in the graph. */
function functionDetails(report, func, reveal) {
  const views = [() => sourceTable(report, func), () => lineTable(report, func)];
  const hasSource = func.source?.lines.length > 0;
  const first = hasSource && !func.stale ? 0 : 1;
  const lines = element("div.lines", views[first]());
  const { place } = report.profiles[func.sides.length - 1];
  const copies = largestOf(func.sides.filter(Boolean), (side) => side.copies);
  const all = copies > 1 && !report.compares ? `all ${figure(copies)} copies ` : "";
  const tools = element(
    "div.tools",
    hasSource &&
      choice("View", ["Source", `By ${place.toLowerCase()}`], first, (view) =>
        fill(lines, views[view]()),
      ),
    copies > 0 && element("button", { onclick: reveal }, `Show ${all}in the graph`),
    func.source && sourceCaption(report, func),
  );
  return [functionFacts(report, func), tools, lines];
}
