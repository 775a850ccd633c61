# shellcheck shell=bash disable=SC2154
# Converting each profile below --directory, and merging them all

if [[ $directory ]]; then
    mapfile -d '' profiles < <(find -L "$directory" -type f -print0 | sort -z)
    table "Converting each profile in $(basename "$directory")"
    for profile in "${profiles[@]}"; do
        versus_llvm "${profile##*/} to text" same_bytes merge "$profile" --text -o "$out"
        versus_llvm "${profile##*/} to extbinary" same_profile merge "$profile" -o "$out"
    done
    table 'Merging them'
    if "$profkit" merge "$directory" -o "$out"; then
        versus_llvm "${#profiles[@]} profiles" same_profile merge "$directory" -o "$out"
    else
        echo 'bench: the profiles are not of one fleet, so their merge is left out' >&2
    fi
else
    echo 'bench: the directory suite is left out, for lack of --directory' >&2
fi
