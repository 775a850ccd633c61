// "What is stale": how well the profile fits the program, and which functions account for the rest.

const LEAST_SHARE = 0.00005; // that two decimals of a percentage show

/** In the order of the data. `fit` names the share that passes, in `profkit validate`. */
const STALE_TESTS = [
  {
    title: "Ignored",
    fit: "checksums",
    meaning: "the program lacks the function, or has other code for it",
  },
  { title: "Lost calls", fit: "call_sites", meaning: "the function does not make the call there" },
  {
    title: "Misplaced",
    fit: "locations",
    meaning: "profkit remap would move, rename or drop them",
  },
];

/** The most that the function loses in any test. */
function staleShare(func) {
  return func.stale ? Math.max(...func.stale.shares) : 0;
}

/** The tests that this family has, with the share that `fails` each; the worst first. */
function staleTests(fit) {
  return STALE_TESTS.map((test, index) => ({
    ...test,
    index,
    fails: 1 - (fit[test.fit] ?? fit.match),
  }))
    .filter((test) => !test.index || test.fit in fit)
    .sort((a, b) => b.fails - a.fails);
}

function staleHeadline(report, tests) {
  const { fit, profiles, latest, units, data } = report;
  const name = (path) => element("span.name", path);
  const before = report.compares && profiles[0].verdict.program;
  const meanings = tests.map(({ title, meaning }) =>
    element("li", element("strong", title), `: ${meaning}`),
  );
  return [
    element(
      "p.headline",
      element("strong", percent(fit.match)),
      [
        ` of the ${units} of `,
        name(profiles[latest].path),
        " fit ",
        data.program[0] ? name(data.program[0]) : "the program",
      ],
      fit.match < 1 && [", and ", element("strong", percent(1 - fit.match)), " do not"],
      ".",
      before && [" Of ", name(profiles[0].path), `, ${percent(before.match)} fit.`],
    ),
    fit.match < 1 && [
      tests.length > 1 &&
        element(
          "p.quiet",
          `There are ${tests.length} tests, and a sample can fail several. The fit is that of the worst, which comes first.`,
        ),
      element("ul.quiet", meanings),
    ],
  ];
}

/** The last row is the sum of those above it, and its first cell is the headline's figure. */
function staleTable(report, tests) {
  const shareIn = (func, test) => func.stale.shares[test.index];
  const stale = report.functions
    .filter((func) => func.stale)
    .sort((a, b) => shareIn(b, tests[0]) - shareIn(a, tests[0]) || staleShare(b) - staleShare(a));
  const most = largestOf(stale, staleShare);
  const row = (shareOf, ...cells) =>
    element(
      "tr",
      tests.map((test) =>
        barCell(shareOf(test) ? percent(shareOf(test)) : "–", shareOf(test) / most, "stale"),
      ),
      cells,
    );
  const summary = (shareOf, text) => row(shareOf, element("td", { colSpan: 2 }, text));
  const sumIn = (funcs) => (test) => sumOf(funcs, (func) => shareIn(func, test));
  const unlisted = (test) => {
    const rest = test.fails - sumIn(stale)(test);
    return rest < LEAST_SHARE ? 0 : rest;
  };
  return growingTable(
    [tests.map(({ title }) => `th.number ${title}`), "th.wide Function", "th Cause"],
    stale,
    (func) =>
      row(
        (test) => shareIn(func, test),
        element("td.wide", functionLink(func)),
        element("td.quiet", func.stale.cause),
      ),
    (hidden) => [
      hidden.length > 0 && summary(sumIn(hidden), counted(hidden.length, "more function")),
      tests.some(unlisted) && summary(unlisted, "not in a function of this page"),
      summary(
        (test) => test.fails,
        element("strong", `${counted(stale.length, "stale function")} in all`),
      ),
    ],
  );
}

function staleSection(report) {
  const { fit, units } = report;
  const tests = staleTests(fit);
  const gain =
    "after_remap" in fit
      ? `This finds a place for ${percent(fit.after_remap)} of the ${units}. `
      : "";
  return section(
    "stale",
    "What is stale",
    staleHeadline(report, tests),
    fit.match < 1 && [
      staleTable(report, tests),
      element("h3", "To make the profile fit"),
      element("div.panel.command", copyable(remapCommand(report))),
      element("p.quiet", gain, marked("code", remapAdvice(report))),
    ],
  );
}
