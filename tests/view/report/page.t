The page works in Chromium. page_test.js says what it tries, and its log is shown if that fails.

  $ NODE_PATH=$SOURCE_DIR/build/npm/node_modules node "$TESTDIR/page_test.js" >log 2>&1 ||
  >   { cat log; false; }
