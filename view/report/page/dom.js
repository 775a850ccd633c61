// Making elements. Names and source code only ever become text nodes: the page's policy forbids
// markup from strings.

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
  return fill(node, ...parts);
}

/** Replace the children of `node`, as element() takes them. */
function fill(node, ...parts) {
  node.replaceChildren();
  for (const child of parts.flat(Infinity)) if (child) node.append(child);
  return node;
}

function section(id, title, ...parts) {
  return element("section", { id, "aria-label": title }, element("h2", title), ...parts);
}

/** `text`, in which what is between backquotes becomes a `tag`. It must be the page's own. */
function marked(tag, text) {
  return text.split("`").map((part, index) => (index % 2 ? element(tag, part) : part));
}

function notice(text) {
  return element("p.notice", marked("code", text));
}

/** Headings are "th.number Self" or the like; or elements. */
function table(headings, ...bodies) {
  const cells = headings
    .flat()
    .filter(Boolean)
    .map((heading) =>
      typeof heading === "string" ? element(...heading.split(/ (.*)/, 2)) : heading,
    );
  return element("table", element("thead", element("tr", cells)), bodies);
}

const FIRST_ROWS = 10;
const MORE_ROWS = 200;

/**
 * A table that starts with the rows of its first few `items`. `footerOf` may make rows about the
 * items that are still hidden.
 */
function growingTable(headings, items, rowOf, footerOf = () => []) {
  const [body, footer] = [element("tbody"), element("tfoot")];
  const more = element("button.more", { onclick: () => extend(MORE_ROWS) }, "Show more");
  const extend = (count) => {
    body.append(...items.slice(body.rows.length, body.rows.length + count).map(rowOf));
    fill(footer, footerOf(items.slice(body.rows.length)));
    more.hidden = body.rows.length === items.length;
  };
  extend(FIRST_ROWS);
  return [element("div.panel.scrolls", table(headings, body, footer)), more];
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
  // A form of its own keeps these buttons apart from others of the same name.
  const onsubmit = (event) => event.preventDefault();
  return element("form.choice", { onsubmit, role: "radiogroup", "aria-label": name }, options);
}

function searchBox(placeholder, search) {
  return element("input", {
    type: "search",
    placeholder,
    "aria-label": placeholder,
    spellcheck: false,
    oninput: (event) => search(event.target.value),
  });
}

/** A cell with a bar behind its text. */
function barCell(text, share, tone = "heat") {
  const cell = element(`td.number.bar.${tone}`, text);
  cell.style.setProperty("--share", `${Math.min(100 * share || 0, 100).toFixed(2)}%`);
  return cell;
}

/** `text` in full, with a button that copies it. */
function copyable(text) {
  const code = element("code.name", text);
  const onclick = async () => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected"; // a page from plain HTTP has no clipboard
    }
  };
  const button = element("button.small", { onclick }, "Copy");
  return element("div.copyable", code, button);
}

/** A function's name, which opens its lines if the page has them. */
function functionLink(func, text = func.label) {
  if (!func.sides.length) return element("span.name", { title: func.name }, text);
  return element("button.name.link", { title: func.name, onclick: () => openFunction(func) }, text);
}
