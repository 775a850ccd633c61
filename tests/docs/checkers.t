The checks of manual.t can fail.

  $ run_page() { "$TESTDIR/run-page.sh" page.md; }
  $ check_references() { "$TESTDIR/check-references.sh" page.md; }

A page runs in order and in one shell.

  $ cat >page.md <<'END'
  > ```sh
  > word=one
  > # a comment
  > echo "it's" \
  >   $word |
  >   cat >a
  > ```
  > <!-- not run: a reason; covered by dev -->
  > ```sh
  > false
  > ```
  > - In a list:
  > 
  >   ```console
  >   $ cat a; echo; echo $word >&2
  >   it's one
  > 
  >   one
  >   $ touch b
  >   ```
  > ```yaml
  > repos:
  >     deep: 1
  > ```
  > END
  $ run_page
  $ cat a b
  it's one

A command that fails is found, wherever it stands.

  $ cat >page.md <<'END'
  > ```sh
  > true
  > profkit show absent
  > true
  > ```
  > END
  $ run_page 2>&1 | grep 'page.md:3: failed:'
  page.md:3: failed: profkit show absent
  [1]

  $ cat >page.md <<'END'
  > ```sh
  > false && true
  > true
  > ```
  > END
  $ run_page
  page.md:2: failed: false && true
  [1]

  $ cat >page.md <<'END'
  > ```sh
  > false; true
  > ```
  > END
  $ run_page
  page.md:2: failed* (glob)
  [1]

  $ cat >page.md <<'END'
  > ```sh
  > false | true
  > ```
  > END
  $ run_page 2>&1 | grep 'page.md:2: failed'
  page.md:2: failed: false | true
  [1]

  $ cat >page.md <<'END'
  > ```console
  > $ false
  > ```
  > END
  $ run_page
  page.md:2: failed: false
  [1]

So is other output than the page shows, and YAML that profkit does not read.

  $ cat >page.md <<'END'
  > ```console
  > $ echo a
  > b
  > $ true
  > ```
  > END
  $ run_page
  page.md:2: other output: echo a
  --- shown
  +++ printed
  @@ -1 +1 @@
  -b
  +a
  [1]

  $ cat >page.md <<'END'
  > ```console
  > $ echo a >&2
  > ```
  > END
  $ run_page 2>&1 | grep 'page.md:2: other'
  page.md:2: other output: echo a >&2
  [1]

  $ cat >page.md <<'END'
  > ```console
  > profkit show a
  > ```
  > END
  $ run_page
  page.md:2: a console block starts with '$ '
  [1]

  $ cat >page.md <<'END'
  > ```yaml
  > format: profkit-program
  > format-version: 9
  > ```
  > END
  $ run_page 2>&1 | grep 'shown.yaml:2: '
  profkit: shown.yaml:2: * (glob)
  [1]

No example escapes by the way that it is marked up.

  $ cat >page.md <<END
  > Run:
  > 
  >     profkit show a
  > END
  $ run_page
  page.md:3: an example that is not in a fenced block
  [1]

  $ cat >page.md <<END
  > ~~~sh
  > false
  > ~~~
  > END
  $ run_page
  page.md:1: an example that is not in a fenced block
  page.md:3: an example that is not in a fenced block
  [1]

  $ cat >page.md <<'END'
  > > ```sh
  > > false
  > > ```
  > END
  $ run_page
  page.md:1: an example that is not in a fenced block
  page.md:3: an example that is not in a fenced block
  [1]

  $ cat >page.md <<'END'
  > ```
  > profkit show a
  > ```
  > END
  $ run_page 2>&1 | grep 'page.md:1: tag'
  page.md:1: tag this block sh, console, text, yaml, json or cmake
  [1]

  $ cat >page.md <<'END'
  > ```bash
  > false
  > ```
  > END
  $ run_page
  page.md:1: tag this block sh, console, text, yaml, json or cmake
  [1]

  $ cat >page.md <<'END'
  > ```text
  > $ profkit show a
  > ```
  > END
  $ run_page
  page.md:2: a command in a block that is not* (glob)
  [1]

  $ cat >page.md <<'END'
  > ```sh
  > true
  > END
  $ run_page
  page.md:2: a block is not closed
  [1]

A block that is not run has to name the test that covers it.

  $ cat >page.md <<'END'
  > <!-- not run: slow -->
  > ```sh
  > false
  > ```
  > END
  $ run_page
  *covered by FILE* (glob)
  [1]

  $ cat >page.md <<'END'
  > <!-- not run: slow; covered by tests/no.c -->
  > ```sh
  > ```
  > END
  $ run_page
  page.md:1: there is no test tests/no.c
  [1]

  $ cat >page.md <<'END'
  > <!-- not run: slow; covered by dev -->
  > 
  > ```sh
  > ```
  > END
  $ run_page
  page.md:2: no commands follow the exemption
  [1]

Links have to lead somewhere.

  $ echo '[a](page.md) and [b](absent.md)' >page.md
  $ check_references
  page.md:1: there is no absent.md
  [1]

  $ cat >page.md <<'END'
  > # A b
  > ```sh
  > # c
  > ```
  > [a](#a-b) [c](page.md#c)
  > END
  $ check_references
  page.md:5: page.md has no #c
  [1]

Options have to exist, in the command that they are shown with.

  $ echo '`--heaviest` or `--lightest`' >page.md
  $ check_references
  page.md:1: profkit has no --lightest* (glob)
  [1]

  $ cat >page.md <<'END'
  > `show
  > --normalize`
  > END
  $ check_references
  page.md:2: show has no --normalize* (glob)
  [1]
  $ echo '`profkit merge --emit-relocs`' >page.md
  $ check_references
  *merge has no --emit-relocs* (glob)
  [1]

  $ cat >page.md <<'END'
  > ```sh
  > cat a | profkit diff \
  >   --to=text
  > ```
  > END
  $ check_references
  *diff has no --to* (glob)
  [1]
