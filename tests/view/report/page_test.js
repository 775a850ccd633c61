// The page, used in headless Chromium. page.t runs this, in an empty directory.
const { deepStrictEqual: equal, match, ok } = require("node:assert");
const { execFileSync, execSync } = require("node:child_process");
const { readFileSync, writeFileSync } = require("node:fs");
const { createServer } = require("node:http");
const { resolve } = require("node:path");
const { after, before, describe, it } = require("node:test");
const { chromium } = require("playwright-core");

const SMALL = `main:60:1
 1: 10
 2: 5 _ZN2ns1fIiEEvT_:5
 3: g:45
  1: 20
  2.1: leaf:25
   1: 25
_ZN2ns1fIiEEvT_:40:5
 1: 25
 10: 15
`;

let browser;
let page;
let complaints;

function profkit(...words) {
  return execFileSync("profkit", words, { encoding: "utf8", stdio: "pipe" });
}

/** Write the profiles to the files 0, 1, ... and open their report. */
async function open(profiles, ...options) {
  for (const [index, profile] of profiles.entries()) writeFileSync(`${index}`, profile);
  profkit("report", ...Object.keys(profiles), ...options, "-o", "out.html");
  await page.goto(`file://${resolve("out.html")}`);
}

/** A test in a fresh page, which must not complain of anything. */
function inPage(title, body) {
  it(title, async () => {
    page = await browser.newPage();
    page.setDefaultTimeout(20000);
    complaints = [];
    page.on("pageerror", (error) => complaints.push(error.stack));
    page.on("console", (message) => complaints.push(message.text()));
    page.on(
      "request",
      (request) => request.url().startsWith("file:") || complaints.push(request.url()),
    );
    await body();
    equal(complaints, []);
    await page.close();
  });
}

const texts = (selector) => page.locator(selector).allTextContents();
const text = (selector) => page.locator(selector).textContent();
const frame = (name) => page.locator(".canvas").getByText(name, { exact: true });
const rows = (selector) =>
  page.$$eval(`${selector} > tbody > tr:not(.opened)`, (all) =>
    all.map((row) => [...row.cells].map((cell) => cell.textContent)),
  );
const functionNames = () =>
  page.$$eval("button.opens", (all) => all.map((button) => button.firstChild.data));

/** Each frame's width, in percent of the graph's. */
function widths() {
  return page.$$eval(".frame", (all) =>
    Object.fromEntries(
      all.map((g) => [
        g.textContent,
        Math.round(Number.parseFloat(g.style.width)),
      ]),
    ),
  );
}

async function pressKeys(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Each name is a function, its callee and its inlinee. */
function yamlOf(names) {
  const functions = names.map((name) => ({
    name,
    total: 7,
    head: 1,
    lines: [{ line: 1, count: 3, calls: [{ name, count: 3 }] }],
    inlinees: [{ name, line: 2, total: 9, lines: [{ line: 1, count: 9 }] }],
  }));
  const list = JSON.stringify(functions).replaceAll("\u2028", "\\L");
  return `format: profkit-profile\nformat-version: 1\nfunctions: ${list}\n`;
}

describe("the report", () => {
  before(async () => {
    browser = await chromium.launch({
      executablePath: execSync("command -v chromium").toString().trim(),
    });
  });
  after(() => browser.close());

  inPage("gives an overview, and a graph that zooms", async () => {
    await open([SMALL]);
    equal(await texts(".tile strong"), ["100", "4", "0"]);
    ok((await texts("dd")).includes("line-based, without contexts"));
    equal(await widths(), { all: 100, main: 60, "ns::f<…>": 40, g: 45, leaf: 25 });
    await frame("g").click();
    equal(await widths(), { all: 100, main: 100, g: 100, leaf: 56 });
    await page.getByText("Reset zoom").click();
    await frame("ns::f<…>").hover();
    equal(await texts(".details > *"), [
      "void ns::f<int>(int)",
      "40 samples, 40.00% · self 40.00%",
    ]);
  });

  inPage("can be used by keyboard alone", async () => {
    await open([SMALL]);
    await page.keyboard.type("/LEAF");
    equal(await text("#graph [role=status]"), "1 frame, 25.00% of the samples");
    ok((await frame("leaf").getAttribute("style")).includes("rgba(191"));
    await pressKeys("Enter");
    equal((await widths()).leaf, 100);
    await pressKeys(
      "Tab",
      "Tab",
      "Tab",
      "Escape",
      "ArrowDown",
      "ArrowRight",
      "ArrowLeft",
      "ArrowDown",
      "Enter",
    );
    equal(await widths(), { all: 100, main: 100, g: 100, leaf: 56 });
    await pressKeys("l");
    equal(await rows(".opened table"), [
      ["1", "20", ""],
      ["2.1", "", "inlinesleaf25 samples"],
    ]);
    await pressKeys("Enter");
    equal(await page.locator(".opened").count(), 0);
  });

  inPage("sorts, filters and opens functions", async () => {
    await open([SMALL]);
    equal(await functionNames(), ["ns::f<…>", "leaf", "g", "main"]);
    await page.getByRole("button", { name: "Total" }).click();
    equal((await rows("#functions table"))[0], ["15.00%", "15", "60.00%", "1", "1", "main"]);
    await page.getByRole("button", { name: "Total" }).click();
    equal(await functionNames(), ["leaf", "ns::f<…>", "g", "main"]);
    await page.getByLabel("Filter functions").fill("MAI");
    await page.locator("tr.function").click();
    equal((await rows(".opened table"))[1], ["2", "5", "callsns::f<…>×5"]);
    await page.locator(".opened .link").first().click();
    equal(await rows(".opened table"), [
      ["1", "25", ""],
      ["10", "15", ""],
    ]);
    await page.getByText("Show in the graph").click();
    equal(await widths(), { all: 100, "ns::f<…>": 100 });
  });

  inPage("shortens signatures", async () => {
    const labels = {
      _ZNK1A1fEPFviE: "A::f",
      _ZN1AclEi: "A::operator()",
      _ZlsIiEvT_: "operator<< <…>",
      _ZNK1AptEv: "A::operator->",
      _ZNK1AcvbEv: "A::operator bool",
      _ZN12_GLOBAL__N_11fEv: "(anonymous namespace)::f",
      _ZZ1fiENKUlvE_clEv: "f()::{lambda()#1}::operator()",
      _RNvXC1aNtC1a1SNtC1a1T1m: "<a::S as a::T>::m",
    };
    await open([
      Object.keys(labels)
        .map((name, i) => `${name}:1:0\n 1: ${99 - i}\n`)
        .join(""),
    ]);
    equal(await functionNames(), Object.values(labels));
  });

  inPage("shows what moved between two profiles", async () => {
    await open([
      "a:1:0\n 1: 50\nb:1:0\n 1: 30\nold:1:0\n 1: 20\n",
      "a:1:0\n 1: 20\nb:1:0\n 1: 160\nnew:1:0\n 1: 20\n",
    ]);
    equal(await widths(), { all: 100, a: 10, b: 80, new: 10 });
    match(await frame("a").getAttribute("style"), /rgba\(47, /);
    match(await frame("b").getAttribute("style"), /rgba\(238, /);
    equal(await rows("#moved table"), [
      ["+50.00%", "30.00%", "80.00%", "b"],
      ["+10.00%", "new", "10.00%", "new"],
      ["−40.00%", "50.00%", "10.00%", "a"],
      ["−20.00%", "20.00%", "gone", "old"],
    ]);
    await page.locator("#moved").getByText("old", { exact: true }).click();
    equal(await rows(".opened table"), [["1", "20", "", ""]]);
    await page.getByText("Show in the graph").click();
    await pressKeys("Escape");
    equal(await widths(), { all: 100, a: 50, b: 30, old: 20 });
    match(await text("#findings"), /hot-vanished/);
  });

  inPage("shows every stale function", async () => {
    const profile = (changed) =>
      Array.from(
        { length: 20 },
        (_, i) => `f${i}:5:0\n 1: 5\n !CFGChecksum: ${i < changed ? 99 : 1 + i}\n`,
      ).join("");
    writeFileSync("program", profile(12));
    await open([profile(0)], "--program", "program");
    ok((await texts(".tile")).includes("40.00%fits the program"));
    equal((await texts("#stale h3"))[1], "12 stale functions");
    await frame("f11").hover();
    match(await text(".details"), /its checksum is not the program's/);
    ok((await frame("f11").getAttribute("style")).includes("rgba(238"));
  });

  inPage("shows a profile of BOLT's flat, by offset", async () => {
    await open(["1 main 4 1 main 1c 0 70\n1 main 1c 1 f 0 0 5\n1 f 2 1 f 8 1 25\n"]);
    equal(await widths(), { all: 100, main: 75, f: 25 });
    await page.locator("tr.function").first().click();
    equal(await texts(".opened th"), ["Offset", "Count", "Callees"]);
    equal(await rows(".opened table"), [
      ["4->1c", "70", ""],
      ["1c", "5", "callsf×5"],
    ]);
  });

  inPage("puts BOLT's functions under their namespaces and classes", async () => {
    await open(["no_lbr\n1 _ZN1n1A1fEv 0 50\n1 _ZN1n1A1gEv 0 20\n1 _ZN1n1hEv 0 20\n1 main 0 10\n"]);
    const shares = { n: 90, "n::A": 70, "n::A::f": 50, "n::A::g": 20, "n::h": 20, main: 10 };
    equal(await widths(), { all: 100, ...shares });
    await frame("n::A").click();
    await pressKeys("l");
    equal(await functionNames(), ["n::A::f", "n::A::g", "n::h", "main"]);
  });

  inPage("says what would spell hashes, and pair new symbols with old", async () => {
    const rust = (hash) => `_ZN1a1f17h0123456789abcde${hash}E:1:0\n 1: 3\ng:1:0\n 1: 1\n`;
    await open([rust(0), rust(1)]);
    match(await text(".notice"), /^75.00% of the samples .* new symbol/);
    profkit("convert", "0", "--use-md5", "-o", "hashed");
    await open([readFileSync("hashed")]);
    match(await text(".notice"), /MD5/);
    await open([readFileSync("hashed")], "--program", "1");
    equal(await texts(".notice"), []);
  });

  inPage("shows what is stale in a profile of BOLT's", async () => {
    execSync("cc -x c - -o program", { input: "int main(void) { return 0; }" });
    await open(["no_lbr\n1 main 0 70\n1 gone 0 30\n"], "--program", "program");
    equal(await rows("#stale table"), [
      ["70.00%", "fit the program in every way"],
      ["30.00%", "gone", "the program has no such function"],
    ]);
  });

  inPage("takes names for text, wherever they appear", async () => {
    const attack = "<img src=x onerror=console.log(1)>";
    const names = [
      "</script><script>console.log(1)</script>",
      "</SCRIPT >",
      "<!--<script>",
      "-->",
      "]]>",
      attack,
      `"'\`\${1}\\`,
      "a\u2028b",
      "&lt;",
      "__proto__",
      "constructor",
      "(.*[",
      "\0",
      "a\nb",
      "",
    ];
    writeFileSync("hostile.yaml", yamlOf(names));
    writeFileSync("bytes", Buffer.from("\xff\xc3:1:0\n 1: 9\n", "latin1"));
    writeFileSync("plain", SMALL);
    profkit("merge", "hostile.yaml", "bytes", "-o", `${attack}.yaml`);
    const spelt = [...names.slice(0, -3), "\\x00", "a\\x0ab", "(no name)", "\\xff\\xc3"];
    profkit(
      "report",
      "plain",
      `${attack}.yaml`,
      "--program",
      "plain",
      "--allow-mismatch",
      "-o",
      "out.html",
    );
    await page.goto(`file://${resolve("out.html")}`);
    equal(await page.title(), `plain → ${attack}.yaml · profkit`);
    equal((await functionNames()).slice(0, spelt.length).sort(), [...spelt].sort());
    for (const name of spelt.filter((each) => each !== "(no name)")) {
      await page.getByLabel("Search frames").fill(name);
      match(await text("#graph [role=status]"), /^[1-9]\d* frames?, /);
      await pressKeys("Enter");
      await page.locator(".details button").click();
      equal(await page.locator(".opened").count(), 1);
      ok((await text(".details button")).toLowerCase().includes(name.toLowerCase()));
    }
    equal([await page.locator("img").count(), await page.locator("script").count()], [0, 2]);
  });

  inPage("allows no network, other script or markup", async () => {
    let requests = 0;
    const server = createServer((_, response) => response.end(`${requests++}`)).unref();
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    const attempt = () =>
      page.evaluate(async (url) => {
        await fetch(url, { mode: "no-cors" }).catch(() => {});
        await new Promise((done) =>
          Object.assign(new Image(), { onerror: done, onload: done, src: `${url}image` }),
        );
        const script = document.createElement("script");
        script.append("window.ran = true");
        document.body.append(script);
        const markup = await Promise.resolve()
          .then(() => Reflect.set(script, "innerHTML", "<b>"))
          .catch(() => false);
        return [Boolean(window.ran), markup];
      }, `http://127.0.0.1:${server.address().port}/`);
    await open([SMALL]);
    equal([await attempt(), requests], [[false, false], 0]);
    // Without the policy the same attempts succeed.
    writeFileSync(
      "out.html",
      readFileSync("out.html", "utf8").replace("Content-Security-Policy", ""),
    );
    await page.reload();
    equal([await attempt(), requests], [[true, true], 2]);
    server.close();
    complaints = [];
  });

  inPage("goes down the deepest context in steps", async () => {
    await open([`[${"f:1 @ ".repeat(9999)}end]:5:0\n 1: 5\n`]);
    ok(await page.getByText("levels are drawn at a time").isVisible());
    await page.getByLabel("Search frames").fill("end");
    await pressKeys("Enter");
    equal(await widths(), { f: 100, end: 100 });
    ok(await page.getByText("levels are drawn at a time").isHidden());
  });

  inPage("accounts for narrow frames, and says what was pruned", async () => {
    const many = Array.from({ length: 2000 }, (_, i) => `f${i}:1:0\n 1: 1\n`).join("");
    await open([`${many}hot:1:0\n 1: 2000\n`], "--max-functions", "401");
    equal(await widths(), { all: 100, hot: 50, "400 more": 10 });
    await frame("400 more").click();
    equal(Object.keys(await widths()).length, 401);
    match(await text(".notice"), /401 of 2,001 functions/);
    await page.getByText("Show more").click();
    equal(await text("#functions [role=status]"), "225 of 401 functions");
  });

  inPage("keeps every digit, and shows a profile without samples", async () => {
    await open(["f:1:0\n 1: 18446744073709551615\n"]);
    equal((await rows("#functions table"))[0][1], "18,446,744,073,709,551,615");
    await open(["f:0:0\n 1: 0\n"]);
    equal(await functionNames(), ["f"]);
  });

  inPage("says that a file is cut short", async () => {
    await open([SMALL]);
    writeFileSync("out.html", readFileSync("out.html").subarray(0, -40));
    await page.reload();
    match(await text(".notice"), /cut short/);
    complaints = [];
  });
});
