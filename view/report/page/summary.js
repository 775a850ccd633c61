// The sections that only present: the overview, what moved, what is stale, and the findings.

const SHORT_LIST = 10;
const LONG_LIST = 50; // as many as the data has of each kind of change
const NOTABLE_SHARE = 0.01;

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

/** The lines "Label: text" with which `profkit show` starts. */
function factsOf(profile) {
  const facts = [...profile.overview.split("\n\n")[0].matchAll(/^(.+?): +(.*)$/gm)];
  return element(
    "dl",
    facts.map(([, label, text]) => element("div", element("dt", label), element("dd", text))),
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

function hashNotice({ functions, profiles, latest }) {
  const isHash = (func) => !func.isReadable && /^\d{10,}$/.test(func.symbol);
  return (
    !profiles[latest].verdict.program &&
    functions.some(isHash) &&
    notice(
      "Names are stored as MD5 hashes. To have them spelt out, make this page with `--program`.",
    )
  );
}

function overviewSection(report) {
  const { profiles, latest, compares, data, units } = report;
  const { verdict, samples } = profiles[latest];
  const tiles = [
    tile("#graph", figure(samples), compares ? `${units} after` : units),
    tile(
      "#functions",
      figure(data.kept.functions[1]),
      compares ? "functions in either" : "functions in all",
    ),
    compares && tile("#moved", percent(data.diffs[0].moved), `of the ${units} moved`),
    "similarity" in verdict &&
      tile("#moved", percent(verdict.similarity), "similarity, count by count"),
    verdict.program && tile("#stale", percent(verdict.program.match), "fits the program"),
    findingsTile(verdict),
  ];
  const facts = profiles.map((profile, side) =>
    element(
      "div.panel.facts",
      compares && element("h3", `${sideName(side)}: `, element("span.name", profile.path)),
      factsOf(profile),
    ),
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

/** A table that starts with its first few rows. */
function shortTable(headings, rows) {
  const body = element("tbody", rows.slice(0, SHORT_LIST));
  const more = rows.length > SHORT_LIST && element("button.more", `Show the top ${rows.length}`);
  if (more)
    more.onclick = () => {
      body.append(...rows.slice(SHORT_LIST));
      more.remove();
    };
  return [element("div.panel.scrolls", table(headings, body)), more];
}

/** `kinds` names the changes in one direction: to a function in both profiles, and in one only. */
function changeList(report, diff, title, kinds) {
  const changes = kinds
    .flatMap((kind) => diff[kind].map((change) => ({ kind, ...change })))
    .sort((a, b) => Math.abs(b.change) - Math.abs(a.change))
    .slice(0, LONG_LIST);
  const rows = changes.map(({ kind, name, demangled, change, base_share, test_share }) =>
    element(
      "tr",
      barCell(signedPercent(change), change / changes[0].change || 0, kinds[0]),
      element("td.number", kind === "gained" ? element("span.tag", "new") : percent(base_share)),
      element("td.number", kind === "lost" ? element("span.tag", "gone") : percent(test_share)),
      element("td.wide", functionLink(report.named(name, demangled))),
    ),
  );
  const [both, one] = kinds.map((kind) => figure(diff.counts[kind]));
  return element(
    "div",
    element("h3", title, element("span.quiet", ` ${both} ${kinds[0]}, ${one} ${kinds[1]}`)),
    rows.length > 0 &&
      shortTable(
        ["th.number Change", "th.number Before", "th.number After", "th.wide Function"],
        rows,
      ),
  );
}

/** A symbol can hold a hash that changes with the build, as Rust's do. */
function respellingNotice(report) {
  const onlyIn = (side) => report.functions.filter((func) => !func.sides[1 - side]);
  const gone = new Set(onlyIn(0).map((func) => func.name));
  const respelt = onlyIn(1).filter((func) => gone.has(func.name));
  const share = respelt.reduce((sum, func) => sum + report.share(func.sides[1].self, 1), 0);
  return (
    share >= NOTABLE_SHARE &&
    notice(
      `${percent(share)} of the ${report.units} are in functions that kept their name but have a ` +
        "new symbol, so they count as gone and as new. To compare them, first run " +
        "`profkit remap BEFORE --program AFTER`.",
    )
  );
}

function movedSection(report) {
  const lists = element("div.columns");
  const status = element("span.quiet");
  const show = (index) => {
    const diff = report.data.diffs[index];
    status.textContent = `${percent(diff.moved)} of the ${report.units} moved`;
    lists.replaceChildren(
      changeList(report, diff, "Up", ["hotter", "gained"]),
      changeList(report, diff, "Down", ["colder", "lost"]),
    );
  };
  show(0);
  const isFlat = report.profiles.every((profile) => profile.flat);
  const grouping = !isFlat && choice("Grouping", ["Own lines", "With what is inlined"], 0, show);
  return section(
    "moved",
    "What moved",
    element("div.tools", grouping, status),
    respellingNotice(report),
    lists,
  );
}

/** The shares that `profkit validate` gives. Only a sample profile has them all. */
const MEASURES_OF_FIT = {
  match: "fit the program in every way",
  functions: "are in functions that the program has",
  checksums: "…whose checksum or hash agrees too",
  call_sites: "are at call sites that still exist, or at no call",
  locations: "are at the right location",
  after_remap: "would have a place after profkit remap",
};

function fitTable({ profiles, compares, unitsTitle }) {
  const fits = profiles.map(({ verdict }) => verdict.program ?? {});
  const cellOf = (share) => barCell(share === undefined ? "–" : percent(share), share ?? 0, "good");
  const rows = Object.entries(MEASURES_OF_FIT)
    .filter(([key]) => fits.some((fit) => key in fit))
    .map(([key, meaning]) =>
      element(
        "tr",
        fits.map((fit) => cellOf(fit[key])),
        element("td.wide", meaning),
      ),
    );
  const headings = fits.map((_, side) => `th.number ${compares ? sideName(side) : unitsTitle}`);
  const contents = table([...headings, "th.wide Measure"], element("tbody", rows));
  return element(
    "div",
    element("h3", "How well the profile fits"),
    element("div.panel.scrolls", contents),
  );
}

function staleTable(report) {
  const stale = report.functions
    .map((func) => ({ func, ...func.sides[report.latest] }))
    .filter((each) => each.stale)
    .sort((a, b) => b.stale - a.stale);
  const rows = stale
    .slice(0, LONG_LIST)
    .map(({ func, stale: samples, cause }) =>
      element(
        "tr",
        barCell(percent(report.share(samples, report.latest)), samples / stale[0].stale, "stale"),
        element("td.wide", functionLink(func)),
        element("td.quiet", cause),
      ),
    );
  return element(
    "div",
    element("h3", counted(stale.length, "stale function")),
    rows.length > 0 && shortTable(["th.number Affected", "th.wide Function", "th Cause"], rows),
  );
}

function staleSection(report) {
  const tables = element("div.columns", fitTable(report), staleTable(report));
  return section("stale", "What is stale", tables);
}

/** The findings of one rule. */
function ruleFindings(report, findings) {
  const [{ rule, severity, advice }] = findings;
  const omitted = findings.at(-1).omitted ?? 0;
  const items = findings.map(({ line, offset, function: name, cause }) => {
    const place = line ? `line ${line}` : offset !== undefined && `offset 0x${offset.toString(16)}`;
    return element(
      "li",
      place && element("span.quiet", `${place} `),
      name !== undefined && [functionLink(report.named(name)), ": "],
      cause,
    );
  });
  return element(
    "details.panel",
    { open: findings.length <= SHORT_LIST },
    element(
      "summary",
      element(`span.tag.${severity}`, severity),
      element("strong", rule),
      element("span.quiet", counted(findings.length + omitted, "finding")),
    ),
    element("ul", items, omitted > 0 && element("li.quiet", `…and ${figure(omitted)} more`)),
    element("p.quiet", advice),
  );
}

function findingsSection(report) {
  const lists = report.profiles.map((profile, side) => {
    const { findings } = profile.verdict;
    const rules = [...new Set(findings.map(({ rule }) => rule))];
    return [
      report.compares && element("h3", `${sideName(side)}: `, element("span.name", profile.path)),
      rules.length
        ? rules.map((rule) =>
            ruleFindings(
              report,
              findings.filter((finding) => finding.rule === rule),
            ),
          )
        : element("p.good", "profkit validate finds nothing wrong."),
    ];
  });
  return section("findings", "Findings", lists.reverse().flat());
}
