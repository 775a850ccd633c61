In fdata, a loop's edge to offset 0 looks like a call of the function. A remap does not count it as
an entry.

  $ assemble() {
  >   for function in "$@"; do
  >     printf '.globl %s\n.type %s,@function\n%s\n.size %s,.-%s\n' \
  >       ${function%%:*} ${function%%:*} "$function" ${function%%:*} ${function%%:*}
  >   done | clang -x assembler - -nostdlib -static -fuse-ld=lld -Wl,--emit-relocs -o app
  > }
  $ assemble '_start: call spin; call spin; ret' 'spin: 1: decl %eax; jnz 1b; ret' && mv app old
  $ cat >old.fdata <<END
  > 0 [unknown] 0 1 _start 0 0 10
  > 1 _start 0 1 spin 0 0 10
  > 1 _start 5 1 spin 0 0 10
  > 1 spin 2 1 spin 0 0 980
  > 1 spin 2 1 spin 4 0 20
  > END

One of the two calls now goes to a copy of the function, which takes half of its counts.

  $ assemble '_start: call spin; call spin.constprop.0; ret' 'spin: 1: decl %eax; jnz 1b; ret' \
  >   'spin.constprop.0: 1: decl %eax; jnz 1b; ret'
  $ profkit remap old.fdata --old-program old --program app 2>/dev/null | sort
  0 [unknown] 0 1 _start 0 0 10
  1 _start 0 1 spin 0 0 10
  1 _start 5 1 spin.constprop.0 0 0 10
  1 spin 2 1 spin 0 0 490
  1 spin 2 1 spin 4 0 10
  1 spin.constprop.0 2 1 spin.constprop.0 0 0 490
  1 spin.constprop.0 2 1 spin.constprop.0 4 0 10

If its code cannot be carried over, a function keeps just its 20 entries.

  $ assemble '_start: call spin; call spin; ret' 'spin: 1: loop 1b; ret'
  $ profkit remap old.fdata --old-program old --program app 2>/dev/null | sort
  0 [unknown] 0 1 _start 0 0 10
  1 _start 0 1 spin 0 0 10
  1 _start 5 1 spin 0 0 10
