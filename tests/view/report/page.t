The page works in both browsers. The files in browser/ say what they try, and a browser's log is
shown if that fails. To see the pages, set SCREENSHOTS to a folder.

Needs: Chromium, Firefox, Node.js.

  $ try_in() (
  >   mkdir "$1" && cd "$1" &&
  >     HOME=$PWD NODE_PATH=$SOURCE_DIR/build/npm/node_modules \
  >       node "$TESTDIR/browser/run.js" "$1" >log 2>&1 || { cat log; false; }
  > )
  $ try_in chromium >chromium.out & try_in firefox; wait $! || cat chromium.out
