// The findings of `profkit validate`, rule by rule.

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
    { open: findings.length <= FIRST_ROWS },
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
      profileHeading(report, side),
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
