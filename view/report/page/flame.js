// The flame graph. Only what can be seen at the current zoom is drawn.

const NARROWEST_FRAME = 2; // pixels
const CHARACTER_WIDTH = 7;
const MOST_LEVELS = 64;
const MOST_ANCESTORS = 16;
const GREY = "hsl(0 0% 55% / .22)";

class FlameGraph {
  constructor(report) {
    this.report = report;
    this.frames = report.frames;
    this.side = report.latest;
    this.zoomed = this.chosen = 0;
    this.only = null; // the children to draw, after a zoom into a remainder
    this.query = "";
    this.drawn = new Map(); // by frame

    this.search = searchBox("Search frames ( / )", (query) => this.find(query));
    this.search.onkeydown = ({ key }) => {
      if (key === "Enter" && this.query) this.zoomToWidest((func) => func.matches(this.query));
    };
    this.found = element("span.quiet", { role: "status" });
    this.reset = element("button", { onclick: () => this.zoom(0) }, "Reset zoom");
    this.details = element("div.details", { "aria-live": "polite" });
    this.deeper = element(
      "p.quiet",
      `${MOST_LEVELS} levels are drawn at a time. Zoom in on the lowest to go on.`,
    );
    this.canvas = element("div.canvas", {
      tabIndex: 0,
      role: "application",
      "aria-label": "Flame graph. Arrow keys move, Enter zooms, L opens the lines, Escape resets.",
      onkeydown: (event) => this.press(event),
    });
    const widths =
      report.compares &&
      choice("Widths", ["Widths before", "Widths after"], this.side, (side) =>
        this.measureBy(side),
      );
    this.node = section(
      "graph",
      report.compares ? "Differential flame graph" : "Flame graph",
      element("p.quiet", this.explanation()),
      element("div.tools", this.search, widths, this.reset, this.found, this.legend()),
      element("div.panel", this.details, this.canvas),
      this.deeper,
      element(
        "p.quiet.keys",
        "Click or Enter zooms, also to the widest match · " +
          "arrow keys move · L opens the lines · Escape resets",
      ),
    );
  }

  explanation() {
    const { flat, contexts } = this.report.profiles[this.side];
    if (flat)
      return "Each function lies under its namespace and class, and is as wide as the sum of its counts.";
    return contexts
      ? "Each function lies under its calling context, and is as wide as the samples in and below it."
      : "Under each function lies what was inlined into it. Width is samples.";
  }

  legend() {
    const { compares, profiles, latest } = this.report;
    const keys = compares
      ? [element("span.key.colder", "smaller share"), element("span.key.hotter", "larger share")]
      : profiles[latest].verdict.program &&
        element("span.key.stale", `has stale ${this.report.units}`);
    return element("span.legend", keys);
  }

  /** Call once the node is in the page. */
  start() {
    this.draw();
    new ResizeObserver(() => this.canvas.clientWidth === this.width || this.draw()).observe(
      this.canvas,
    );
  }

  total(frame) {
    return Number(this.frames.total(frame, this.side));
  }

  sum(frames) {
    return frames.reduce((sum, frame) => sum + this.total(frame), 0);
  }

  widthOf(frame) {
    return frame === this.zoomed && this.only ? this.sum(this.only) : this.total(frame);
  }

  datum(frame, children) {
    const total = this.widthOf(frame);
    const room = (total * this.scale) / CHARACTER_WIDTH - 1;
    const name = frame ? withoutScopes(this.frames.func(frame).label, room) : "all";
    const datum = { frame, name, children, total };
    this.drawn.set(frame, datum);
    return datum;
  }

  /** One box for the children that are too narrow, which would otherwise pass for self samples. */
  remainder(frame, narrow) {
    const total = this.sum(narrow);
    if (total * this.scale <= NARROWEST_FRAME) return [];
    return [{ frame, name: `${figure(narrow.length)} more`, total, narrow }];
  }

  /** The widest come first; by the latest profile, so that switching sides moves little. */
  subtree(frame, levels) {
    const children =
      (frame === this.zoomed && this.only) ||
      this.frames.children(frame).filter((child) => this.total(child));
    if (!levels) {
      this.deeper.hidden &&= !children.length;
      return this.datum(frame, []);
    }
    const isWide = (child) => this.total(child) * this.scale > NARROWEST_FRAME;
    const weight = (child) => this.frames.total(child, this.report.latest);
    const wide = children.filter(isWide).sort((a, b) => weight(b) - weight(a));
    return this.datum(frame, [
      ...wide.map((child) => this.subtree(child, levels - 1)),
      ...this.remainder(
        frame,
        children.filter((child) => !isWide(child)),
      ),
    ]);
  }

  /** Add the box of `datum`, and those below it. Returns how many rows there are then. */
  place(datum, row, left) {
    const { frame, narrow, name, fade, total } = datum;
    const share = (samples) => `${(100 * samples) / this.widthOf(this.zoomed)}%`;
    datum.element = element(
      fade ? "div.frame.fade" : "div.frame",
      {
        title: narrow || !frame ? name : this.frames.func(frame).name,
        onclick: () => this.zoom(frame, narrow),
        onmouseenter: () => this.choose(frame),
      },
      name,
    );
    Object.assign(datum.element.style, {
      top: `${20 * row}px`,
      left: share(left),
      width: fade || !total ? "100%" : share(total),
      background: this.colour(datum),
    });
    this.canvas.append(datum.element);
    let rows = row + 1;
    for (const child of datum.children ?? []) {
      rows = Math.max(rows, this.place(child, row + 1, left));
      left += child.total;
    }
    return rows;
  }

  draw() {
    this.width = this.canvas.clientWidth;
    this.scale = this.width / this.widthOf(this.zoomed); // pixels per sample
    this.drawn.clear();
    this.deeper.hidden = true;
    let root = this.subtree(this.zoomed, MOST_LEVELS);
    for (let above = 0; root.frame && above < MOST_ANCESTORS; above++)
      root = Object.assign(this.datum(this.frames.parents[root.frame], [root]), { fade: true });
    this.canvas.replaceChildren();
    this.canvas.style.height = `${20 * this.place(root, 0, 0)}px`;
    this.reset.disabled = !this.zoomed && !this.only;
    this.choose(this.drawn.has(this.chosen) ? this.chosen : this.zoomed);
  }

  hidesMatch(narrow) {
    const isFound = (frame) => this.total(frame) && this.frames.func(frame).matches(this.query);
    return narrow.some((top) => {
      let frame = top;
      while (frame < this.frames.ends[top] && !isFound(frame)) frame++;
      return frame < this.frames.ends[top];
    });
  }

  /** Translucent, so that one palette suits light and dark pages. */
  colour({ frame, narrow }) {
    const func = !narrow && this.frames.func(frame);
    if (this.query && narrow && this.hidesMatch(narrow)) return "hsl(285 75% 60% / .3)";
    if (!func) return GREY;
    if (this.query) return func.matches(this.query) ? "hsl(285 75% 60% / .7)" : GREY;
    if (this.report.compares) {
      const [before, after] = [0, 1].map((side) => this.shareOf(frame, side));
      const strength = Math.abs(after - before) / Math.max(before, after);
      const [hue, saturation] = [after > before ? 8 : 212, Math.min(1000 * strength, 85)];
      return `hsl(${hue} ${saturation}% 56% / ${0.22 + 0.5 * Math.sqrt(strength)})`;
    }
    if (this.report.profiles[0].verdict.program)
      return func.sides[0]?.stale ? "hsl(345 85% 56% / .6)" : GREY;
    const hash = [...func.label.slice(-24)].reduce(
      (sum, c) => (sum * 31 + c.codePointAt(0)) % 1009,
      7,
    );
    return `hsl(${12 + (hash % 34)} 92% 56% / .62)`;
  }

  shareOf(frame, side) {
    return this.report.share(this.frames.total(frame, side), side);
  }

  choose(frame) {
    this.canvas.querySelector(".chosen")?.classList.remove("chosen");
    this.drawn.get(frame).element?.classList.add("chosen");
    this.chosen = frame;
    const { report, frames, side } = this;
    const func = frames.func(frame);
    const [before, after] = [this.shareOf(frame, 0), this.shareOf(frame, report.latest)];
    const facts = [
      `${counted(frames.total(frame, side), this.report.profiles[side].unit)}, ${percent(this.shareOf(frame, side))}`,
      func && `self ${percent(report.share(frames.self(frame, side), side))}`,
      func &&
        report.compares &&
        `${percent(before)} before, ${percent(after)} after: ${signedPercent(after - before)}`,
      func?.sides[side]?.cause,
    ];
    this.details.replaceChildren(
      func ? functionLink(func, func.name) : element("div.name", "all"),
      element("div.quiet", facts.filter(Boolean).join(" · ")),
    );
  }

  zoom(frame, only = null) {
    this.only = only;
    this.zoomed = this.chosen = frame;
    this.draw();
  }

  measureBy(side) {
    this.side = side;
    this.only = null;
    while (this.zoomed && !this.total(this.zoomed)) this.zoomed = this.frames.parents[this.zoomed];
    this.find(this.query);
  }

  /** The share covers frames that are too narrow to draw, and counts nested matches once. */
  find(query) {
    this.query = query;
    let samples = 0;
    let matches = 0;
    for (let frame = 1, covered = 0; query && frame < this.frames.count; frame++) {
      if (!this.total(frame) || !this.frames.func(frame).matches(query)) continue;
      matches++;
      if (frame < covered) continue;
      samples += this.total(frame);
      covered = this.frames.ends[frame];
    }
    const share = percent(this.report.share(samples, this.side));
    this.found.textContent =
      query && `${counted(matches, "frame")}, ${share} of the ${this.report.units}`;
    this.draw();
  }

  zoomToWidest(isWanted) {
    let widest = 0;
    for (let frame = 1; frame < this.frames.count; frame++)
      if (this.total(frame) > (widest && this.total(widest)) && isWanted(this.frames.func(frame)))
        widest = frame;
    this.zoom(widest);
  }

  reveal(func) {
    if (!func.sides[this.side]?.total)
      this.node.querySelector(".choice input:not(:checked)").click();
    this.zoomToWidest((other) => other === func);
    this.node.scrollIntoView();
    this.canvas.focus({ preventScroll: true });
  }

  move(key) {
    const parent = this.drawn.get(this.frames.parents[this.chosen]);
    const self = this.drawn.get(this.chosen);
    const sibling = (step) => this.chosen && parent?.children[parent.children.indexOf(self) + step];
    const next = {
      ArrowUp: parent,
      ArrowDown: self.children[0],
      ArrowLeft: sibling(-1),
      ArrowRight: sibling(1),
    }[key];
    if (!next || next.narrow) return;
    this.choose(next.frame);
    next.element.scrollIntoView({ block: "nearest" });
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key.startsWith("Arrow")) this.move(event.key);
    else if (event.key === "Enter") this.zoom(this.chosen);
    else if (event.key === "Escape") this.zoom(0);
    else if (event.key.toLowerCase() === "l" && this.frames.func(this.chosen)?.sides.length)
      openFunction(this.frames.func(this.chosen));
    else return;
    event.preventDefault();
  }
}
