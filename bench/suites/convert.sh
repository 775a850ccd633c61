# shellcheck shell=bash disable=SC2154
# Converting one profile between text and extbinary

# conversions NAME TEXT EXTBINARY
conversions() {
    versus_llvm "$1: text to extbinary" same_profile merge "$2" -o "$out"
    versus_llvm "$1: extbinary to text" same_bytes merge "$3" --text -o "$out"
    versus_llvm "$1: extbinary to extbinary" same_profile merge "$3" -o "$out"
    versus_llvm "$1: the same, compressed" same_profile merge "$3" --compress-all-sections -o "$out"
}

table 'Converting one profile'
for kind in line probe cs; do
    conversions "$kind, $(scaled 100) MB" "$(sized text $kind 100)" "$(sized extbinary $kind 100)"
done
conversions "line, $(production_name)" "$(production text)" "$(production extbinary)"

table 'Starting up'
versus_llvm '1 KB: text to extbinary' same_bytes merge "$(tiny text line)" -o "$out"
