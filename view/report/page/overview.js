// The top of the page: the main figures, and the facts about each profile.

/** The tiles and the count of functions already say what these lines of `profkit show` do. */
const REPEATED_FACTS = ["Functions", "Inlined", "Samples", "Total"];

function tile(href, value, label, tone = "plain") {
  return element(
    `a.tile.${tone}`,
    { href },
    element("strong", value),
    element("span.quiet", label),
  );
}

function findingsTile({ errors, warnings }) {
  if (errors) return tile("#findings", figure(errors), errors === 1 ? "error" : "errors", "error");
  return tile(
    "#findings",
    figure(warnings),
    warnings === 1 ? "warning" : "warnings",
    warnings ? "warning" : "good",
  );
}

/** One count of all functions, and the parts that add up to it. */
function functionsTile({ data, profiles, compares }) {
  const all = data.kept.functions[1];
  const [before, after] = profiles.map((profile) => profile.all_functions);
  const parts =
    compares &&
    `: ${figure(before + after - all)} in both, ${figure(all - before)} new, ${figure(all - after)} gone`;
  return tile("#functions", figure(all), `function${all === 1 ? "" : "s"}${parts || ""}`);
}

/** `stated` is the line of `profkit show`, whose count is of those with a profile of their own. */
function functionsFact({ all_functions: all, own_functions: own, contexts }, stated) {
  if (own === all) return stated;
  const rest = stated.replace(/^[\d,]+/, "");
  const others = contexts ? "only as a caller or inlined" : "only inlined";
  return `${figure(all)}: ${figure(own)} with a profile of their own${rest}, ${figure(all - own)} ${others}`;
}

/** From the lines "Label: text" with which `profkit show` starts. */
function factsOf(report, profile) {
  const lines = [...profile.overview.split("\n\n")[0].matchAll(/^(.+?): +(.*)$/gm)];
  const stated = lines.map(([, label, text]) => [label, text]);
  const facts = [
    report.compares && [report.unitsTitle, figure(profile.samples)],
    ["Functions", functionsFact(profile, new Map(stated).get("Functions"))],
    ...stated.filter(([label]) => !REPEATED_FACTS.includes(label)),
  ];
  return element(
    "dl",
    facts
      .filter(Boolean)
      .map(([label, text]) => element("div", element("dt", label), element("dd", text))),
  );
}

function profileHeading(report, side) {
  return (
    report.compares &&
    element("h3", `${sideName(side)}: `, element("span.name", report.profiles[side].path))
  );
}

function pruningNotice({ kept }) {
  const cut = Object.entries(kept)
    .filter(([, [here, all]]) => here < all)
    .map(([things, [here, all]]) => `${figure(here)} of ${figure(all)} ${things}`);
  return (
    cut.length > 0 &&
    notice(
      `To open quickly, this page has only the hottest ${new Intl.ListFormat("en").format(cut)}. ` +
        "Widths and totals include the rest. `--max-functions 0` keeps everything.",
    )
  );
}

function hashNotice({ functions, data }) {
  const isHash = (func) => !func.isReadable && /^\d{10,}$/.test(func.symbol);
  return (
    !data.program &&
    functions.some(isHash) &&
    notice(
      "Names are stored as MD5 hashes. To have them spelt out, make this page with `--program`.",
    )
  );
}

function overviewSection(report) {
  const { profiles, latest, compares, data, units, fit } = report;
  const { verdict, samples } = profiles[latest];
  const tiles = [
    tile("#graph", figure(samples), compares ? `${units} after` : units),
    functionsTile(report),
    compares && tile("#moved", percent(data.moved), `of the ${units} moved`),
    "similarity" in verdict &&
      tile("#moved", percent(verdict.similarity), "similarity, count by count"),
    fit &&
      tile(
        "#stale",
        percent(fit.match),
        `fits ${baseName(data.program[0] ?? "") || "the program"}`,
      ),
    findingsTile(verdict),
  ];
  const facts = profiles.map((profile, side) =>
    element("div.panel.facts", profileHeading(report, side), factsOf(report, profile)),
  );
  return element(
    "section",
    { id: "overview", "aria-label": "Overview" },
    element("div.tiles", tiles),
    element("div.columns", facts),
    pruningNotice(data),
    hashNotice(report),
  );
}
