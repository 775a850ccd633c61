// Putting the page together.

function openFunction(func) {
  document.dispatchEvent(new CustomEvent("openfunction", { detail: func }));
}

function showReport(report) {
  const graph = new FlameGraph(report);
  const functions = new FunctionTable(report, (func) => graph.reveal(func));
  const sections = [
    overviewSection(report),
    graph.node,
    report.compares && movedSection(report),
    report.profiles.some(({ verdict }) => verdict.program) && staleSection(report),
    functions.node,
    findingsSection(report),
  ].filter(Boolean);
  const title = report.profiles.map(({ path }) => path.match(/([^/]*)\/*$/)[1]).join(" → ");
  const links = sections.map((part) =>
    element("a", { href: `#${part.id}` }, part.getAttribute("aria-label")),
  );
  document.title = `${title} · profkit`;
  document.body.append(
    element(
      "header",
      element(
        "h1",
        { title: report.profiles.map(({ path }) => path).join("\n") },
        element("span.brand", "profkit "),
        title,
      ),
      element("nav", links),
    ),
    element("main", sections),
    element(
      "footer.quiet",
      `Made by profkit ${report.data.profkit}.`,
    ),
  );
  graph.start();

  document.addEventListener("openfunction", ({ detail }) => functions.open(detail));
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.type === "search") return;
    event.preventDefault();
    graph.search.focus();
  });
}

document.addEventListener("DOMContentLoaded", () => {
  try {
    showReport(new Report(JSON.parse(document.getElementById("data").textContent)));
  } catch (error) {
    document.body.prepend(
      element("p.notice", `This report cannot be shown; the file may be cut short. ${error}`),
    );
    throw error;
  }
});
