// "What moved": the functions that gained and lost the most, and those that were renamed.

const LABEL_ROOM = 36; // characters, in a list of half the page's width

/** What became of a function, apart from its share. A function with any copy left is not gone. */
function fateOf({ sides: [before, after], former }) {
  if (!before || !after) return before ? "gone" : "new";
  if (before.hasOwnProfile !== after.hasOwnProfile)
    return after.hasOwnProfile ? "now out of line" : "now inlined";
  return former && "renamed";
}

function changeCells({ shares, change }, most) {
  return [
    barCell(signedPercent(change), Math.abs(change) / most, toneOf(change)),
    shares.map((share) => element("td.number", share ? percent(share) : "–")),
  ];
}

function changeHeadings(measure) {
  const title = { self: "Self change", total: "Total change", flat: "Change" }[measure];
  return [`th.number ${title}`, "th.number Before", "th.number After"];
}

function changesOf(report, functions, measure) {
  return functions.map((func) => {
    const shares = report.sharesOf(func, measure);
    return { func, shares, change: changeOf(shares) };
  });
}

/** `changes` all have one sign. */
function changeList(title, changes, headings) {
  changes.sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
  const rowOf = (each) => {
    const fate = fateOf(each.func);
    return element(
      "tr",
      changeCells(each, Math.abs(changes[0].change)),
      element(
        "td.wide",
        element(
          "div.callee",
          functionLink(each.func, withoutScopes(each.func.label, LABEL_ROOM)),
          fate && element("span.tag", fate),
        ),
      ),
    );
  };
  return element(
    "div",
    element("h3", title, element("span.quiet", ` ${counted(changes.length, "function")}`)),
    changes.length > 0 && growingTable([headings, "th.wide Function"], changes, rowOf),
  );
}

/** The old name above the new, from shortly before where they differ. */
function renaming(func) {
  const spelling = func.name === func.former.name ? "symbol" : "name";
  const [before, after] = [func.former[spelling], func[spelling]];
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  const from = Math.max(start - 32, 0);
  const line = (text, tag) =>
    element(
      "div.name.quiet",
      { title: text },
      `${from ? "…" : ""}${text.slice(from, start)}`,
      element(tag, text.slice(start, text.length - end)),
      text.slice(text.length - end),
    );
  return [functionLink(func), line(before, "del"), line(after, "ins")];
}

function renameList(report, measure, headings) {
  const renamed = report.functions.filter((func) => func.former);
  if (!renamed.length) return null;
  const changes = changesOf(report, renamed, measure).sort((a, b) => b.shares[1] - a.shares[1]);
  const most = largestOf(changes, ({ change }) => Math.abs(change));
  const share = percent(sumOf(renamed, (func) => report.sharesOf(func, "self")[1]));
  const rowOf = (each) =>
    element("tr", changeCells(each, most), element("td.wide", renaming(each.func)));
  return element(
    "details.panel",
    { id: "renamed" },
    element(
      "summary",
      element("strong", "Renamed"),
      element(
        "span.quiet",
        `${counted(renamed.length, "function")}, with ${share} of the ${report.units} after. Each is compared with its old self.`,
      ),
    ),
    growingTable([headings, "th.wide Function"], changes, rowOf),
  );
}

function movedSection(report) {
  const lists = element("div");
  const meaning = element("span.quiet");
  const show = (measure) => {
    const changes = changesOf(report, report.functions, measure);
    const headings = changeHeadings(report.isFlat ? "flat" : measure);
    meaning.textContent =
      `Shares of ${report.meaningOf(measure)}. ` +
      (measure === "self"
        ? `${percent(report.data.moved)} of the ${report.units} moved.`
        : "They overlap, since one function can lie below another.");
    fill(
      lists,
      element(
        "div.columns",
        changeList(
          "Up",
          changes.filter(({ change }) => change > 0),
          headings,
        ),
        changeList(
          "Down",
          changes.filter(({ change }) => change < 0),
          headings,
        ),
      ),
      renameList(report, measure, headings),
    );
  };
  show("self");
  const labels = ["Own lines", report.hasContexts ? "With what it calls" : "With what is inlined"];
  const measures =
    !report.isFlat && choice("Measure", labels, 0, (index) => show(index ? "total" : "self"));
  return section("moved", "What moved", element("div.tools", measures, meaning), lists);
}
