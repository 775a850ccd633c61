// The flame graph, on profiles with inlined copies, and on those that strain it.
const {
  click,
  expect,
  fileOf,
  inPage,
  openReport,
  pointAt,
  press,
  rows,
  text,
  texts,
  travel,
  type,
  widths,
} = require("./driver.js");

const SMALL = `main:60:1
 1: 10
 2: 5 _ZN2ns1fIiEEvT_:5
 3: g:45
  1: 20
  2.1: leaf:25
   1: 25
_ZN2ns1fIiEEvT_:40:5
 1: 25
 10: leaf:15
  1: 15
`;

const note = text(".details > :last-child");

inPage("zooms, and goes by keys to the lines", async () => {
  await openReport(fileOf(SMALL));
  await expect(texts(".tile strong"), ["100", "4", "0"]);
  await expect(
    text(".facts dl > :first-child"),
    "Functions4: 2 with a profile of their own, 2 only inlined",
  );
  await expect(widths, { all: 100, main: 60, "ns::f<…>": 40, g: 45, leaf: 15 });
  await pointAt(".frame", "ns::f");
  await expect(texts(".tooltip > *"), ["ns::f<…>", "40 samples · total 40.00% · self 25.00%"]);
  await click(".frame", "all");
  await press("ArrowDown", "ArrowRight", "ArrowLeft", "ArrowDown", "Enter");
  await expect(widths, { all: 100, main: 100, g: 100, leaf: 56 });
  await press("l");
  await expect(rows(".lines tbody tr"), [
    ["1", "20", ""],
    ["2.1", "", "inlinesleaf25 samples"],
  ]);
  await press("Enter");
  await expect(texts(".opened"), []);
  await travel(-1);
  await travel(-1);
  await expect(async () => (await widths()).main, 60);
});

inPage("adds up a function's copies, or goes through them", async () => {
  await openReport(fileOf(SMALL));
  await click("tr.function button", "leaf");
  await click(".opened button", "Show all 2 copies in the graph");
  await expect(widths, { all: 100, leaf: 100 });
  await expect(text(".details > :nth-child(2)"), "40 samples · total 40.00% · self 40.00%");
  await expect(note, /^All its copies, added up: 2 copies/);
  await click(".details .link", "Go through them");
  await expect(widths, { all: 100, main: 100, g: 100, leaf: 100 });
  await expect(note, /^This is one copy. The function has 2 copies, with a total of 40.00%/);
  await press("Enter");
  await expect(widths, { all: 100, "ns::f<…>": 100, leaf: 100 });
  await click(".details .link", "Add them up");
  await expect(widths, { all: 100, leaf: 100 });
});

inPage("puts functions without stacks under their namespaces and classes", async () => {
  await openReport(
    fileOf("no_lbr\n1 _ZN1n1A1fEv 0 50\n1 _ZN1n1A1gEv 0 20\n1 _ZN1n1hEv 0 20\n1 main 0 10\n"),
  );
  await expect(widths, {
    all: 100,
    n: 90,
    "n::A": 70,
    "n::A::f": 50,
    "n::A::g": 20,
    "n::h": 20,
    main: 10,
  });
  await click(".frame", "n::A");
  await press("l");
  await expect(texts(".opens .signature"), ["n::A::f()", "n::A::g()"]);
  await click("#functions .tools button", "Clear");
  await expect(text("#functions [role=status]"), "4 functions");
});

inPage("goes down the deepest context in steps", async () => {
  await openReport(fileOf(`[${"f:1 @ ".repeat(9999)}end]:5:0\n 1: 5\n`));
  await expect(text("#graph > p"), /levels are drawn at a time/);
  await type("/end");
  await press("Enter");
  await expect(widths, { f: 100, end: 100 });
  await expect(texts("#graph > p"), []);
  await press("ArrowUp");
  await click(".details .link", "Add them up");
  await expect(text(".details > :nth-child(2)"), /^5 samples · total 100.00%/);
});

inPage("reaches each of many narrow frames, and says what was pruned", async () => {
  const many = Array.from({ length: 2000 }, (_, i) => `f${i}:1:0\n 1: 1\n`).join("");
  await openReport(fileOf(`${many}hot:1:0\n 1: 2000\n`), "--max-functions", "1001");
  await expect(widths, { all: 100, hot: 50, "1,000 more": 25 });
  await click(".frame", "1,000 more");
  await expect(widths, { all: 100, "1,000 more": 100, "100 more": 10 });
  await press("ArrowDown", "ArrowRight", "Enter");
  await expect(async () => Object.keys(await widths()).length, 102);
  await expect(text(".notice"), /1,001 of 2,001 functions/);
  await click("#functions .more");
  await expect(text("#functions [role=status]"), "225 of 1,001 functions");
});
