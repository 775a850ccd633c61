// The words around the flame graph: what it shows, its keys, and the bar about the selected box.

function graphExplanation(report) {
  if (report.isFlat)
    return "Each function lies under its namespace and class, and is as wide as the sum of its counts.";
  return report.hasContexts
    ? "Each function lies under its calling context, and is as wide as the samples in and below it."
    : "Under each function lies what was inlined into it. A frame is as wide as the samples in and below it.";
}

function graphLegend(report) {
  const keys = report.compares
    ? [
        element("span.quiet", report.isFlat ? "Its share" : "The frame's total"),
        element("span.key.colder", "fell"),
        element("span.key.hotter", "rose"),
      ]
    : report.hasStale && element("span.key.stale", "stale function");
  return element("span.legend", keys);
}

/** The style sheet shows the hint that holds where the focus is. */
function graphKeys() {
  const hints = {
    idle: "Click a frame to zoom, or press `/` to search",
    typing: '`Enter` goes to the widest match · `Esc` resets · "quotes" ask for a whole name',
    moving:
      "`←` `→` `↑` `↓` move · `Enter` zooms · `L` opens the lines · `/` searches · `Esc` resets",
    stepping:
      "`←` `→` `↑` `↓` move · `Enter` zooms, then goes to the next match · " +
      "`Shift` `Enter` to the one before · `L` opens the lines · `Esc` resets",
  };
  const lines = Object.entries(hints).map(([mode, text]) =>
    element(`p.${mode}`, marked("kbd", text)),
  );
  return element("div.keys.quiet", { id: "keys" }, lines);
}

/** The function whose copies the graph has added up, or null. */
function mergedFunction(graph) {
  const { frames } = graph.state;
  return frames === graph.report.frames ? null : frames.func(1);
}

/** The frame of all of a function's copies has that function's figures, as the tables do. */
function figuresOf(graph, box) {
  const merged = box.frame === 1 && !box.range && mergedFunction(graph);
  const sharesOf = merged ? (measure) => graph.report.sharesOf(merged, measure) : undefined;
  return boxFigures(graph.state.frames, box, graph.side, sharesOf);
}

function copiesText(report, func) {
  const copies = report.sides.map((side) => func.sides[side]?.copies ?? 0);
  if (!report.compares) return counted(copies[0], "copy", "copies");
  return `${counted(copies[0], "copy", "copies")} before and ${figure(copies[1])} after`;
}

/** Says how the box relates to its function's other copies. */
function copiesNote(graph, box) {
  const { report, state } = graph;
  const action = (text, onclick) => element("button.link", { onclick }, text);
  const merged = mergedFunction(graph);
  const func = functionOf(state.frames, box);
  if (box.range) return "These frames are too narrow to draw. A click shows them.";
  if (merged && func === merged && box.frame === 1)
    return [
      `All its copies, added up: ${copiesText(report, func)}. `,
      action("Go through them one by one", () => graph.visitCopies(func)),
    ];
  if (merged) return ["Added up over all the copies of ", element("span.name", merged.label), "."];
  if (!func?.sides.length || report.isFlat) return null;
  const isOnlyCopy = report.sides.every(
    (side) => (func.sides[side]?.copies ?? 0) === (state.frames.total(box.frame, side) ? 1 : 0),
  );
  if (isOnlyCopy) return "This is its only copy.";
  const total = sharesText(report.sharesOf(func, "total"));
  return [
    `This is one copy. The function has ${copiesText(report, func)}, with a total of ${total}. `,
    action("Add them up", () => graph.reveal(func)),
  ];
}

/** Always three lines, so that the graph below never moves under the pointer. */
function selectionDetails(graph, box) {
  const func = functionOf(graph.state.frames, box);
  const stale = func?.stale && element("span.warning", ` · stale: ${func.stale.cause}`);
  return [
    func ? functionLink(func, func.name) : element("div.name", boxTitle(graph.state.frames, box)),
    element("div", figuresOf(graph, box), stale),
    element("div.quiet", copiesNote(graph, box)),
  ];
}
