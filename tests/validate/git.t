The diff driver, the example for CI and the hook, under the real git and pre-commit.
Needs: pre-commit, yq.

  $ export HOME=$PWD PRE_COMMIT_HOME=$PWD/cache
  $ unset "${!GIT_@}"

  $ cat >.gitconfig <<END
  > [user]
  > name = test
  > email = test@example.invalid
  > [init]
  > defaultBranch = main
  > END
  $ cat >old <<END
  > b:90:1
  >  1: 90
  > a:50:1
  >  1: 50
  > c:10:1
  >  1: 10
  > END
  $ cat >new <<END
  > b:90:1
  >  1: 90
  > a:50:1
  >  1: 50
  > c:99:1
  >  1: 99
  > END

textconv shows names that LLVM's text cannot spell.

  $ printf 'f:1:1\n' | profkit convert - --to yaml | sed 's/name: f/name: "#f"/' >in
  $ profkit textconv in | grep 'name: "#f"'
  - name: "#f"

The rest happens in a repository with one profile.

  $ git init -q work
  $ cd work
  $ mkdir profiles
  $ profkit convert ../old -o profiles/a.afdo
  $ git add .
  $ git commit -qm first

git diff shows what changed in a binary profile.

  $ git config diff.profkit.textconv 'profkit textconv'
  $ echo '*.afdo diff=profkit -text' >.gitattributes
  $ profkit convert ../new -o profiles/a.afdo
  $ git diff -U0 | tail -n +6
  -c:10:1
  - 1: 10
  +c:99:1
  + 1: 99
  $ truncate -s 99 profiles/a.afdo
  $ git diff 2>/dev/null | grep '^+# not'
  +# not a readable profile: offset 0x* (glob)

The steps of the example for CI pass a similar profile, and fail another.

  $ yq -r '.jobs.validate.steps[] | select(.name != "Get profkit") | .run // empty' \
  >   "$SOURCE_DIR/contrib/ci/github-actions.yml" >../steps
  $ profkit convert ../new -o profiles/a.afdo
  $ git commit -qam similar
  $ bash -e ../steps
  $ jq .version profkit.sarif
  "2.1.0"
  $ git reset -q --hard HEAD~
  $ printf 'z:99:1\n 1: 99\n' >profiles/a.afdo
  $ git commit -qam different
  $ bash -e ../steps 2>/dev/null | grep low-similarity
  profiles/a.afdo: error: * [low-similarity] (glob)
  [1]

The hook stops the commit of a bad profile, and leaves other files alone.

  $ git init -q ../hooks
  $ (cd "$SOURCE_DIR" && cp --parents .pre-commit-hooks.yaml contrib/pre-commit/* "$HOME/hooks")
  $ git -C ../hooks add .
  $ git -C ../hooks commit -qm hooks
  $ cat >.pre-commit-config.yaml <<END
  > repos:
  > - repo: $HOME/hooks
  >   rev: '$(git -C ../hooks rev-parse HEAD)'
  >   hooks: [{id: profkit-validate}]
  > END
  $ pre-commit install >/dev/null
  $ echo 'not a profile' >notes.txt
  $ profkit convert ../old | head -c -1 >'cut one.afdo'
  $ gzip <../new >new.prof.gz
  $ git add .
  $ git commit -m second 2>&1 | grep error:
  cut one.afdo: offset 0x72: error: * (glob)
  [1]
  $ git rm -qf cut*
  $ git commit -m second 2>&1 | grep Passed
  *Passed (glob)
