// The same two versions of a program, profiled in each of four ways. Each profile has 1,000 samples.
const { execSync } = require("node:child_process");
const { fileOf, openReport, profkit } = require("./driver.js");

const LONG_NAME = `long_${"name_".repeat(60)}end`;
const LONG_SYMBOL = `_Z${LONG_NAME.length}${LONG_NAME}v`;
const STALE_SYMBOL = "_Z9parse_onev";
const TINY = Array.from({ length: 100 }, (_, i) => `tiny${i}`);

/** By symbol: the counts at three locations, before and after. */
const FUNCTIONS = {
  _Z9parse_allv: [
    [100, 250, 50],
    [60, 130, 10],
  ],
  [STALE_SYMBOL]: [
    [100, 100, 100],
    [100, 300, 100],
  ],
  [LONG_SYMBOL]: [
    [50, 25, 25],
    [100, 50, 50],
  ],
  retired: [[200], null],
  ...Object.fromEntries(TINY.map((name) => [name, [null, [1]]])),
};

/** A number for each function, so that none is taken for another one renamed. */
function numberOf(key) {
  return 1 + Object.keys(FUNCTIONS).indexOf(key.replace(/.* @ |]/g, ""));
}

/** `write(symbol, counts)` for each function of that version. */
function profileText(version, write) {
  return Object.entries(FUNCTIONS)
    .filter(([, counts]) => counts[version])
    .map(([symbol, counts]) => write(symbol, counts[version]))
    .join("");
}

/** A program that has every function, but other code for one. */
function programText(write) {
  return Object.keys(FUNCTIONS)
    .map((symbol) => write(symbol, [1, 1, 1], 1000 * numberOf(symbol) + (symbol === STALE_SYMBOL)))
    .join("");
}

function byProbes(symbol, counts, checksum = 1000 * numberOf(symbol)) {
  const total = counts.reduce((sum, count) => sum + count);
  const lines = counts.map((count, i) => ` ${i + 1}: ${count}\n`);
  return `${symbol}:${total}:1\n${lines.join("")} !CFGChecksum: ${checksum}\n`;
}

function byCounters(symbol, counts, hash = 1000 * numberOf(symbol)) {
  const three = [...counts, 0, 0].slice(0, 3);
  return `${symbol}\n${hash}\n3\n${three.join("\n")}\n\n`;
}

function hashed(text) {
  const plain = fileOf(text);
  profkit("convert", plain, "--use-md5", "-o", `${plain}.md5`);
  return `${plain}.md5`;
}

/** Machine code in which an instruction starts at each offset. */
function machineCode(path, lacking) {
  const symbols = ["main", ...Object.keys(FUNCTIONS)].filter((symbol) => symbol !== lacking);
  const code = symbols.map(
    (name) =>
      `.globl ${name}\n.type ${name},@function\n${name}:\n.rept 40\nnop\n.endr\nret\n.size ${name},.-${name}\n`,
  );
  execSync(`clang -x assembler - -Wl,-z,noexecstack -o ${path}`, { input: code.join("") });
  return path;
}

const OFFSETS = ["8", "10", "1c"];

const KINDS = [
  {
    title: "contexts",
    locations: ["1", "2", "3"],
    profile: (version) =>
      fileOf(
        profileText(version, (symbol, counts) =>
          byProbes(`[main:${numberOf(symbol)} @ ${symbol}]`, counts),
        ),
      ),
    program: () =>
      fileOf(
        `main:1:1\n${Object.keys(FUNCTIONS)
          .map((symbol) => ` ${numberOf(symbol)}: 1 ${symbol}:1\n`)
          .join("")} !CFGChecksum: 7\n${programText(byProbes)}`,
      ),
    top: { all: 100, main: 100 },
  },
  {
    title: "hashed names",
    locations: ["1", "2", "3"],
    profile: (version) => hashed(profileText(version, byProbes)),
    program: () => fileOf(programText(byProbes)),
  },
  {
    title: "BOLT",
    locations: OFFSETS.map((offset) => `0x${offset}`),
    profile: (version) =>
      fileOf(
        `no_lbr\n${profileText(version, (symbol, counts) => counts.map((count, i) => `1 ${symbol} ${OFFSETS[i]} ${count}\n`).join(""))}`,
      ),
    program: () => machineCode("OLD") && machineCode("machine-code", STALE_SYMBOL),
    isFlat: true,
  },
  {
    title: "instrumentation",
    locations: ["0", "1", "2"],
    profile: (version) => fileOf(`:ir\n${profileText(version, byCounters)}`),
    program: () => fileOf(`:ir\n${programText(byCounters)}`),
    isFlat: true,
  },
].map((kind) => ({
  top: { all: 100 }, // the frames above the functions
  ...kind,
  /** Open the page of both versions with the program. Returns the files. */
  async open() {
    this.files ??= { before: this.profile(0), after: this.profile(1), program: this.program() };
    await openReport(this.files.before, this.files.after, "--program", this.files.program);
    return this.files;
  },
}));

module.exports = { KINDS, LONG_NAME, LONG_SYMBOL };
