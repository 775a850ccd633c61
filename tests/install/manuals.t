The man page and the completions, in the real man, bash and zsh. `missing_from FILE` prints each
option that some command's help shows and the file lacks.
Needs: man, zsh.

  $ . "$SUPPORT/common.sh"
  $ for command in $(profkit --help | awk '/^  [a-z]/ { print $1 }'); do profkit $command --help; done |
  >   grep -oE '^  (-., )?--[a-z0-9-]+' | sed 's/.* //' | sort -u >options
  $ wc -l <options | above 50
  $ missing_from() { grep -oE -e '--[a-z0-9-]+' $1 | sort -u | comm -13 - options; }

The man page has every option, and no warnings.

  $ profkit manual >profkit.1
  $ LC_ALL=C.UTF-8 MANROFFSEQ= MANWIDTH=80 man --warnings=w -l profkit.1 >page
  $ missing_from page
  $ grep -q 'profkit merge 0.9,total.afdo today.afdo -o total.afdo$' page
  $ grep -q -e '-j, --num-threads N$' page
  $ grep -qF 'Writing (but for --binary)' page

Shells complete what is typed. After each of these lines come a tab and a newline.

  $ cat >typed <<END
  > mer
  > help conv
  > merge --norm
  > show --norm
  > merge ho
  > merge --normalize ho
  > merge -o ho
  > merge --output=ho
  > merge --to ext
  > merge --to=ya
  > merge --to=yaml ho
  > merge --failure-mode w
  > merge --use-md5=f
  > merge --use-md5 ho
  > merge -j ho
  > validate --format s
  > generate --binary ho
  > END
  $ touch 'host 1.afdo'

`type_into SHELL SETUP` prints the arguments that the shell then runs profkit with.

  $ type_into() {
  >   { echo "$2"'; profkit() { echo "$*" >>ran; }'; sed 's/.*/profkit &\t/' typed; echo exit; } >keys
  >   rm -f ran
  >   HOME=$PWD INPUTRC=/dev/null TERM=xterm SHELL=/bin/sh \
  >     timeout 60 script -qec "$1" /dev/null <keys >screen && cat ran
  > }
  $ profkit completion --shell bash >_profkit
  $ missing_from _profkit
  $ type_into 'bash --norc -i' 'source ./_profkit' | tee expected
  merge
  help convert
  merge --normalize
  show --norm
  merge host 1.afdo
  merge --normalize host 1.afdo
  merge -o host 1.afdo
  merge --output=host 1.afdo
  merge --to extbinary
  merge --to=yaml
  merge --to=yaml host 1.afdo
  merge --failure-mode warn
  merge --use-md5=false
  merge --use-md5 host 1.afdo
  merge -j ho
  validate --format sarif
  generate --binary host 1.afdo

zsh does the same, whether it finds the file on its fpath or sources it.

  $ profkit completion --shell zsh >_profkit
  $ missing_from _profkit
  $ type_into 'zsh -f -i' 'fpath=($PWD $fpath); autoload compinit; compinit -uD' | diff expected -
  $ type_into 'zsh -f -i' 'autoload compinit; compinit -uD; source ./_profkit' | diff expected -
