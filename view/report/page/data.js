// The data that view/report/data.c writes. Counts above 2^53 are strings.
//
//   profkit   its version
//   kept      {functions, frames, counts, listings}: each [on this page, in all]
//   names     by number: [symbol, readable or ""], or 0 if nothing here uses it. The symbol and
//             the readable name in the first profile follow, if the function was renamed.
//   frames    in pre-order, run together: depth, name, and for each profile self and total
//   profiles  the baseline first: {path, place, unit, flat, contexts, samples, all_functions,
//             own_functions, overview, validation, functions, stale}; `overview` is the text of
//             `profkit show`, and `validation` the JSON of `profkit validate`
//     functions  each [name, self, total, head, copies, has a profile of its own, details]
//     details    by location, run together: location, kind, callee, count
//     stale      each [name, cause, and the share of the profile that fails each of STALE_TESTS]
//   moved     with two profiles: the share that `profkit diff --by source` gives
//   program   if there is one: its path, and the options that open it
//   sources   each [name, why there is no text or "", the JSON of `profkit annotate`]

const DETAIL_KINDS = ["line", "call", "below"];

/** A name, with what each profile says of the function, if anything. */
class Func {
  constructor(symbol, readable, ...former) {
    this.symbol = symbol;
    this.name = readable || symbol || "(no name)";
    this.isReadable = Boolean(readable);
    this.former = former.length ? new Func(...former) : null;
    this.sides = [];
  }

  get label() {
    this.short ??= this.isReadable ? abbreviate(this.name) : this.name;
    return this.short;
  }

  /** The query that finds this function alone. */
  get exactQuery() {
    return `"${this.symbol}"`;
  }

  /** `text` is in lower case. */
  contains(text) {
    this.spellings ??= `${this.name}\n${this.label}\n${this.symbol}`.toLowerCase();
    return this.spellings.includes(text) || Boolean(this.former?.contains(text));
  }

  isCalled(name) {
    return [this.symbol, this.name].includes(name) || Boolean(this.former?.isCalled(name));
  }
}

/** A test of functions. A query is any part of a name, in any case; or in quotes, a whole name. */
function matcherOf(query) {
  const text = query.trim();
  const whole = text.match(/^"(.*)"$/s)?.[1];
  const part = text.toLowerCase();
  return whole === undefined ? (func) => func.contains(part) : (func) => func.isCalled(whole);
}

class Report {
  constructor(data) {
    this.data = data;
    this.profiles = data.profiles;
    this.sides = [...data.profiles.keys()];
    this.latest = data.profiles.length - 1;
    this.compares = this.latest > 0;
    this.isFlat = data.profiles.every((profile) => profile.flat);
    this.hasContexts = data.profiles.some((profile) => profile.contexts);
    this.unit = data.profiles[0].unit; // "sample" or "count"
    this.units = `${this.unit}s`;
    this.unitsTitle = this.units.replace(/./, (first) => first.toUpperCase());

    const funcs = data.names.map((name) => name && new Func(...name));
    data.profiles.forEach((profile, side) => {
      profile.verdict = profile.validation.files[0];
      for (const [name, self, total, head, copies, hasOwnProfile, details] of profile.functions)
        funcs[name].sides[side] = { self, total, head, copies, hasOwnProfile, details };
    });
    this.fit = data.profiles[this.latest].verdict.program;
    for (const [name, cause, ...shares] of data.profiles[this.latest].stale)
      funcs[name].stale = { cause, shares };
    this.hasStale = data.profiles[this.latest].stale.length > 0;
    for (const [name, problem, listing] of data.sources)
      funcs[name].source = { problem, ...listing };

    this.funcs = funcs;
    this.functions = funcs.filter((func) => func?.sides?.length);
    this.bySymbol = new Map(this.functions.map((func) => [func.symbol, func]));
    // A listing has the program's spelling of a hashed name.
    for (const func of this.functions)
      for (const symbol of [func.former?.symbol, func.source?.name])
        if (symbol && !this.bySymbol.has(symbol)) this.bySymbol.set(symbol, func);
    this.frames = framesOf(this);
  }

  /** Findings may also name a context; they and listings, a function that this page lacks. */
  named(symbol, readable = "") {
    return this.bySymbol.get(symbol) ?? new Func(symbol, readable);
  }

  share(count, side) {
    return count / this.profiles[side].samples || 0;
  }

  /** For each profile, the share of it that `countIn(side)` is. */
  shares(countIn) {
    return this.sides.map((side) => this.share(countIn(side), side));
  }

  /** `measure` is "self" or "total". Every table and the graph take a function's figures from here. */
  sharesOf(func, measure) {
    return this.shares((side) => func.sides[side]?.[measure] ?? 0);
  }

  /** What "self" or "total" measures, in words. */
  meaningOf(measure) {
    if (this.isFlat) return `the function's ${this.units}`;
    if (measure === "self") return "the function's own lines, in all its copies";
    return this.hasContexts
      ? "all its copies, with what they call or have inlined"
      : "all its copies, with what is inlined into them";
  }

  /** A function's locations: {location, counts by side, callees}. */
  linesOf(func) {
    const lines = new Map();
    const shown = func.sides.length - 1;
    func.sides.forEach(({ details }, side) => {
      for (let at = 0; at < details.length; at += 4) {
        const [location, kindIndex, callee, count] = details.slice(at, at + 4);
        if (!lines.has(location)) lines.set(location, { location, counts: [], callees: [] });
        const line = lines.get(location);
        const kind = DETAIL_KINDS[kindIndex];
        // Versions of a function with different hashes have the same locations.
        const sum = side in line.counts ? Number(line.counts[side]) + Number(count) : count;
        if (kind === "line") line.counts[side] = sum;
        else if (side === shown) line.callees.push({ kind, func: this.funcs[callee], count });
      }
    });
    return [...lines.values()].filter((line) => line.counts.length || line.callees.length);
  }
}
