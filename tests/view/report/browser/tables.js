// The tables: labels, what moved, what is stale, and source code.
const { ok } = require("node:assert");
const { execSync } = require("node:child_process");
const { existsSync, mkdirSync, renameSync, writeFileSync } = require("node:fs");
const {
  click,
  expect,
  fileOf,
  inPage,
  openReport,
  press,
  profkit,
  rows,
  tab,
  text,
  texts,
  type,
} = require("./driver.js");

const labels = () =>
  tab.page.$$eval(".opens", (all) => all.map((button) => button.firstChild.data));

inPage("shortens signatures", async () => {
  const expected = {
    _ZNK1A1fEPFviE: "A::f",
    _ZN1AclEi: "A::operator()",
    _ZlsIiEvT_: "operator<< <…>",
    _ZNK1AptEv: "A::operator->",
    _ZNK1AcvbEv: "A::operator bool",
    _ZN12_GLOBAL__N_11fEv: "(anonymous namespace)::f",
    _ZZ1fiENKUlvE_clEv: "f()::{lambda()#1}::operator()",
    _RNvXC1aNtC1a1SNtC1a1T1m: "<a::S as a::T>::m",
    _Z6invokeIiEDTclfp_EET_: "invoke<…>",
    _Z4lessIiEDTltfp_fp_ET_: "less<…>",
    _Z4pickIiEPFviET_: "pick<…>",
    _ZN1AIS_IiEE1fIS_IS0_EEEPS0_v: "A<…>::f<…>",
    _Z5smallIiE1AIXltstT_Li4EEEv: "small<…>",
    _Z4sortB8nn180000v: "sort",
  };
  await openReport(
    fileOf(
      Object.keys(expected)
        .map((name, i) => `${name}:1:0\n 1: ${99 - i}\n`)
        .join(""),
    ),
  );
  await expect(labels, Object.values(expected));
});

inPage("keeps every digit, and shows a profile without samples", async () => {
  await openReport(fileOf("f:1:0\n 1: 18446744073709551615\n"));
  await expect(async () => (await rows("tr.function")())[0][1], "18,446,744,073,709,551,615");
  await openReport(fileOf("f:0:0\n 1: 0\n"));
  await expect(labels, ["f"]);
});

inPage("marks hexadecimal offsets, and sorts them as numbers", async () => {
  await openReport(fileOf("1 main 4 1 main 1c 0 70\n1 main 1c 1 f 0 0 5\n1 main a 1 main 4 0 9\n"));
  await click("tr.function");
  await expect(rows(".lines tr"), [
    ["Offset", "Count", "Callees"],
    ["0x4->0x1c", "70", ""],
    ["0xa->0x4", "9", ""],
    ["0x1c", "5", "callsf×5"],
  ]);
});

inPage("lists renames apart, and does not call an inlined function gone", async () => {
  const sort = (tag, count) => `_Z4sortB8nn${tag}0000v:${count}:1\n 1: ${count}\n`;
  const before = fileOf(`${sort(18, 50)}main:20:1\n 1: 20 step:20\nstep:30:20\n 1: 30\n`);
  const after = fileOf(`${sort(19, 50)}main:50:1\n 1: 30\n 1: step:20\n  1: 20\n`);
  await openReport(before, after);
  await expect(rows("#moved .columns tbody tr"), [
    ["+10.00%", "20.00%", "30.00%", "main"],
    ["−10.00%", "30.00%", "20.00%", "stepnow inlined"],
  ]);
  await click("#moved label", "With what is inlined");
  await click("#renamed summary");
  await expect(texts("#renamed :is(del, ins)"), ["8", "9"]);
  await expect(
    async () => (await rows("#renamed tbody tr")())[0].slice(0, 3),
    ["0.00%", "50.00%", "50.00%"],
  );
  // Its own frame lost everything and the inlined one is new, but together they lost a tenth.
  await click("#moved .link", "step");
  await click(".opened button", "Show in the graph");
  await expect(text(".details > :nth-child(2)"), /total 30.00% → 20.00% \(−10.00%\)/);
  await expect(text(".frame.selected.colder"), "step");
  await type("/nn18");
  await press("Enter", "l");
  await expect(texts(".opened code"), [
    "sort[abi:nn190000]()",
    "_Z4sortB8nn190000v",
    "sort[abi:nn180000]()",
    "_Z4sortB8nn180000v",
  ]);
});

inPage("accounts for every stale function, and quotes paths in its command", async () => {
  const profile = (changed) =>
    Array.from(
      { length: 40 },
      (_, i) => `f${i}:5:0\n 1: 5\n !CFGChecksum: ${i < changed ? 99 : 1 + i}\n`,
    ).join("");
  writeFileSync("it's $new", profile(12));
  writeFileSync("two words", profile(0));
  await openReport("two words", "--program", "it's $new");
  await expect(text(".tile[href='#stale']"), "70.00%fits it's $new");
  await expect(
    async () => (await rows("#stale :is(tbody, tfoot) tr")()).map(([share]) => share),
    [...Array(10).fill("2.50%"), "5.00%", "30.00%"],
  );
  await click("#stale .more");
  await expect(rows("#stale tfoot tr"), [["30.00%", "–", "–", "12 stale functions in all"]]);
  await expect(async () => (await texts(".frame.stale")()).length, 12);
  execSync(await text(".command code")(), { stdio: "pipe" });
  ok(existsSync("remapped-two words"));
});

inPage("says what would spell hashes", async () => {
  const plain = fileOf("f:1:0\n 1: 3\n");
  profkit("convert", plain, "--use-md5", "-o", "hashed");
  await openReport("hashed");
  await expect(text(".notice"), /MD5/);
  await openReport("hashed", "--program", plain);
  await expect(labels, ["f"]);
  await expect(texts(".notice"), []);
});

inPage("shows source as text, with counts and call targets beside the lines", async () => {
  const code = [
    "volatile int sink;",
    "__attribute__((noinline)) void step(void) { sink++; }",
    "int main(void) {",
    "\t// </script><img src=x onerror=console.error(1)> &lt; <!--",
    "    for (int i = 0; i < sink; i++)",
    "        step();",
    "}",
  ];
  writeFileSync("app.c", `${code.join("\n")}\n`);
  execSync("clang -O1 -g app.c -o app");
  const profile = fileOf("main:91:1\n 0: 1\n 2: 50\n 3: 40 step:40\nstep:40:40\n 0: 40\n");
  mkdirSync("elsewhere");
  renameSync("app.c", "elsewhere/app.c");
  await openReport(profile, "--program", "app");
  await click("tr.function button", "main");
  await expect(text(".opened .file"), /app\.c:3 No source: /);
  await expect(
    async () => (await rows(".source tbody tr")()).find(([line]) => line === "5"),
    ["5", "50", ""],
  );

  await openReport(profile, "--program", "app", "--source-dir", "elsewhere");
  await click("tr.function button", "main");
  await expect(
    async () => (await rows(".source tbody tr")()).slice(1, 4),
    [
      ["4", "", code[3]],
      ["5", "50", code[4]],
      ["6", "40", `${code[5]}callsstep×40`],
    ],
  );
  await click(".source th button", "Count");
  await expect(async () => (await rows(".source tbody tr")())[0][0], "5");
  await click(".opened label", "By line");
  await expect(async () => (await rows(".lines tbody tr")())[1], ["2", "50", ""]);
  await click(".opened label", "Source");
  await click(".source .link", "step");
  await expect(rows(".source tbody tr"), [["2", "40", code[1]]]);
});
