// The flame graph: what is zoomed and selected, and what the pointer and the keys do to that.
// Only a click or a key changes the selection. Hovering shows a tooltip, and nothing else.

const ALL = { frame: 0 };

class FlameGraph {
  constructor(report, visits) {
    this.report = report;
    this.visits = visits;
    this.whole = {
      frames: report.frames, // or the copies of one function, added up
      zoomed: ALL,
      selected: ALL,
      query: "",
      matches: null,
      matchIndex: -1, // of the match that Enter last went to
    };
    this.state = { ...this.whole, side: report.latest };
    this.boxes = new WeakMap(); // by element

    this.search = searchBox("Search frames ( / )", (query) => this.change(this.searchFor(query)));
    this.found = element("span.quiet", { role: "status" });
    this.reset = element("button", { onclick: () => this.go(this.whole) }, "Reset");
    this.widths =
      report.compares &&
      choice("Widths", ["Widths before", "Widths after"], report.latest, (side) =>
        this.measureBy(side),
      );
    this.details = element("div.details", { "aria-live": "polite" });
    this.tooltip = element("div.tooltip.panel", { role: "tooltip", hidden: true });
    this.canvas = element("div.canvas", {
      tabIndex: 0,
      role: "application",
      "aria-label": "Flame graph",
      "aria-describedby": "keys",
      onclick: ({ target }) => this.boxes.has(target) && this.zoom(this.boxes.get(target)),
      onpointermove: (event) => this.hover(event),
      onpointerleave: () => this.hover(),
    });
    this.deeper = element(
      "p.quiet",
      `${MOST_LEVELS} levels are drawn at a time. Zoom in on the lowest to go on.`,
    );
    this.node = section(
      "graph",
      report.compares ? "Differential flame graph" : "Flame graph",
      element("div.caption", element("p.quiet", graphExplanation(report)), graphLegend(report)),
      element("div.tools", this.search, this.widths, this.reset, this.found),
      element("div.panel", this.details, this.canvas, graphKeys()),
      this.deeper,
      this.tooltip,
    );
    this.node.onkeydown = (event) => this.press(event);
  }

  /** Call once the node is in the page. */
  start() {
    this.draw();
    new ResizeObserver(() => this.canvas.clientWidth === this.pixels || this.draw()).observe(
      this.canvas,
    );
  }

  /** The profile that gives the widths: the chosen one, unless it lacks the zoomed frame. */
  get side() {
    const { frames, zoomed, side } = this.state;
    if (zoomed.range) return zoomed.side;
    return !zoomed.frame || frames.total(zoomed.frame, side) ? side : 1 - side;
  }

  change(changes) {
    this.state = { ...this.state, ...changes };
    this.draw();
  }

  /** A change that Back undoes. */
  go(changes) {
    const isNew = ([name, value]) =>
      value?.frame === undefined
        ? value !== this.state[name]
        : !isSamePlace(value, this.state[name]);
    if (Object.entries(changes).some(isNew)) this.visits.add();
    this.change(changes);
    this.canvas.focus({ preventScroll: true });
  }

  draw() {
    const { frames, zoomed, matches, matchIndex, query } = this.state;
    this.pixels = this.canvas.clientWidth;
    this.layout = new Layout(frames, this.side, zoomed, this.pixels);
    for (const box of this.layout.boxes) {
      box.element = boxElement(frames, box, this.pixels, [matches?.markOf(box)]);
      this.boxes.set(box.element, box);
    }
    fill(
      this.canvas,
      this.layout.boxes.map((box) => box.element),
    );
    this.canvas.style.height = `${this.layout.rows * ROW_HEIGHT}px`;
    this.deeper.hidden = !this.layout.isCut;
    if (this.search.value !== query) this.search.value = query;
    this.found.textContent = matches?.summary(matchIndex, this.side) ?? "";
    this.node.classList.toggle("searched", matches?.count > 0);
    this.reset.disabled = isSamePlace(zoomed, ALL) && !query && frames === this.whole.frames;
    if (this.widths) this.widths.elements[this.side].checked = true;
    this.select(this.layout.boxAt(this.state.selected) ?? this.layout.zoomed);
  }

  select(box) {
    this.selected?.element.classList.remove("selected");
    box.element.classList.add("selected");
    this.selected = box;
    this.state = { ...this.state, selected: box };
    fill(this.details, selectionDetails(this, box));
    this.hover();
  }

  /** Without an event, hide the tooltip. */
  hover(event) {
    const box = event && this.boxes.get(event.target);
    this.tooltip.hidden = !box;
    if (!box) return;
    const { frames } = this.state;
    const title = functionOf(frames, box)?.label ?? boxTitle(frames, box);
    fill(this.tooltip, element("div.name", title), element("div.quiet", figuresOf(this, box)));
    const { offsetWidth, offsetHeight, style } = this.tooltip;
    const right = document.documentElement.clientWidth - offsetWidth - 4;
    const below = event.clientY + ROW_HEIGHT;
    style.left = `${Math.max(Math.min(event.clientX + 12, right), 0)}px`;
    style.top = `${below + offsetHeight > innerHeight ? event.clientY - offsetHeight - 12 : below}px`;
  }

  /** The changes that zoom to a place. The ranks of an "N more" box are those of one profile. */
  zoomedTo({ frame, range }) {
    const place = { frame, range, side: this.side };
    return { zoomed: place, selected: place };
  }

  zoom(place) {
    this.go(this.zoomedTo(place));
    this.scrollToSelection();
  }

  scrollToSelection() {
    this.selected.element.scrollIntoView({ block: "nearest" });
  }

  measureBy(side) {
    const { frames, zoomed } = this.state;
    let { frame } = zoomed;
    while (frame && !frames.total(frame, side)) frame = frames.parents[frame];
    this.change({ side, zoomed: { frame } });
  }

  /** The changes for a new query. A search covers the whole profile, and shows it. */
  searchFor(query) {
    const matches = query.trim() ? new Matches(this.whole.frames, query) : null;
    return { ...this.whole, query, matches };
  }

  /** Going to the first match is a step that Back undoes, and going on is part of that step. */
  stepThroughMatches(step) {
    const { matches, matchIndex } = this.state;
    if (!matches?.count) return;
    const index = (Math.max(matchIndex + step, -1) + matches.count) % matches.count;
    const changes = { matchIndex: index, ...this.zoomedTo({ frame: matches.widestFirst[index] }) };
    if (matchIndex < 0) this.go(changes);
    else this.change(changes);
    this.canvas.focus({ preventScroll: true });
    this.scrollToSelection();
  }

  /** Show the function's one frame among its callers, or all its copies added up. */
  reveal(func) {
    const { frames } = this.whole;
    const copies = frames.find((other) => other === func);
    const isOne = copies.length <= 1;
    this.visits.add();
    this.change({
      ...this.whole,
      frames: isOne ? frames : frames.merged(copies),
      ...this.zoomedTo({ frame: isOne ? (copies[0] ?? 0) : 1 }),
    });
    this.node.scrollIntoView();
    this.canvas.focus({ preventScroll: true });
  }

  /** Search for the function, and go to its widest copy. */
  visitCopies(func) {
    const search = this.searchFor(func.exactQuery);
    const frame = search.matches.widestFirst[0];
    this.go({ ...search, matchIndex: 0, ...this.zoomedTo({ frame }) });
  }

  move(key) {
    const next = this.layout.neighbour(this.selected, key);
    if (!next) return;
    if (next.element) this.select(next);
    else this.change(this.zoomedTo(next));
    this.scrollToSelection();
  }

  enter(isInSearch, isBackwards) {
    const isZoomed = this.selected === this.layout.zoomed;
    if (isInSearch || (isZoomed && this.state.matches))
      this.stepThroughMatches(isBackwards ? -1 : 1);
    else this.zoom(this.selected);
  }

  /** Escape works anywhere in the section. Other keys are left to a control that has a use for them. */
  press(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const isInSearch = target === this.search;
    const func = functionOf(this.state.frames, this.selected);
    if (key === "Escape") this.go(this.whole);
    else if (key === "Enter" && (isInSearch || target === this.canvas))
      this.enter(isInSearch, event.shiftKey);
    else if (key.startsWith("Arrow") && target.tagName !== "INPUT") {
      this.canvas.focus({ preventScroll: true });
      this.move(key);
    } else if (key.toLowerCase() === "l" && !isInSearch && func) openFunction(func);
    else return;
    event.preventDefault();
  }
}
