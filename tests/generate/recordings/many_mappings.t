Memory follows the number of mappings, and not that times the number of binaries. Copying the list of
binaries for each of these would take a gigabyte.
Needs: python3.

  $ . "$TESTDIR/tiny_program.sh"; tiny_program one 0x401000 0x11111111
  $ mkdir libs; for i in {1..300}; do cp one libs/lib$i; done
  $ awk 'BEGIN { for (p = 1; p <= 200; p++) for (i = 1; i <= 300; i++)
  >   printf "PERF_RECORD_MMAP2 %d/%d: [0x%x000(0x1000) @ 0x1000 0:0 0 0]: r-xp /lib%d\n", p, p, i * 2, i
  >   print "app 200 2100" }' >many
  $ python3 - profkit generate many --program libs --to fdata --no-infer -o out 2>/dev/null <<'END'
  > import resource, subprocess, sys
  > subprocess.run(sys.argv[1:], check=True)
  > print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss < 400_000)
  > END
  True
  $ ls out
  lib1.fdata
