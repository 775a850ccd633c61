// Counts, shares and changes as text.

const wholeNumbers = new Intl.NumberFormat("en");

function figure(count) {
  return wholeNumbers.format(BigInt(count));
}

function counted(count, one, several = `${one}s`) {
  return `${figure(count)} ${count === 1 ? one : several}`;
}

function percent(share) {
  if (share > 0 && share < 0.00005) return "<0.01%";
  return share < 1 && share >= 0.99995 ? ">99.99%" : `${(100 * share).toFixed(2)}%`;
}

function signedPercent(change) {
  return `${change < 0 ? "−" : change > 0 ? "+" : ""}${(100 * Math.abs(change)).toFixed(2)}%`;
}

/** The share of one profile, or those of two with the change: "3.00% → 5.00% (+2.00%)". */
function sharesText(shares) {
  const text = shares.map(percent).join(" → ");
  return shares.length > 1 ? `${text} (${signedPercent(changeOf(shares))})` : text;
}

function changeOf(shares) {
  return shares.at(-1) - shares[0];
}

function toneOf(change) {
  return change < 0 ? "colder" : "hotter";
}

function sideName(side) {
  return side ? "After" : "Before";
}

function sumOf(items, countOf) {
  return items.reduce((sum, item) => sum + Number(countOf(item)), 0);
}

function largestOf(items, countOf) {
  return items.reduce((most, item) => Math.max(most, Number(countOf(item))), 0);
}
