// One tab in Chromium or Firefox, used as a person would: with a pointer that travels, and keys.
// Nothing here waits for a length of time.
const { deepStrictEqual, match } = require("node:assert");
const { execFileSync, execSync } = require("node:child_process");
const { writeFileSync } = require("node:fs");
const { resolve } = require("node:path");
const { it } = require("node:test");
const puppeteer = require("puppeteer-core");

const PATIENCE = 60000; // milliseconds; only a test that fails takes so long
const POINTER_STEPS = 4;

// Neither browser can look up a host, so nothing that it does in the background leaves the machine.
const BROWSERS = {
  chromium: {
    browser: "chrome",
    commands: "chromium chromium-browser",
    args: [
      "--no-sandbox",
      "--disable-gpu",
      "--disable-component-update",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  },
  firefox: {
    browser: "firefox",
    commands: "firefox-esr firefox",
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.trr.mode": 5,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "dom.push.connection.enabled": false,
      "general.smoothScroll": false,
    },
  },
};

const tab = { browser: null, page: null, complaints: [], pages: 0 };

async function start(name) {
  const { commands, ...options } = BROWSERS[name];
  const found = execSync(`command -v ${commands} || true`, { shell: "bash", encoding: "utf8" });
  tab.browser = await puppeteer.launch({
    ...options,
    executablePath: found.split("\n")[0],
    defaultViewport: { width: 1200, height: 900 },
    timeout: 2 * PATIENCE,
  });
  tab.page = await tab.browser.newPage(); // in the first, Firefox leaves the focus in the address bar
  tab.page.setDefaultTimeout(PATIENCE);
  tab.page.on("pageerror", (error) => tab.complaints.push(error.message));
  tab.page.on(
    "console",
    (message) => message.type() === "error" && tab.complaints.push(message.text()),
  );
}

function stop() {
  return tab.browser?.close();
}

/** A test during which the page must not complain. With SCREENSHOTS, a folder, it leaves a picture. */
function inPage(title, body) {
  it(title, async () => {
    tab.complaints = [];
    try {
      await body();
    } finally {
      const folder = process.env.SCREENSHOTS;
      if (folder)
        await tab.page.screenshot({
          path: `${folder}/${process.argv[2]}-${title.replace(/\W+/g, "-")}.png`,
        });
    }
    deepStrictEqual(tab.complaints, []);
  });
}

function profkit(...words) {
  return execFileSync("profkit", words, { encoding: "utf8", stdio: "pipe" });
}

function visit(path) {
  return tab.page.goto(`file://${resolve(path)}?${tab.pages++}`);
}

const reports = new Map();

/** Open the page of `profkit report WORDS`. Returns its path. */
async function openReport(...words) {
  const key = words.join(" ");
  if (!reports.has(key)) {
    reports.set(key, `report-${reports.size}.html`);
    profkit("report", ...words, "-o", reports.get(key));
  }
  await visit(reports.get(key));
  return reports.get(key);
}

let files = 0;

/** Returns the name of a new file. */
function fileOf(contents) {
  const name = `input-${files++}`;
  writeFileSync(name, contents);
  return name;
}

/** Repeat `attempt` until it does not throw. */
async function eventually(attempt) {
  for (const deadline = Date.now() + PATIENCE; ; ) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Wait until `read()` gives `expected`, or text that matches it. */
function expect(read, expected) {
  const check = expected instanceof RegExp ? match : deepStrictEqual;
  return eventually(async () => check(await read(), expected));
}

// These give what expect() reads. They see only what is displayed.

function texts(selector) {
  const read = (query) =>
    [...document.querySelectorAll(query)]
      .filter((node) => node.checkVisibility())
      .map((node) => node.textContent);
  return () => tab.page.evaluate(read, selector);
}

function text(selector) {
  return async () => (await texts(selector)()).join("\n");
}

/** The cells of each row that `selector` finds. */
function rows(selector) {
  const read = (query) =>
    [...document.querySelectorAll(query)].map((row) =>
      [...row.cells].map((cell) => cell.textContent),
    );
  return () => tab.page.evaluate(read, selector);
}

/** By label, each frame's width in percent of the graph's, as it is laid out. */
function widths() {
  return tab.page.evaluate(() =>
    Object.fromEntries(
      [...document.querySelectorAll(".frame")].map((frame) => [
        frame.textContent,
        Math.round((100 * frame.offsetWidth) / frame.parentNode.offsetWidth),
      ]),
    ),
  );
}

/** Runs in the page: a point where the pointer would hit the first such element. */
function findPoint(selector, start) {
  const found = [...document.querySelectorAll(selector)].find(
    (node) => node.textContent.startsWith(start) && node.checkVisibility(),
  );
  if (!found) throw new Error(`no ${selector} starts with "${start}"`);
  for (const scroll of [false, true]) {
    if (scroll) found.scrollIntoView({ block: "center" });
    const { left, top, width, height } = found.getBoundingClientRect();
    const [x, y] = [left + Math.min(width / 2, 30), top + height / 2].map(Math.round);
    if (found.contains(document.elementFromPoint(x, y))) return [x, y];
  }
  throw new Error(`something covers ${selector} "${start}"`);
}

/** Move the pointer in steps to the first element whose text starts with `start`. */
async function pointAt(selector, start = "", steps = POINTER_STEPS) {
  const [x, y] = await eventually(() => tab.page.evaluate(findPoint, selector, start));
  await tab.page.mouse.move(x, y, { steps });
  return [x, y];
}

async function click(selector, start = "", steps = POINTER_STEPS) {
  await tab.page.mouse.click(...(await pointAt(selector, start, steps)));
}

/** Keys are named as in KeyboardEvent.key, or like "Shift+Enter". */
async function press(...keys) {
  for (const [key, modifier] of keys.map((each) => each.split("+").reverse())) {
    if (modifier) await tab.page.keyboard.down(modifier);
    await tab.page.keyboard.press(key);
    if (modifier) await tab.page.keyboard.up(modifier);
  }
}

function type(characters) {
  return tab.page.keyboard.type(characters);
}

/** The browser's Back (-1) or Forward (1). It fails if that leaves the page. */
function travel(steps) {
  return tab.page.evaluate(
    (delta) =>
      new Promise((arrived) => {
        addEventListener("popstate", () => arrived(), { once: true });
        history.go(delta);
      }),
    steps,
  );
}

module.exports = {
  tab,
  start,
  stop,
  inPage,
  profkit,
  visit,
  openReport,
  fileOf,
  expect,
  texts,
  text,
  rows,
  widths,
  pointAt,
  click,
  press,
  type,
  travel,
};
