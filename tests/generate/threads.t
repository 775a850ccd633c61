The profile does not depend on the number of threads.

  $ . "$SUPPORT/common.sh"
  $ . "$SUPPORT/builds.sh"
  $ compare() { quietly "$@" -j1 >expected && quietly "$@" -j3 | cmp expected -; }
  $ record 16 calls clang_probes
  $ compare generate stacks
  $ compare generate branches{,,,,,,,,,,,,}

Nor does one from timer samples.

  $ grep $'^\t\|PERF' stacks | tr -d '\t' | sed '/PERF/!s/^/ /' >timer
  $ compare generate timer

Nor does BOLT's, with records in every function of a static binary.

  $ build_recorded calls gcc -static -O2
  $ nm app | awk '$2 ~ /^[tT]$/ {
  >   for (i = 0; i < 20; i++) { print "f", $1, $1, i; print "B X:0", $1, i, 1 }
  > }' >records
  $ compare profkit generate --program app --to fdata records
