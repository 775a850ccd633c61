The guide's loop for Cargo, on two releases of a crate. The version is part of every symbol's hash.
Needs: Rust.

  $ rust=$PROFKIT_TOOLCHAINS/rust-1.95/bin; [[ -x $rust/rustc ]] || exit 80
  $ export PATH=$rust:$PATH CARGO_HOME=$PWD/cargo CARGO_NET_OFFLINE=true
  $ crate() { mkdir -p v$1/src
  >   printf '[package]\nname = "app"\nversion = "%s.0.0"\nedition = "2021"\n' $1 >v$1/Cargo.toml
  >   cat >v$1/src/main.rs <<END
  > #[inline(never)]
  > fn steps(mut n: u64) -> u32 {
  >     let mut count = 0;
  >     while n > 1 {
  >         $2
  >         n = if n % 2 == 0 { n / 2 } else { std::hint::black_box(3 * n + 1) };
  >         count += 1;
  >     }
  >     count
  > }
  > fn main() {
  >     let end = 1000 * std::env::args().count() as u64;
  >     std::process::exit(((1..end).map(steps).sum::<u32>() == 1) as i32);
  > }
  > END
  > }
  $ crate 1; crate 2 'assert!(n < 1 << 60);'
  $ sed -n '/^## With Cargo/,/^## Without/{/not run/!p}' "$SOURCE_DIR/docs/guides/remap-instrumentation.md" >page.md
  $ "$SOURCE_DIR/tests/docs/run-page.sh" page.md

The changed function has the counts of a fresh profile, and the compiler misses no record.

  $ (cd v2; RUSTFLAGS="-Cprofile-generate=$PWD/runs" cargo run -q --release --target $(rustc --print host-tuple))
  $ steps() { profkit convert $1 --text | awk -v RS= '/steps/'; }
  $ steps v2.profdata | grep -c steps; diff <(steps v2.profdata) <(steps v2/runs)
  1
  $ warnings() { (cd v2; RUSTFLAGS="-Cprofile-use=$PWD/../$1 -Cllvm-args=-pgo-warn-missing-function" \
  >   cargo build --release --target $(rustc --print host-tuple) 2>&1 | grep -c 'mismatch\|function .*steps'); }
  $ warnings v1.profdata; warnings v2.profdata
  1
  0
  [1]

A raw profile of the new build is enough to follow the symbols' hashes.

  $ profkit remap v1.profdata --program v2/runs -o renamed 2>/dev/null
  $ main() { profkit convert $1 --text | grep -v '^#\|^:' | awk -v RS= '/^[^\n]*3app4main/'; }
  $ main renamed | grep -c 3app4main; diff <(main renamed) <(main v2/runs)
  1
