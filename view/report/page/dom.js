// Making elements and figures. Names only ever become text nodes: the page's policy forbids markup
// from strings.

/** element("td.number", {colSpan: 2}, "text", child). Children that are false are left out. */
function element(kind, ...parts) {
  const [tag, ...classes] = kind.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  const properties = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-")) node.setAttribute(name, value);
    else node[name] = value;
  }
  for (const child of parts.flat(2)) if (child) node.append(child);
  return node;
}

function section(id, title, ...parts) {
  return element("section", { id, "aria-label": title }, element("h2", title), ...parts);
}

/** What is between backquotes is something to type. */
function notice(text) {
  const parts = text.split("`").map((part, index) => (index % 2 ? element("code", part) : part));
  return element("p.notice", parts);
}

/** Headings are "th.number Self" or the like; or elements. */
function table(headings, body) {
  const cells = headings
    .filter(Boolean)
    .map((heading) =>
      typeof heading === "string" ? element(...heading.split(/ (.*)/, 2)) : heading,
    );
  return element("table", element("thead", element("tr", cells)), body);
}

/** Radio buttons that look like a switch. */
function choice(name, labels, chosen, choose) {
  const options = labels.map((label, index) =>
    element(
      "label",
      element("input", {
        type: "radio",
        name,
        checked: index === chosen,
        onchange: () => choose(index),
      }),
      element("span", label),
    ),
  );
  return element("div.choice", { role: "radiogroup", "aria-label": name }, options);
}

/** `search` gets the text in lower case. */
function searchBox(placeholder, search) {
  const oninput = (event) => search(event.target.value.trim().toLowerCase());
  return element("input", {
    type: "search",
    placeholder,
    "aria-label": placeholder,
    spellcheck: false,
    oninput,
  });
}

/** A cell with a bar behind its text. */
function barCell(text, share, tone = "heat") {
  const cell = element(`td.number.bar.${tone}`, text);
  cell.style.setProperty("--share", `${Math.min(100 * share, 100).toFixed(2)}%`);
  return cell;
}

/** A function's name, which opens its lines if the page has them. */
function functionLink(func, text = func.label) {
  if (!func.sides.length) return element("span.name", { title: func.name }, text);
  return element("button.name.link", { title: func.name, onclick: () => openFunction(func) }, text);
}

const wholeNumbers = new Intl.NumberFormat("en");

function figure(count) {
  return wholeNumbers.format(BigInt(count));
}

function counted(count, noun) {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

function percent(share) {
  if (share > 0 && share < 0.00005) return "<0.01%";
  return share < 1 && share >= 0.99995 ? ">99.99%" : `${(100 * share).toFixed(2)}%`;
}

function signedPercent(change) {
  return `${change < 0 ? "−" : change > 0 ? "+" : ""}${(100 * Math.abs(change)).toFixed(2)}%`;
}

function toneOf(change) {
  return change < 0 ? "colder" : "hotter";
}

function sideName(side) {
  return side ? "After" : "Before";
}
