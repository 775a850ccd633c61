// node run.js chromium|firefox: all the tests of the page, in one tab. Run it in an empty directory.
const { after, before, describe } = require("node:test");
const { start, stop } = require("./driver.js");

describe(`the report in ${process.argv[2]}`, () => {
  before(() => start(process.argv[2]));
  after(stop);
  require("./every_kind.js");
  require("./graph.js");
  require("./tables.js");
  require("./safety.js");
});
