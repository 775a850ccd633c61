// The table of functions, where a row opens.

const ROWS_AT_FIRST = 25;

/** Columns as sorting.js describes them. Each but the last makes its `cell` from its value. */
function functionColumns(report) {
  const { latest, compares, isFlat, functions } = report;
  const field = (name) => (func) => func.sides[latest]?.[name] ?? 0;
  const countColumn = (title, hint, value) =>
    functions.some(value) && {
      title,
      hint,
      value,
      cell: (count) => element("td.number", count ? figure(count) : "–"),
    };
  const shareColumn = (title, hint, value, tone) => {
    const most = largestOf(functions, value);
    return {
      title,
      hint,
      value,
      cell: (share) => barCell(share ? percent(share) : "–", share / most, tone),
    };
  };
  const measureColumns = (title, measure) => {
    const hint = `The share of ${report.meaningOf(measure)}`;
    const shares = (func) => report.sharesOf(func, measure);
    return [
      shareColumn(title, hint, (func) => shares(func)[latest]),
      compares &&
        changeColumn(
          isFlat ? "Change" : `${title} change`,
          `${hint}: after minus before`,
          (func) => changeOf(shares(func)),
          functions,
        ),
    ];
  };
  return [
    measureColumns(isFlat ? "Share" : "Self", "self"),
    countColumn(report.unitsTitle, "The sum of its own counts", field("self")),
    !isFlat && measureColumns("Total", "total"),
    report.hasStale &&
      shareColumn(
        "Stale",
        "The share of the profile that does not fit the program here",
        staleShare,
        "stale",
      ),
    countColumn("Entries", "Its head count", field("head")),
    !isFlat && countColumn("Copies", "Its frames in the flame graph", field("copies")),
    {
      title: "Function",
      hint: "Sort by name",
      value: (func) => func.label.toLowerCase(),
      isText: true,
      isWide: true,
    },
  ]
    .flat()
    .filter(Boolean);
}

class FunctionTable {
  constructor(report, visits, reveal) {
    this.report = report;
    this.visits = visits;
    this.reveal = reveal;
    this.columns = functionColumns(report);
    this.headings = new SortHeadings(this.columns, (order) => this.change({ order }));
    this.openedRows = new Map(); // by function, so that each keeps its own order and view
    this.filter = searchBox("Filter functions", (query) =>
      this.change({ query, shown: ROWS_AT_FIRST }),
    );
    this.unfilter = element("button", { onclick: () => this.change({ query: "" }) }, "Clear");
    this.status = element("span.quiet", { role: "status" });
    this.body = element("tbody");
    const showMore = () => this.change({ shown: this.state.shown + MORE_ROWS });
    this.more = element("button.more", { onclick: showMore }, "Show more");
    this.node = section(
      "functions",
      "Functions",
      !report.isFlat &&
        element(
          "p.quiet",
          `Self is ${report.meaningOf("self")}. Total is ${report.meaningOf("total")}.`,
        ),
      element("div.tools", this.filter, this.unfilter, this.status),
      element("div.panel.scrolls", table(this.headings.cells, this.body)),
      this.more,
    );
    const order = nextOrder({}, this.columns[0]);
    this.change({ order, query: "", shown: ROWS_AT_FIRST, opened: [] });
  }

  change(changes) {
    if (changes.order && changes.order !== this.state?.order)
      this.sorted = sortedBy(changes.order, this.report.functions);
    this.state = { ...this.state, ...changes };
    const { order, query, shown, opened } = this.state;
    const matching = query ? this.sorted.filter(matcherOf(query)) : this.sorted;
    // An open row stays, however far down it is sorted.
    const listed = matching.filter((func, rank) => rank < shown || opened.includes(func));
    fill(
      this.body,
      listed.map((func) => [this.row(func), opened.includes(func) && this.openedRow(func)]),
    );
    this.headings.show(order);
    if (this.filter.value !== query) this.filter.value = query;
    this.unfilter.hidden = !query;
    this.more.hidden = listed.length === matching.length;
    const all = counted(matching.length, query ? "matching function" : "function");
    this.status.textContent = this.more.hidden ? all : `${figure(listed.length)} of ${all}`;
  }

  row(func) {
    const button = element(
      "button.name.opens",
      { title: func.name, "aria-expanded": this.state.opened.includes(func) },
      func.label,
      func.label !== func.name && element("span.signature", func.name),
    );
    const row = element(
      "tr.function",
      { onclick: () => this.toggle(func, row, button) },
      this.columns.map((column) => column.cell?.(column.value(func))),
      element("td.wide", button),
    );
    return row;
  }

  /** The other rows stay as they are, and so does the focus. */
  toggle(func, row, button) {
    const { opened } = this.state;
    const wasOpen = opened.includes(func);
    this.state = {
      ...this.state,
      opened: wasOpen ? opened.filter((other) => other !== func) : [...opened, func],
    };
    button.setAttribute("aria-expanded", !wasOpen);
    if (wasOpen) this.openedRow(func).remove();
    else row.after(this.openedRow(func));
  }

  openedRow(func) {
    if (!this.openedRows.has(func)) {
      const contents = functionDetails(this.report, func, () => this.reveal(func));
      this.openedRows.set(
        func,
        element("tr.opened", element("td", { colSpan: this.columns.length }, contents)),
      );
    }
    return this.openedRows.get(func);
  }

  /** Show one function with its lines; or for a namespace or class, all its functions. */
  open(func) {
    this.visits.add();
    const query = func.sides.length ? func.exactQuery : `${func.name}::`;
    this.change({ query, shown: ROWS_AT_FIRST, opened: [func] });
    this.node.scrollIntoView();
    this.body.querySelector("button")?.focus({ preventScroll: true });
  }
}
