# shellcheck shell=bash disable=SC2154
# Count inference beside opt: cost, accuracy and speed

at_scale() {
    scaled "$1" | awk '{ printf "%d", $1 < 10 ? 10 : $1 }'
}

if wanted accuracy && [[ -z $against ]]; then
    printf '\n## Inference: cost without island joining, and mean overlap with the true flow\n\n'
    "$programs/flow" judge "$seed" "$(at_scale 1000)" "$scratch" || failures=$((failures + 1))
fi

table 'Inference: one function (whole processes)' opt
blocks=$(at_scale 10000)
opt=(opt-22 -passes=sample-profile -sample-profile-file="$scratch/graphs.prof" -disable-output
    "$scratch/graphs.ll")
for graph in "$seed" $((seed + 1)) $((seed + 2)); do
    "$programs/flow" write "$graph" "$blocks" "$scratch"
    compare "$blocks blocks, graph $graph: profkit infer" not_comparable "${opt[@]}" -- \
        "$profkit" infer "$scratch/graphs.prof" --program "$scratch/graphs.yaml" -o "$out"
done
compare "$blocks blocks, graph $graph: the solver without files" not_comparable "${opt[@]}" -- \
    "$programs/flow" solve "$graph" "$blocks" "$scratch"
