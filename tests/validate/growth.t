Large inputs, on which a quadratic step would take minutes.

One function with an irregular graph of 60,000 blocks:

  $ awk 'BEGIN { srand(1); n = 60000
  >   print "format: profkit-program\nformat-version: 1\nfunctions:\n- name: f\n  checksum: 7\n  probes:"
  >   for (i = 1; i < n; i++) printf "  - {at: %d, next: [%d, %d]}\n", i, i + 1, 2 + int(rand() * (n - 1))
  >   print "  - {at: " n "}" }' > program.yaml
  $ awk 'BEGIN { srand(2); print "f:90000000:10"
  >   for (i = 1; i <= 60000; i++) if (rand() < .8) printf " %d: %d\n", i, rand() * 1000
  >   print " !CFGChecksum: 7" }' > dense.txt
  $ timeout 20 profkit validate dense.txt --program program.yaml | grep -o '100.00% of the samples fit'
  100.00% of the samples fit

The same function, inlined 20,000 times with one sample each:

  $ awk 'BEGIN { print "f:90000:10\n 1: 1"
  >   for (i = 2; i <= 20000; i++) printf " %d: f:1\n  1: 1\n  !CFGChecksum: 7\n", i
  >   print " !CFGChecksum: 7" }' > inlined.txt
  $ timeout 20 profkit validate inlined.txt --program program.yaml --min-match 0 | grep -c '\[match\]'
  1

A call with 100,000 targets, checked against a program that knows them all:

  $ awk 'BEGIN { printf "f:100000:1\n 1: 100000"; for (i = 0; i < 100000; i++) printf " g%d:1", i; print "" }' > wide.txt
  $ timeout 20 profkit validate wide.txt --program wide.txt | grep -o '100.00% of the samples fit'
  100.00% of the samples fit

SARIF holds 25,000 results, errors first, and counts the rest:

  $ awk 'BEGIN { for (i = 0; i < 26000; i++) printf "f%d:1:1\n 1: 9\n", i }' > warnings.txt
  $ echo 'f:1' > error.txt
  $ profkit validate warnings.txt error.txt --max-findings 0 --format sarif |
  >   jq -c '.runs[0] | (.results | length, .[-1].level), .invocations[0].toolExecutionNotifications[0].message.text'
  25000
  "error"
  "1,001 more results were left out; the json format lists them all."
  [1]
