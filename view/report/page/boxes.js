// How a box of the flame graph looks: its label, its colour and the figures about it.

const ROW_HEIGHT = 20; // pixels
const CHARACTER_WIDTH = 7;

/** Null for "all" and for "N more". */
function functionOf(frames, box) {
  return box.range ? null : frames.func(box.frame);
}

function boxTitle(frames, box) {
  return box.range ? `${figure(box.members.length)} more` : (frames.func(box.frame)?.name ?? "all");
}

/** [tone, strength from 0 to 1]. The style sheet has the hue of each tone. */
function boxColour(frames, box) {
  const { report } = frames;
  const func = functionOf(frames, box);
  if (report.compares) {
    const shares = frames.shares(box.members);
    const relative = Math.abs(changeOf(shares)) / Math.max(...shares);
    if (relative >= 0.01) return [toneOf(changeOf(shares)), Math.sqrt(relative)];
  } else if (report.hasStale) {
    if (func?.stale) return ["stale", 0.8];
  } else if (func) {
    const hash = [...func.label.slice(-24)].reduce(
      (sum, c) => (sum * 31 + c.codePointAt(0)) % 97,
      7,
    );
    return ["heat", 0.45 + hash / 200];
  }
  return ["plain", 0];
}

/** `marks` are more classes. */
function boxElement(frames, box, pixels, marks) {
  const room = (box.width * pixels) / CHARACTER_WIDTH - 1;
  const func = functionOf(frames, box);
  const label = func ? withoutScopes(func.label, room) : boxTitle(frames, box);
  const [tone, strength] = boxColour(frames, box);
  const classes = [tone, box.isAncestor && "ancestor", box.range && "crowd", room < 2 && "narrow"];
  const node = element(["div.frame", ...classes, ...marks].filter(Boolean).join("."), label);
  node.style.top = `${box.row * ROW_HEIGHT}px`;
  node.style.left = `${100 * box.left}%`;
  node.style.width = `${100 * box.width}%`;
  node.style.setProperty("--strength", strength);
  return node;
}

/** `sharesOf` gives those of "total" and of "self". */
function measuresText(report, sharesOf) {
  const total = sharesText(sharesOf("total"));
  return report.isFlat ? total : `total ${total} · self ${sharesText(sharesOf("self"))}`;
}

/** What the box alone has. `sharesOf` may say so instead of the tree. */
function boxFigures(
  frames,
  box,
  side,
  sharesOf = (measure) => frames.shares(box.members, measure),
) {
  const { report } = frames;
  const totals = box.members.map((frame) => frames.total(frame, side));
  const samples = totals.length > 1 ? sumOf(totals, Number) : totals[0];
  const count = counted(samples, report.unit);
  if (!box.frame && !box.range) return count;
  const when = report.compares ? ` ${sideName(side).toLowerCase()}` : "";
  return `${count}${when} · ${measuresText(report, sharesOf)}`;
}
