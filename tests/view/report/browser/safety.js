// Names stay text, the page loads nothing, and a damaged page says so.
const { deepStrictEqual: equal } = require("node:assert");
const { readFileSync, writeFileSync } = require("node:fs");
const { createServer } = require("node:http");
const {
  click,
  expect,
  fileOf,
  inPage,
  openReport,
  press,
  profkit,
  tab,
  text,
  texts,
  type,
  visit,
} = require("./driver.js");

const PLAIN = "main:9:1\n 1: 9\n";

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

inPage("takes names for text, wherever they appear", async () => {
  const attack = "<img src=x onerror=console.error(1)>";
  const names = [
    "</script><script>console.error(1)</script>",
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

  const bytes = fileOf(Buffer.from("\xff\xc3:1:0\n 1: 9\n", "latin1"));
  const plain = fileOf(PLAIN);
  writeFileSync("odd.yaml", yamlOf(names));
  profkit("merge", "odd.yaml", bytes, "-o", `${attack}.yaml`);
  await openReport(plain, `${attack}.yaml`, "--program", plain, "--allow-mismatch");
  equal(await tab.page.title(), `${plain} → ${attack}.yaml · profkit`);
  const spelt = [...names.slice(0, -3), "\\x00", "a\\x0ab", "(no name)", "\\xff\\xc3"].sort();
  await expect(async () => (await texts(".opens")()).slice(0, spelt.length).sort(), spelt);

  await click(".frame", "all");
  await press("ArrowDown");
  const seen = [];
  while (seen.length < spelt.length) {
    seen.push(await text(".details > .name")());
    await press("ArrowRight");
    if (seen.length < spelt.length)
      await expect(async () => seen.includes(await text(".details > .name")()), false);
  }
  equal(seen.sort(), spelt);
  for (const [typed, name] of [
    ["(.*[", "(.*["],
    ["<img", attack],
    ["__proto", "__proto__"],
  ]) {
    await type(`/${typed}`);
    await press("Enter", "l");
    await expect(text(".opened dd:first-of-type code"), name);
  }
  equal(await tab.page.evaluate(() => [document.images.length, document.scripts.length]), [0, 2]);
});

inPage("allows no network, other script or markup", async () => {
  let requests = 0;
  const server = createServer((_, response) => response.end(`${requests++}`)).unref();
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const attempt = () =>
    tab.page.evaluate(async (url) => {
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
  const path = await openReport(fileOf(PLAIN));
  equal([await attempt(), requests], [[false, false], 0]);
  // Without the policy the same attempts succeed.
  writeFileSync("open.html", readFileSync(path, "utf8").replace("Content-Security-Policy", ""));
  await visit("open.html");
  equal([await attempt(), requests], [[true, true], 2]);
  server.close();
  tab.complaints = [];
});

inPage("says that a file is cut short", async () => {
  const path = await openReport(fileOf(PLAIN));
  writeFileSync("short.html", readFileSync(path).subarray(0, -40));
  await visit("short.html");
  await expect(text(".notice"), /cut short/);
  await expect(() => tab.complaints.some((complaint) => complaint.includes("JSON")), true);
  tab.complaints = [];
});
