The guide's recipe for Rust, as the page has it.

Needs: perf, Rust.

  $ rust=$PROFKIT_TOOLCHAINS/rust-1.95/bin; [[ -x $rust/rustc ]] || exit 80
  $ export PATH=$rust:$PATH CARGO_HOME=$PWD/cargo CARGO_NET_OFFLINE=true HOME=$PWD
  $ printf '%s\n' '[package]' 'name = "app"' 'version = "0.1.0"' 'edition = "2021"' >Cargo.toml
  $ mkdir src; cat >src/main.rs <<'END'
  > #[inline(never)]
  > fn steps(mut n: u64) -> u64 {
  >     let mut count = 0;
  >     while n > 1 {
  >         n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
  >         count += 1;
  >     }
  >     count
  > }
  > fn main() {
  >     println!("{}", (1..1_500_000).map(steps).sum::<u64>());
  > }
  > END
  $ sed -n '/covered by tests.generate.rust.t/,/^```$/p' "$SOURCE_DIR/docs/guides/generate.md" |
  >   sed '1,2d; $d' >recipe
  $ . ./recipe >log 2>&1 || cat log

The compiler finds the hot function in the profile.

  $ RUSTFLAGS="$flags -Zprofile-sample-use=$PWD/app.afdo --emit=llvm-ir" cargo build -q --release
  $ entry=$(sed -n 's/^define .*steps.* !prof \(![0-9]*\).*/\1/p' target/release/deps/app-*.ll)
  $ grep -h "^$entry = " target/release/deps/app-*.ll
  !\d+ = !\{!"function_entry_count", i64 [1-9]\d*.* (re)
