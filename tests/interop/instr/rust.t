Rust's tools work with profkit. ./dev test-all installs a rustc whose LLVM is the tests' llvm-profdata's.
Needs: Rust.

  $ rust=$PROFKIT_TOOLCHAINS/rust-1.95/bin; [[ -x $rust/rustc ]] || exit 80
  $ export PATH=$rust:$PATH CARGO_HOME=$PWD/cargo CARGO_NET_OFFLINE=true
  $ mkdir src; cat >src/main.rs <<'END'
  > #[inline(never)]
  > fn steps(mut n: u64) -> u32 {
  >     let mut count = 0;
  >     while n > 1 {
  >         n = if n % 2 == 0 { n / 2 } else if n > 1 << 60 { panic!("too large") } else { 3 * n + 1 };
  >         count += 1;
  >     }
  >     count
  > }
  > fn main() {
  >     let end = 1000 * std::env::args().count() as u64;
  >     std::process::exit(((1..end).map(steps).sum::<u32>() == 1) as i32);
  > }
  > #[test]
  > fn six_takes_eight_steps() {
  >     assert_eq!(steps(6), 8);
  > }
  > END

rustc compiles to the same code from our default output as from llvm-profdata's, and says nothing.

  $ rustc -O -C profile-generate=runs src/main.rs -o app
  $ ./app; LLVM_PROFILE_FILE=runs/2.profraw ./app twice
  $ compile() { rustc -O --emit asm -C llvm-args=-pgo-warn-missing-function src/main.rs "$@"; }
  $ profkit merge runs -o app.profdata; compile -C profile-use=app.profdata -o ours.s
  $ llvm-profdata merge runs -o app.profdata; compile -C profile-use=app.profdata -o theirs.s
  $ cmp ours.s theirs.s
  $ grep -q '\.text\.hot\.' ours.s

cargo-llvm-cov gives the same report with profkit, under either name, as its llvm-profdata.

  $ printf '[package]\nname = "steps"\nversion = "1.0.0"\nedition = "2021"\n' >Cargo.toml
  $ mkdir bin; ln -s "$(command -v profkit)" bin/llvm-profdata
  $ export LLVM_COV=$(command -v llvm-cov)
  $ LLVM_PROFDATA=profkit cargo llvm-cov --lcov --output-path ours.info >log 2>&1 || cat log
  $ grep '^DA:[26],\|^DA:11,' ours.info
  DA:2,1
  DA:6,8
  DA:11,0
  $ for tool in "$PWD/bin/llvm-profdata" "$(command -v llvm-profdata)"; do
  >   rm target/llvm-cov-target/*.profdata
  >   LLVM_PROFDATA=$tool cargo llvm-cov report --lcov --output-path other.info >log 2>&1 || cat log
  >   cmp other.info ours.info
  > done
