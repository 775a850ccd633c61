// Column headings that sort a table.
//
// A column is {title, hint, value(item)}, and may be `isText` or `isSigned`. An order is
// {column, direction}, where the direction is one of DIRECTIONS.

const DIRECTIONS = {
  ascending: (a, b) => (a > b) - (a < b),
  descending: (a, b) => (a < b) - (a > b),
  other: (a, b) => Math.abs(b) - Math.abs(a), // by size, whatever the sign
};

/** The order after a click on the heading of `column`. */
function nextOrder(order, column) {
  const cycle = column.isText ? ["ascending", "descending"] : ["descending", "ascending"];
  if (column.isSigned) cycle.push("other");
  const turn = column === order.column ? cycle.indexOf(order.direction) + 1 : 0;
  return { column, direction: cycle[turn % cycle.length] };
}

function sortedBy({ column, direction }, items) {
  const compare = DIRECTIONS[direction];
  return items
    .map((item) => [column.isText ? column.value(item) : Number(column.value(item)), item])
    .sort(([a], [b]) => compare(a, b))
    .map(([, item]) => item);
}

class SortHeadings {
  /** `choose` gets the order that a click asks for, and is to call show(). */
  constructor(columns, choose) {
    this.columns = columns;
    this.cells = columns.map((column) => {
      const onclick = () => choose(nextOrder(this.order, column));
      const title =
        column.hint + (column.isSigned ? ". Sorts gains first, losses first, or by size." : "");
      return element(
        column.isWide ? "th.wide" : "th.number",
        element("button", { title, onclick }, column.title),
      );
    });
  }

  show(order) {
    this.order = order;
    for (const [index, cell] of this.cells.entries())
      cell.setAttribute(
        "aria-sort",
        this.columns[index] === order.column ? order.direction : "none",
      );
  }
}

/** A column with a bar for the change of share that `value` gives. */
function changeColumn(title, hint, value, items) {
  const most = largestOf(items, (item) => Math.abs(value(item)));
  const cell = (change) =>
    barCell(change ? signedPercent(change) : "–", Math.abs(change) / most, toneOf(change));
  return { title, hint, value, cell, isSigned: true };
}

/** A table of all `items`, at first in the order of its first column. */
function sortableTable(columns, items, rowOf, ...otherHeadings) {
  const body = element("tbody");
  const show = (order) => {
    headings.show(order);
    fill(body, sortedBy(order, items).map(rowOf));
  };
  const headings = new SortHeadings(columns, show);
  show(nextOrder({}, columns[0]));
  return table([headings.cells, otherHeadings], body);
}
