// The table of functions, where a row opens the function's lines.

const ROWS_AT_A_TIME = 25;
const MORE_ROWS = 200;

/** Each has a title, a hint, the `value` to sort by, and makes its `cell` from that. */
function functionColumns(report) {
  const { latest, compares, profiles } = report;
  const field = (name) => (func) => func.sides[latest]?.[name] ?? 0;
  const selfShare = (func, side) => report.share(func.sides[side]?.self ?? 0, side);
  const countCell = (count) => element("td.number", count ? figure(count) : "–");
  const shareCell = (tone) => (count, most) =>
    barCell(count ? percent(report.share(count, latest)) : "–", count / most || 0, tone);
  const isFlat = profiles[latest].flat;
  const any = (name) => report.functions.some(field(name));
  return [
    {
      title: "Self",
      hint: "The share of its own lines, wherever they were inlined",
      value: field("self"),
      cell: shareCell("heat"),
    },
    compares && {
      title: "Change",
      hint: "Of that share, since the first profile. Sorts by size.",
      value: (func) => selfShare(func, 1) - selfShare(func, 0),
      cell: (change, most) =>
        barCell(signedPercent(change), Math.abs(change) / most || 0, toneOf(change)),
    },
    {
      title: report.unitsTitle,
      hint: "The sum of its own counts",
      value: field("self"),
      cell: countCell,
    },
    !isFlat && {
      title: "Total",
      hint: "With all that lies below it in the flame graph",
      value: field("total"),
      cell: shareCell("heat"),
    },
    any("stale") && {
      title: "Stale",
      hint: "The share of the profile that does not fit the program here",
      value: field("stale"),
      cell: shareCell("stale"),
    },
    any("head") && {
      title: "Entries",
      hint: "Its head count",
      value: field("head"),
      cell: countCell,
    },
    !isFlat && {
      title: "Copies",
      hint: "Its contexts and inlined copies",
      value: field("places"),
      cell: countCell,
    },
  ].filter(Boolean);
}

class FunctionTable {
  constructor(report, reveal) {
    this.report = report;
    this.reveal = reveal;
    this.columns = functionColumns(report);
    for (const column of this.columns)
      column.most = report.functions.reduce(
        (most, func) => Math.max(most, Math.abs(column.value(func))),
        0,
      );
    this.byName = { title: "Function", hint: "Sort by name" };
    this.headings = new Map(
      [...this.columns, this.byName].map((column) => [column, this.heading(column)]),
    );
    this.query = "";
    this.filter = searchBox("Filter functions", (query) => this.list(query));
    this.status = element("span.quiet", { role: "status" });
    this.body = element("tbody");
    this.more = element("button.more", { onclick: () => this.extend(MORE_ROWS) }, "Show more");
    this.node = section(
      "functions",
      "Functions",
      element("div.tools", this.filter, this.status),
      element("div.panel.scrolls", table([...this.headings.values()], this.body)),
      this.more,
    );
    this.sortBy(this.columns[0]);
  }

  heading(column) {
    const button = element(
      "button",
      { title: column.hint, onclick: () => this.sortBy(column) },
      column.title,
    );
    return element(column === this.byName ? "th.wide" : "th.number", button);
  }

  sortBy(column) {
    const isName = column === this.byName;
    this.isDescending = column === this.sortedBy ? !this.isDescending : !isName;
    this.headings.get(this.sortedBy)?.removeAttribute("aria-sort");
    this.headings
      .get(column)
      .setAttribute("aria-sort", this.isDescending ? "descending" : "ascending");
    this.sortedBy = column;
    const sign = this.isDescending ? -1 : 1;
    this.sorted = this.report.functions
      .map((func) => [isName ? func.label.toLowerCase() : Math.abs(column.value(func)), func])
      .sort(([a], [b]) => sign * ((a > b) - (a < b)))
      .map(([, func]) => func);
    this.list(this.query);
  }

  list(query, first) {
    this.query = query;
    this.matching = this.sorted.filter((func) => func !== first && (!query || func.matches(query)));
    if (first) this.matching.unshift(first);
    this.shown = 0;
    this.body.replaceChildren();
    this.extend(ROWS_AT_A_TIME);
  }

  extend(count) {
    const next = this.matching.slice(this.shown, this.shown + count);
    this.body.append(...next.map((func) => this.row(func)));
    this.shown += next.length;
    this.more.hidden = this.shown === this.matching.length;
    const all = counted(this.matching.length, this.query ? "matching function" : "function");
    this.status.textContent = this.more.hidden ? all : `${figure(this.shown)} of ${all}`;
  }

  row(func) {
    const button = element(
      "button.name.opens",
      { title: func.name, "aria-expanded": false },
      func.label,
      func.label !== func.name && element("span.signature", func.name),
    );
    const row = element(
      "tr.function",
      this.columns.map((column) => column.cell(column.value(func), column.most)),
      element("td.wide", button),
    );
    row.onclick = () => {
      const wasOpen = button.getAttribute("aria-expanded") === "true";
      button.setAttribute("aria-expanded", !wasOpen);
      if (wasOpen) row.nextSibling.remove();
      else
        row.after(
          element("tr.opened", element("td", { colSpan: this.headings.size }, this.contents(func))),
        );
    };
    return row;
  }

  open(func) {
    this.filter.value = func.symbol;
    this.list(func.symbol.toLowerCase(), func);
    const button = this.body.querySelector("button");
    button.click();
    this.node.scrollIntoView();
    button.focus({ preventScroll: true });
  }

  contents(func) {
    const { cause } = func.sides.at(-1);
    const hasSamples = func.sides.some((side) => side.total);
    return [
      func.isReadable && [element("p.name", func.name), element("p.name.quiet", func.symbol)],
      cause && element("p.warning", `Stale: ${cause}.`),
      lineTable(this.report, func),
      hasSamples && element("button", { onclick: () => this.reveal(func) }, "Show in the graph"),
    ];
  }
}

function lineTable(report, func) {
  const lines = report.linesOf(func);
  if (!lines.length) return element("p.quiet", "No counts here.");
  const { place, contexts } = report.profiles[func.sides.length - 1];
  const sides = report.profiles.map((_, side) => side);
  const most = sides.map((side) =>
    lines.reduce((top, line) => Math.max(top, line.counts[side] ?? 0), 0),
  );
  const calleeOf = ({ kind, func: callee, count }) =>
    element(
      "div.callee",
      element("span.tag", kind === "call" ? "calls" : contexts ? "context" : "inlines"),
      functionLink(callee),
      element("span.quiet", kind === "call" ? `×${figure(count)}` : counted(count, "sample")),
    );
  const rows = lines.map(({ location, counts, callees }) =>
    element(
      "tr",
      element("td.number", location),
      sides.map((side) =>
        barCell(side in counts && figure(counts[side]), counts[side] / most[side] || 0),
      ),
      element("td.wide", callees.sort((a, b) => b.count - a.count).map(calleeOf)),
    ),
  );
  const headings = sides.map((side) => `th.number ${report.compares ? sideName(side) : "Count"}`);
  return table([`th.number ${place}`, ...headings, "th.wide Callees"], element("tbody", rows));
}
