// The frames that a search of the flame graph finds.

class Matches {
  /** Frames of either profile match, whichever gives the widths. */
  constructor(frames, query) {
    this.frames = frames;
    this.inOrder = frames.find(matcherOf(query));
    this.widestFirst = this.inOrder
      .map((frame) => [frame, Math.max(...frames.shares([frame]))])
      .sort((a, b) => b[1] - a[1])
      .map(([frame]) => frame);
    // By frame: how many matches come before it in pre-order.
    this.before = new Int32Array(frames.count + 1);
    for (const frame of this.inOrder) this.before[frame + 1] = 1;
    for (let frame = 1; frame <= frames.count; frame++)
      this.before[frame] += this.before[frame - 1];
  }

  get count() {
    return this.inOrder.length;
  }

  /** The class of a box: it matches, or there is a match in it that has no box, or neither. */
  markOf(box) {
    const { before, frames } = this;
    if (!box.range && before[box.frame + 1] > before[box.frame]) return "match";
    const within = ({ members }) => sumOf(members, (top) => before[frames.ends[top]] - before[top]);
    const hidesMatch = box.range ? within(box) > 0 : !box.children.length && within(box) > 0;
    return hidesMatch ? "hides-match" : "other";
  }

  /** The share covers frames that are too narrow to draw, and counts nested matches once. */
  summary(index, side) {
    if (!this.count) return "No frame matches";
    const { frames } = this;
    const { report } = frames;
    const all = counted(this.count, "frame");
    const shares = sharesText(frames.shares(frames.outermost(this.inOrder)));
    const unseen = this.inOrder.filter((frame) => !frames.total(frame, side)).length;
    const parts = [
      index < 0 ? all : `${figure(index + 1)} of ${all}`,
      `${shares} of the ${report.units}`,
      unseen > 0 && `${figure(unseen)} only ${sideName(1 - side).toLowerCase()}`,
    ];
    return parts.filter(Boolean).join(" · ");
  }
}
