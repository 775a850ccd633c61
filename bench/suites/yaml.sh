# shellcheck shell=bash disable=SC2154
# Reading YAML beside a bare libyaml event loop, and writing it beside text

table 'Reading YAML on one thread (profkit also writes extbinary)' libyaml
yaml=$(production yaml)
compare "line, $(production_name)" not_comparable \
    "$programs/yaml_events" "$yaml" -- "$profkit" convert -j 1 "$yaml" -o "$out"
yaml=$(sized yaml cs 20)
compare "cs, $(scaled 20) MB" not_comparable \
    "$programs/yaml_events" "$yaml" -- "$profkit" convert -j 1 "$yaml" -o "$out"

# write_both NAME PROFILE
write_both() {
    compare "$1" same_profile "$profkit" convert "$2" --to text -o "$out" -- \
        "$profkit" convert "$2" --to yaml -o "$out"
}

table 'profkit writing text and YAML' text YAML
write_both "line, $(production_name)" "$(production extbinary)"
for kind in line cs; do
    write_both "$kind, $(scaled 100) MB" "$(sized extbinary $kind 100)"
done
