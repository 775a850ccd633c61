// Which boxes the flame graph has at one zoom, and where. Only what can be seen gets a box, so a
// drawing takes the same time for a profile of any size.
//
// A place in the tree is {frame}, or {frame, range} for an "N more" box: those children of the
// frame whose ranks by width are from range[0] up to range[1].

const NARROWEST_FRAME = 2; // pixels
const MOST_LEVELS = 64;
const MOST_ANCESTORS = 16;
const BOXES_FOR_A_CROWD = 10;

function isSamePlace(a, b) {
  return a.frame === b.frame && `${a.range}` === `${b.range}`;
}

/** A box is a place with `members` (its frames), `row`, `left` and `width` (from 0 to 1). */
class Layout {
  constructor(frames, side, zoomed, pixels) {
    this.frames = frames;
    this.side = side;
    this.boxes = [];
    this.isCut = false; // there are more levels below
    const ancestors = [];
    for (let place = zoomed; (place.frame || place.range) && ancestors.length < MOST_ANCESTORS; ) {
      place = { frame: place.range ? place.frame : frames.parents[place.frame] };
      ancestors.unshift(place);
    }
    let parent = null;
    for (const place of ancestors) {
      parent = this.addBox(place, [place.frame], parent, 0, 1);
      parent.isAncestor = true;
    }
    const members = zoomed.range
      ? this.ranked(zoomed.frame).slice(...zoomed.range)
      : [zoomed.frame];
    this.zoomed = this.addBox(zoomed, members, parent, 0, 1);
    this.samples = this.samplesOf(members); // across the whole width
    this.leastSamples = (this.samples * NARROWEST_FRAME) / pixels;
    this.addChildren(this.zoomed, MOST_LEVELS);
    this.rows = 1 + largestOf(this.boxes, (box) => box.row);
  }

  samplesOf(members) {
    return sumOf(members, (frame) => this.frames.total(frame, this.side));
  }

  /** The children that have samples, the widest first. */
  ranked(frame) {
    const total = (child) => this.frames.total(child, this.side);
    return this.frames
      .children(frame)
      .filter(total)
      .sort((a, b) => total(b) - total(a));
  }

  addBox({ frame, range }, members, parent, left, width) {
    const row = parent ? parent.row + 1 : 0;
    const box = { frame, range, members, parent, children: [], row, left, width };
    parent?.children.push(box);
    this.boxes.push(box);
    return box;
  }

  /** Children that are too narrow share one box, or they would pass for the parent's own samples. */
  addChildren(box, levels) {
    const children = box.range ? box.members : this.ranked(box.frame);
    if (!levels) {
      this.isCut ||= children.length > 0;
      return;
    }
    let left = box.left;
    const add = (place, members) => {
      const width = this.samplesOf(members) / this.samples;
      left += width;
      return this.addBox(place, members, box, left - width, width);
    };
    const wide = children.filter(
      (child) => this.frames.total(child, this.side) >= this.leastSamples,
    );
    // In the order of the latest profile, so that little moves when the widths are switched.
    const latest = (frame) => this.frames.total(frame, this.frames.report.latest);
    for (const frame of wide.sort((a, b) => latest(b) - latest(a)))
      this.addChildren(add({ frame }, [frame]), levels - 1);

    // If even zooming in on a box shows none of its members, it is divided.
    const isCrowd = box.range && !wide.length;
    const step = Math.ceil(children.length / (isCrowd ? BOXES_FOR_A_CROWD : 1));
    for (let first = wide.length; first < children.length; first += step) {
      const members = children.slice(first, first + step);
      const rank = (box.range?.[0] ?? 0) + first;
      if (this.samplesOf(members) >= this.leastSamples)
        add({ frame: box.frame, range: [rank, rank + members.length] }, members);
    }
  }

  boxAt(place) {
    return this.boxes.find((box) => isSamePlace(box, place));
  }

  /** Where an arrow key leads from `box`, if anywhere. A sibling of a zoomed frame has no box. */
  neighbour(box, key) {
    if (key === "ArrowUp") return box.parent;
    if (key === "ArrowDown") return box.children[0];
    const step = key === "ArrowLeft" ? -1 : 1;
    if (box.row > this.zoomed.row) {
      const row = this.boxes.filter((other) => other.row === box.row);
      return row[row.indexOf(box) + step];
    }
    if (box.range)
      return step < 0 && box.range[0] && { frame: this.ranked(box.frame)[box.range[0] - 1] };
    const siblings = box.frame ? this.ranked(this.frames.parents[box.frame]) : [];
    const frame = siblings[siblings.indexOf(box.frame) + step];
    return frame && { frame };
  }
}
