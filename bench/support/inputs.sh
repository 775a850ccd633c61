# shellcheck shell=bash disable=SC2154
# Inputs are made on first use and then kept. Each function prints a path.

# Another generator makes other inputs.
inputs=$programs/inputs/$(cat "$bench"/generate.c "$bench"/support/{hosts,invent,names,random}.c |
    md5sum | cut -c -8)
mkdir -p "$inputs"

# scaled MEGABYTES
scaled() {
    awk -v size="$1" -v scale="$scale" 'BEGIN { print size * scale }'
}

# kept KEY COMMAND...: the command is given one more argument, the path that it is to write.
kept() {
    local path
    path=$inputs/$(md5sum <<<"$1" | cut -c -16)
    if [[ ! -e $path ]]; then
        rm -rf "$path.new"
        "${@:2}" "$path.new" >&2 && mv "$path.new" "$path"
    fi
    echo "$path"
}

# generated FORMAT GENERATOR-OPTION...
generated() {
    kept "$seed $*" "$programs/generate" --seed "$seed" --to "$@"
}

# sized FORMAT KIND MEGABYTES GENERATOR-OPTION...
sized() {
    generated "$1" --kind "$2" --size "$(scaled "$3")" "${@:4}"
}

# tiny FORMAT KIND GENERATOR-OPTION...
tiny() {
    generated "$1" --kind "$2" --size 0.001 "${@:3}"
}

# production FORMAT GENERATOR-OPTION...: from --real, or else from a stand-in of the same size.
production() {
    if [[ $real ]]; then
        generated "$1" --from "$(kept "$(md5sum <"$real")" cp "$real")" "${@:2}"
    else
        seed=$((seed + 1000)) sized "$1" line 20 "${@:2}"
    fi
}

production_name() {
    if [[ $real ]]; then echo real; else echo "$(scaled 20) MB"; fi
}

# hottest_function PROFILE
hottest_function() {
    "$profkit" merge --sample --text "$1" -o "$scratch/hottest" 2>/dev/null &&
        sed -n 's/:[0-9]*:[0-9]*$//p;q' "$scratch/hottest"
}
