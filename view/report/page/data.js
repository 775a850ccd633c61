// The data that view/report/data.c writes. Counts above 2^53 are strings.
//
//   profkit   its version
//   kept      {functions, frames, counts}: each [on this page, in all]
//   names     by number: [symbol, readable or ""], or 0 if nothing here uses it
//   frames    in pre-order, run together: depth, name, and for each profile self and total
//   profiles  the baseline first: {path, place, unit, flat, contexts, samples, overview,
//             validation, functions}; `overview` is the text of `profkit show`, and `validation`
//             the JSON of `profkit validate`
//     functions  each [name, self, total, head, places, stale samples, stale cause, details]
//     details    by location, run together: location, kind, callee, count
//   diffs     the JSON of `profkit diff`, by source and by function; none for one profile

const DETAIL_KINDS = ["line", "call", "below"];
const MOST_SCOPES = 8;

/** A name, with what each profile says of the function, if anything. */
class Func {
  constructor(symbol, readable) {
    this.symbol = symbol;
    this.name = readable || symbol || "(no name)";
    this.isReadable = Boolean(readable);
    this.sides = [];
  }

  get label() {
    this.short ??= this.isReadable ? abbreviate(this.name) : this.name;
    return this.short;
  }

  /** `query` is in lower case. */
  matches(query) {
    this.text ??= `${this.name}\n${this.label}\n${this.symbol}`.toLowerCase();
    return this.text.includes(query);
  }
}

/** A signature without its return type, and with "…" for template arguments and parameters. */
function abbreviate(signature) {
  const tokens =
    /operator ?(?:<=>|<<=?|>>=?|[<>]=?|->\*?|\(\))|->|\(anonymous namespace\)|[<>()]|\w+|./gs;
  let short = "";
  let depth = 0;
  let inTrait = false; // Rust's <Type as Trait>::method, which says nothing without its start
  let pastName = false; // a space no longer ends a return type
  for (const [token] of signature.replace(/ \[clone .*/, "").matchAll(tokens)) {
    if (token === "<" && !short) {
      inTrait = true;
      short = token;
    } else if (token === "<" || token === "(") {
      pastName ||= !depth && token === "(";
      short += depth++ ? "" : token === "<" ? "<…>" : "()";
    } else if (depth) {
      depth -= token === ">" || token === ")";
    } else {
      inTrait &&= token !== ">";
      pastName ||= /^operator\b/.test(token);
      short = token === " " && !inTrait && !pastName ? "" : short + token;
    }
  }
  return depth || !short ? signature : short.replace(/(?<!operator)\(\)( const)?( &+)?$/, "");
}

/** Where each "::" is that ends one of a label's namespaces or classes. */
function scopeEnds(label) {
  const traitEnd = label.startsWith("<") ? label.lastIndexOf(">::") : 0;
  return [...label.matchAll(/::(?![<{])/g)].map(({ index }) => index).filter((at) => at > traitEnd);
}

/** A label without as many of its outer scopes as it takes to fit `room` characters. */
function withoutScopes(label, room) {
  if (label.length <= room) return label;
  const ends = scopeEnds(label);
  const cut = ends.find((end) => label.length - end - 2 <= room) ?? ends.at(-1);
  return cut ? label.slice(cut + 2) : label;
}

/**
 * Turn frames without stacks into a tree, by putting each under its namespaces and classes. Those
 * are added to `funcs`.
 */
function framesByScope(values, stride, funcs) {
  const root = new Map();
  for (let at = 0; at < values.length; at += stride) {
    const [, number, ...counts] = values.slice(at, at + stride);
    const { label, isReadable } = funcs[number];
    const ends = isReadable ? scopeEnds(label).slice(0, MOST_SCOPES) : [];
    let members = root;
    for (const [depth, end] of ends.entries()) {
      const name = label.slice(0, end);
      if (!members.has(name)) {
        const frame = [depth, funcs.push(new Func(name, "")) - 1, ...counts.map(() => 0)];
        members.set(name, { frame, members: new Map() });
      }
      const scope = members.get(name);
      for (let total = 1; total < counts.length; total += 2)
        scope.frame[2 + total] += Number(counts[total]);
      members = scope.members;
    }
    members.set(number, { frame: [ends.length, number, ...counts] });
  }
  const tree = [];
  const add = ({ frame, members }) => {
    tree.push(...frame);
    members?.forEach(add);
  };
  root.forEach(add);
  return tree;
}

/** The flame graph's tree. A frame is its index in pre-order, and 0 is the whole profile. */
class Frames {
  constructor(data, funcs) {
    this.profiles = data.profiles;
    this.funcs = funcs;
    this.stride = 2 + 2 * data.profiles.length;
    const isFlat = data.profiles.every((profile) => profile.flat);
    this.values = isFlat ? framesByScope(data.frames, this.stride, funcs) : data.frames;
    this.count = 1 + this.values.length / this.stride;
    this.parents = new Int32Array(this.count);
    this.ends = new Int32Array(this.count).fill(this.count);
    const open = [0];
    for (let frame = 1; frame < this.count; frame++) {
      while (open.length > this.field(frame, 0) + 1) this.ends[open.pop()] = frame;
      this.parents[frame] = open.at(-1);
      open.push(frame);
    }
  }

  field(frame, index) {
    return this.values[(frame - 1) * this.stride + index];
  }

  func(frame) {
    return frame ? this.funcs[this.field(frame, 1)] : null;
  }

  self(frame, side) {
    return frame ? this.field(frame, 2 + 2 * side) : 0;
  }

  total(frame, side) {
    return frame ? this.field(frame, 3 + 2 * side) : this.profiles[side].samples;
  }

  children(frame) {
    const found = [];
    for (let child = frame + 1; child < this.ends[frame]; child = this.ends[child])
      found.push(child);
    return found;
  }
}

class Report {
  constructor(data) {
    this.data = data;
    this.profiles = data.profiles;
    this.latest = data.profiles.length - 1;
    this.units = `${data.profiles[0].unit}s`; // "samples" or "counts"
    this.unitsTitle = this.units.replace(/./, (first) => first.toUpperCase());
    this.compares = this.latest > 0;
    const funcs = data.names.map((name) => name && new Func(...name));
    data.profiles.forEach((profile, side) => {
      profile.verdict = profile.validation.files[0];
      for (const [name, self, total, head, places, stale, cause, details] of profile.functions)
        funcs[name].sides[side] = { self, total, head, places, stale, cause, details };
    });
    this.funcs = funcs;
    this.functions = funcs.filter((func) => func?.sides?.length);
    this.bySymbol = new Map(this.functions.map((func) => [func.symbol, func]));
    this.frames = new Frames(data, funcs);
  }

  /** Findings and changes may also name a context, or a function that this page lacks. */
  named(symbol, readable) {
    return this.bySymbol.get(symbol) ?? new Func(symbol, readable === symbol ? "" : readable);
  }

  share(count, side) {
    return count / this.profiles[side].samples || 0;
  }

  /** A function's locations in order: {location, counts by side, callees}. */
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
    const key = (line) => line.location.replace(/[0-9a-f]+/g, (digits) => digits.padStart(10, "0"));
    return [...lines.values()]
      .filter((line) => line.counts.length || line.callees.length)
      .sort((a, b) => (key(a) < key(b) ? -1 : 1));
  }
}
