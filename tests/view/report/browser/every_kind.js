// What a person does with a page, tried on each kind of profile.
const { match, ok } = require("node:assert");
const { execSync } = require("node:child_process");
const { existsSync } = require("node:fs");
const {
  click,
  expect,
  inPage,
  pointAt,
  press,
  rows,
  tab,
  text,
  texts,
  travel,
  type,
  widths,
} = require("./driver.js");
const { KINDS, LONG_NAME, LONG_SYMBOL } = require("./kinds.js");

const selected = text(".details > .name");
const figures = text(".details > :nth-child(2)");
const status = text("#graph [role=status]");
const openRows = async () => await texts("[aria-expanded=true] .signature")();
const firstCells = (selector) => async () => (await rows(selector)()).map(([cell]) => cell);

/** "red", "blue" or "grey", by the colour that the frame is painted in. */
function colourOf(label) {
  return () =>
    tab.page.evaluate((wanted) => {
      const frame = [...document.querySelectorAll(".frame")].find(
        (each) => each.textContent === wanted,
      );
      const [red, , blue] = getComputedStyle(frame).backgroundColor.match(/\d+/g).map(Number);
      return red === blue ? "grey" : red > blue ? "red" : "blue";
    }, label);
}

/** The selection stays while the pointer crosses frames, or rests on one. */
async function hovering(kind) {
  await click(".frame", "parse_all");
  await expect(widths, { ...kind.top, parse_all: 100 });
  await pointAt(".frame", "all", 10);
  await expect(text(".tooltip .name"), "all");
  await expect(selected, "parse_all()");
  await click(".details .link", "", 10);
  await expect(openRows, ["parse_all()"]);

  await click(".opened button", "Show in the graph");
  await pointAt(".frame", "all");
  await press("Escape");
  await type("/one");
  await press("Enter");
  await expect(widths, { ...kind.top, parse_one: 100 });
  await pointAt(".frame", "parse_one");
  await pointAt(".frame", "all");
  await expect(text(".tooltip .name"), "all");
  await expect(selected, "parse_one()");
}

/** The list, the row, its details and the graph give one change. */
async function agreeing(kind) {
  const change = "40.00% → 20.00% (−20.00%)";
  if (!kind.isFlat) await click("#moved label", "With what");
  await expect(
    async () => (await rows("#moved .columns > :last-child tbody tr")()).sort(),
    [
      ["−20.00%", "20.00%", "–", "retiredgone"],
      ["−20.00%", "40.00%", "20.00%", "parse_all"],
    ],
  );
  await click("#moved .link", "parse_all");
  await expect(texts("tr.function .colder"), kind.isFlat ? ["−20.00%"] : ["−20.00%", "−20.00%"]);
  await expect(texts(".opened .figures"), kind.isFlat ? [change] : [change, change]);
  await click(".opened button", "Show in the graph");
  await expect(async () => (await figures()).includes(change), true);
  await expect(colourOf("parse_all"), "blue");
}

/** "N more" has its own figures. A search keeps the colours, and covers both profiles. */
async function searching(kind) {
  await click(".frame", "100 more");
  await expect(selected, "100 more");
  await expect(figures, /^100 \w+ after · (total )?0.00% → 10.00% \(\+10.00%\)/);
  await type("/parse");
  await expect(status, /^2 frames · 70.00% → 70.00%/);
  await expect(texts(".frame.match"), ["parse_one", "parse_all"]);
  await expect(colourOf("parse_one"), "red");
  await expect(colourOf("parse_all"), "blue");
  await press("Escape");
  await type("/reti");
  await expect(status, /^1 frame · 20.00% → 0.00% .* 1 only before$/);
  await press("Enter");
  await expect(widths, { ...kind.top, retired: 100 });
  await expect(text("#graph :checked + span"), "Widths before");
  await press("Escape");
  await expect(text("#graph :checked + span"), "Widths after");
}

/** Each key does what the hint says, and Back retraces the way. */
async function keys(kind) {
  await type("/parse");
  await expect(text(".keys p"), /^Enter goes to the widest match/);
  await press("Enter");
  await expect(selected, "parse_one()");
  await expect(text(".keys p"), /next match.*L opens the lines/);
  await press("Enter");
  await expect(selected, "parse_all()");
  await expect(status, /^2 of 2 frames/);
  await press("Shift+Enter", "ArrowUp");
  await expect(selected, Object.keys(kind.top).at(-1));
  await press("ArrowDown", "ArrowRight", "ArrowLeft");
  await expect(selected, "parse_one()");
  await press("ArrowRight");
  await expect(selected, /^(parse_all|long_)/);
  await press("ArrowLeft", "l");
  await expect(openRows, ["parse_one()"]);

  await travel(-1);
  await expect(openRows, []);
  await expect(widths, { ...kind.top, parse_one: 100 });
  await press("Escape");
  await expect(status, "");
  await expect(async () => (await widths()).parse_one, 50);
  await travel(-1);
  await expect(status, /^1 of 2 frames/);
  await travel(1);
  await expect(status, "");
}

/** Rows stay open while tables are sorted, and a name is shown whole. */
async function tables(kind) {
  const change = kind.isFlat ? "Change" : "Self change";
  const firstFunction = async () => (await texts("#functions .opens")())[0];
  await click("tr.function button", "parse_all");
  await click(".opened th button", "After");
  const [first, second, third] = kind.locations;
  await expect(firstCells(".opened .lines tbody tr"), [second, first, third]);
  await click("#functions th button", change);
  await expect(firstFunction, /^parse_one/);
  await expect(openRows, ["parse_all()"]);
  await click("#functions th button", change);
  await expect(firstFunction, /^(parse_all|retired)/);
  await expect(firstCells(".opened .lines tbody tr"), [second, first, third]);

  await click("tr.function button", "parse_all");
  await click("#functions th button", change);
  await click("tr.function button", "long_");
  const symbol = kind.title === "hashed names" ? /^\d+$/ : LONG_SYMBOL;
  await expect(text(".opened dd:nth-of-type(1) code"), `${LONG_NAME}()`);
  await expect(text(".opened dd:nth-of-type(2) code"), symbol);
  const isWhole = (code) =>
    code.scrollWidth <= code.clientWidth && code.getBoundingClientRect().right < innerWidth;
  ok(await tab.page.$eval(".opened dd code", isWhole));
}

/** The stale functions add up to the headline, and the commands run as they are shown. */
async function staleness(kind, { after, program }) {
  await click("nav a", "What is stale");
  await expect(
    text(".headline"),
    new RegExp(`^50.00% of the \\w+ of ${after} fit ${program}, and 50.00% do not`),
  );
  await expect(firstCells("#stale tbody tr"), ["50.00%"]);
  await expect(firstCells("#stale tfoot tr"), ["50.00%"]);
  await click("#stale button", "Copy");
  const old = kind.isFlat ? " --old-program OLD" : "";
  const command = `profkit remap ${after} --program ${program}${old} -o remapped-${after}`;
  await expect(() => tab.page.evaluate(() => `${getSelection()}`), command);
  await click("#stale .link", "parse_one");
  await expect(openRows, ["parse_one()"]);
  const question = (await texts(".opened code")()).at(-1);
  match(execSync(question, { encoding: "utf8" }), /parse_one/);
  // A remap of instrumentation profiles needs LLVM IR.
  if (kind.title !== "instrumentation") {
    execSync(command, { stdio: "pipe" });
    ok(existsSync(`remapped-${after}`));
  }
  const [all, added] = kind.title === "contexts" ? [105, 4] : [104, 3];
  await expect(
    text(".tile[href='#functions']"),
    `${all}functions: ${added} in both, 100 new, 1 gone`,
  );
}

for (const kind of KINDS)
  for (const activity of [hovering, agreeing, searching, keys, tables, staleness])
    inPage(`${kind.title}: ${activity.name}`, async () => activity(kind, await kind.open()));
