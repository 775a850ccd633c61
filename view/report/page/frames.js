// The trees that the flame graph can show.

const MOST_SCOPES = 8;

/** A tree in one array, as data.js describes it. A frame is its index in pre-order; 0 is "all". */
class Frames {
  constructor(report, values) {
    this.report = report;
    this.values = values;
    this.stride = 2 + 2 * report.sides.length;
    this.count = 1 + values.length / this.stride;
    this.parents = new Int32Array(this.count);
    this.ends = new Int32Array(this.count).fill(this.count);
    const open = [0];
    for (let frame = 1; frame < this.count; frame++) {
      while (open.length > this.field(frame, 0) + 1) this.ends[open.pop()] = frame;
      this.parents[frame] = open.at(-1);
      open.push(frame);
    }
  }

  field(frame, index) {
    return this.values[(frame - 1) * this.stride + index];
  }

  func(frame) {
    return frame ? this.report.funcs[this.field(frame, 1)] : null;
  }

  self(frame, side) {
    return frame ? this.field(frame, 2 + 2 * side) : 0;
  }

  total(frame, side) {
    return frame ? this.field(frame, 3 + 2 * side) : this.report.profiles[side].samples;
  }

  /** For each profile, the share of it that these frames have. None may lie below another. */
  shares(frames, measure = "total") {
    return this.report.shares((side) => sumOf(frames, (frame) => this[measure](frame, side)));
  }

  children(frame) {
    const found = [];
    for (let child = frame + 1; child < this.ends[frame]; child = this.ends[child])
      found.push(child);
    return found;
  }

  /** The frames whose function passes the test, in pre-order. */
  find(isWanted) {
    const found = [];
    for (let frame = 1; frame < this.count; frame++)
      if (isWanted(this.func(frame))) found.push(frame);
    return found;
  }

  /** Of `frames`, in pre-order, those that do not lie below another of them. */
  outermost(frames) {
    let covered = 0;
    return frames.filter((frame) => {
      const isOutermost = frame >= covered;
      covered = Math.max(covered, this.ends[frame]);
      return isOutermost;
    });
  }

  /** A tree whose frame 1 is the sum of these frames of one function, with all below them. */
  merged(copies) {
    const tree = new TreeBuilder(this.report);
    for (const top of this.outermost(copies)) {
      const nodes = new Map([[this.parents[top], tree.root]]);
      for (let frame = top; frame < this.ends[top]; frame++) {
        const counts = this.values.slice((frame - 1) * this.stride + 2, frame * this.stride);
        nodes.set(frame, tree.add(nodes.get(this.parents[frame]), this.field(frame, 1), counts));
      }
    }
    return tree.finish();
  }
}

/** Makes Frames from frames that come in any order, and adds up those with one path. */
class TreeBuilder {
  constructor(report) {
    this.report = report;
    this.root = { depth: -1, children: new Map() };
  }

  /** `counts` are self and total for each profile. Returns the node, to add children to. */
  add(parent, name, counts) {
    let node = parent.children.get(name);
    if (node) {
      node.counts = node.counts.map((count, at) => Number(count) + Number(counts[at]));
    } else {
      node = { depth: parent.depth + 1, name, counts, children: new Map() };
      parent.children.set(name, node);
    }
    return node;
  }

  finish() {
    const values = [];
    const pending = [this.root]; // contexts can be too deep for recursion
    while (pending.length) {
      const node = pending.pop();
      if (node !== this.root) values.push(node.depth, node.name, ...node.counts);
      for (const child of [...node.children.values()].reverse()) pending.push(child);
    }
    return new Frames(this.report, values);
  }
}

/** The whole tree. Without stacks, each function is put under its namespaces and classes. */
function framesOf(report) {
  const frames = new Frames(report, report.data.frames);
  if (!report.isFlat) return frames;
  const tree = new TreeBuilder(report);
  const scopes = new Map(); // by name: its number, among the names of functions
  for (const frame of frames.children(0)) {
    const { label, isReadable } = frames.func(frame);
    const countsWith = (self) =>
      report.sides.flatMap((side) => [self(side), frames.total(frame, side)]);
    let parent = tree.root;
    for (const end of isReadable ? scopeEnds(label).slice(0, MOST_SCOPES) : []) {
      const name = label.slice(0, end);
      if (!scopes.has(name)) scopes.set(name, report.funcs.push(new Func(name, "")) - 1);
      parent = tree.add(
        parent,
        scopes.get(name),
        countsWith(() => 0),
      );
    }
    tree.add(
      parent,
      frames.field(frame, 1),
      countsWith((side) => frames.self(frame, side)),
    );
  }
  return tree.finish();
}
