// Shortening demangled names, so that they can be told apart in little room.

// An operator's name, and whatever else has brackets or spaces that mean nothing, is one token.
const SIGNATURE_TOKENS =
  /operator ?(?:<=>|<<=?|>>=?|[<>]=?|->\*?|\(\))|->| (?:<=>|<<|<=?|>=) |\)(?:<<|<=?|>=)\(|\(anonymous namespace\)|\w+|./gs;

/** The tokens outside all brackets, with "<…>" or "()" for each pair; null if they do not pair. */
function outerTokens(signature) {
  const outer = [];
  let [angles, parentheses] = [0, 0];
  for (const [token] of signature.matchAll(SIGNATURE_TOKENS)) {
    const isOuter = !angles && !parentheses;
    if (token === "(") parentheses++;
    else if (token === ")") parentheses--;
    // Between parentheses, "<" and ">" may be comparisons.
    else if (token === "<" && !parentheses) angles++;
    else if (token === ">" && !parentheses) angles--;
    if (isOuter) outer.push(token === "(" ? "()" : token === "<" ? "<…>" : token);
  }
  return angles || parentheses ? null : outer;
}

/** The tokens from the start of the function's name, past a return type such as "decltype() ". */
function withoutReturnType(tokens) {
  let start = 0;
  for (const [at, token] of tokens.entries()) {
    const isTypeOperator = /^(decltype|typeof|vector|_BitInt) ?$/.test(
      tokens.slice(start, at).join(""),
    );
    if (/^operator\b/.test(token) || (token === "()" && !isTypeOperator)) break;
    if (token === " " && !isTypeOperator) start = at + 1;
  }
  return tokens.slice(start);
}

/** A signature without its return type or ABI tags, and with "…" for what is in brackets. */
function abbreviate(signature) {
  const bare = signature.replace(/ \[clone .*|\[abi:\w+\]/g, "");
  // Rust's <Type as Trait>::method says nothing without what is in its first brackets.
  const isTraitMethod = bare.startsWith("<") && bare.includes(">::");
  if (isTraitMethod) return abbreviateTraitMethod(bare) ?? signature;
  const tokens = outerTokens(bare);
  if (!tokens) return signature;
  const name = withoutReturnType(tokens).join("");
  // The name of a function that returns a pointer to a function or an array is in parentheses.
  const declarator = /^(\(\)|$)/.test(name) && bare.match(/ \((?:[\w:]+::)?[*&]+(.+)\) ?[([]/s);
  if (declarator) return abbreviate(declarator[1]);
  return (
    name.replace(/(?<!operator)\(\)( const)?( volatile)?( &+)?( requires .*)?$/, "") || signature
  );
}

function abbreviateTraitMethod(path) {
  for (const { index } of path.matchAll(/>::/g)) {
    const [trait, method] = [path.slice(1, index), path.slice(index)];
    const parts = [outerTokens(trait), outerTokens(method.slice(1))];
    if (parts.every(Boolean)) return `<${parts[0].join("")}>${parts[1].join("")}`;
  }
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
