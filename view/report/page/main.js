// Putting the page together.

function openFunction(func) {
  document.dispatchEvent(new CustomEvent("openfunction", { detail: func }));
}

function showReport(report) {
  const visits = new Visits();
  const graph = new FlameGraph(report, visits);
  const functions = new FunctionTable(report, visits, (func) => graph.reveal(func));
  visits.views.push(graph, functions);
  const sections = [
    overviewSection(report),
    graph.node,
    report.compares && movedSection(report),
    report.fit && staleSection(report),
    functions.node,
    findingsSection(report),
  ].filter(Boolean);
  const title = report.profiles.map(({ path }) => baseName(path)).join(" → ");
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
    element("footer.quiet", `Made by profkit ${report.data.profkit}.`),
  );
  graph.start();

  document.addEventListener("openfunction", ({ detail }) => functions.open(detail));
  document.addEventListener("click", (event) => visits.follow(event));
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.type === "search") return;
    event.preventDefault();
    graph.search.focus();
    graph.search.select();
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
