// Commands to copy into a shell.

/** The data spells a byte that cannot be shown as \xNN, which bash reads back between $' and '. */
function shellWord(word) {
  if (/^[\w@%+:,./-]+$/.test(word)) return word;
  if (!/\\x[0-9a-f]{2}/.test(word)) return `'${word.replaceAll("'", "'\\''")}'`;
  return `$'${word.replace(/'|\\(?!x[0-9a-f]{2})/g, "\\$&")}'`;
}

/** A pipe cannot be read again, and a caller of the library may name no file. */
function pathWord(path, placeholder) {
  if (!path || /^(<stdin>|-|\/dev\/stdin|\/(dev|proc\/self)\/fd\/\d+)$/.test(path))
    return placeholder;
  return path.startsWith("-") ? `./${path}` : path;
}

function latestPath(report) {
  return pathWord(report.profiles[report.latest].path, "PROFILE");
}

/** A command about the latest profile and the program, for where `profkit report` ran. */
function commandFor(report, command, ...options) {
  const [path, ...opening] = report.data.program;
  const words = [
    "profkit",
    command,
    latestPath(report),
    "--program",
    pathWord(path, "PROGRAM"),
    opening,
    options,
  ];
  return words.flat().map(shellWord).join(" ");
}

/** Only a sample profile is remapped well without the old build. */
function remapCommand(report) {
  const old = report.isFlat ? ["--old-program", "OLD"] : [];
  // The output keeps the extension, which may choose its format.
  return commandFor(report, "remap", ...old, "-o", `remapped-${baseName(latestPath(report))}`);
}

function remapAdvice(report) {
  if (!report.isFlat)
    return "Add `--old-program` with the build that was profiled, if you have it.";
  const advice = "In place of `OLD`, name the build that was profiled.";
  return report.unit === "count"
    ? `${advice} Give both builds as instrumented LLVM IR, or as descriptions of that.`
    : advice;
}

function baseName(path) {
  return path.match(/([^/]*)\/*$/)[1];
}
