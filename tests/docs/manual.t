The README and docs/ are true. The commands of each page run, each page in its own copy of the files
that they mention.
Needs: all that the manual uses.

  $ mkdir fixture
  $ (cd fixture && "$TESTDIR/fixture.sh") >log 2>&1 || { cat log; false; }
  $ for page in "$SOURCE_DIR"/{README,docs/*,docs/*/*}.md; do
  >   cp -a fixture copy
  >   (cd copy && "$TESTDIR/run-page.sh" "$page" </dev/null) || echo failed: "$page"
  >   rm -rf copy
  > done

Their links and options exist.

  $ (cd "$SOURCE_DIR" && "$TESTDIR/check-references.sh" *.md docs/*.md docs/*/*.md)
