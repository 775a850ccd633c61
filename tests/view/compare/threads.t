Reports do not depend on the number of threads.

  $ same() { profkit "$@" -j1 >expected && profkit "$@" -j4 | cmp expected -; }
  $ compare_reports() {
  >   same overlap a b --value-cutoff 0 --function 1 && same diff a b --by context --json &&
  >     same show --sample a --hot-func-list && same show b --json
  > }
  $ random-profile --seed 1 --functions 2500 --vtables >a
  $ random-profile --seed 2 --functions 2500 --vtables >b
  $ compare_reports

Nor do they with contexts, or if one side has only hashes.

  $ random-profile --seed 1 --functions 8000 --contexts --probes >a
  $ random-profile --seed 2 --functions 8000 --contexts --probes | profkit convert - --use-md5 -o b
  $ compare_reports
