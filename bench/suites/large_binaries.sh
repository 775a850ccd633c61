# shellcheck shell=bash disable=SC2154
# Debian's ceph-osd and vmlinux, beside llvm-profgen (x86-64 only; downloads 800 MB)

# unpack_debian DIRECTORY PACKAGE...
unpack_debian() (
    mkdir -p "$1" && cd "$1" && apt-get download "${@:2}" || exit
    for package in ./*.deb; do dpkg-deb -x "$package" root && rm "$package" || exit; done
)

# llvm-profgen finds no code in a stripped file, so it gets the two files joined by eu-unstrip.
fetch_ceph() {
    local id debug
    unpack_debian "$1" ceph-osd ceph-osd-dbg && mv "$1/root/usr/bin/ceph-osd" "$1/binary" || return
    id=$(readelf -n "$1/binary" | sed -n 's/.*Build ID: //p')
    debug=.build-id/${id:0:2}/${id:2}.debug
    install -D -m 644 "$1/root/usr/lib/debug/$debug" "$1/debug/$debug" && rm -r "$1/root" &&
        eu-unstrip -o "$1/whole" "$1/binary" "$1/debug/$debug"
}

fetch_linux() {
    local package
    package=$(apt-cache depends linux-image-cloud-amd64-dbg | sed -n 's/^ *Depends: //p')
    unpack_debian "$1" "$package" && mv "$1"/root/usr/lib/debug/boot/vmlinux-* "$1/binary" &&
        rm -r "$1/root" && ln "$1/binary" "$1/whole"
}

# invent_counts BINARY FILE: counts for each run of instructions, and for each direct call, of 3,000
# functions that are spread evenly over the binary.
invent_counts() {
    llvm-objdump-22 -d --no-show-raw-insn -j .text "$1" >"$scratch/listing"
    awk -v wanted=3000 -v functions="$(grep -c '^[0-9a-f]* <[^.]*>:$' "$scratch/listing")" '
        /^[0-9a-f]+ <.*>:$/ {
            first = ""
            chosen = $2 !~ /\./ && ++seen * wanted >= (taken + 1) * functions
            taken += chosen
            count = 1000 + taken
        }
        chosen && $1 ~ /^[0-9a-f]+:$/ && $2 !~ /^(int3|nop)/ {
            address = substr($1, 1, length($1) - 1)
            if (first == "") first = address
            if ($2 !~ /^(call|j|ret)/) next
            ranges[++range_count] = first "-" address ":" count
            first = ""
            if ($2 ~ /^call/ && $3 ~ /^0x/ && $4 !~ /[+@]/)
                calls[++call_count] = address "->" substr($3, 3) ":" count
        }
        END {
            print range_count
            for (i = 1; i <= range_count; i++) print ranges[i]
            print call_count
            for (i = 1; i <= call_count; i++) print calls[i]
        }' "$scratch/listing" >"$2"
}

# use_binary NAME: set `files`, `counts`, and `program`, the options that name the binary.
use_binary() {
    files=$(kept "debian $1" "fetch_$1")
    counts=$(kept "counts of debian $1" invent_counts "$files/whole")
    program=(--program "$files/binary")
    [[ ! -d $files/debug ]] || program+=(--debug-file "$(echo "$files"/debug/.build-id/*/*)")
}

# llvm-profgen misreads the discriminators of GCC, so the profiles differ.
table 'Generating from counts in 3,000 functions'
for name in ceph linux; do
    wanted "generate $name" || continue
    use_binary $name
    arguments=(--unsymbolized-profile "$counts" --use-offset=0 -o "$out")
    compare "generate $name" not_comparable llvm-profgen-22 --binary "$files/whole" "${arguments[@]}" -- \
        "$profkit" generate "${program[@]}" "${arguments[@]}"
done

# PROFKIT_BASELINE names another build of profkit to compare with. By default that is one thread.
baseline=("${PROFKIT_BASELINE:-$profkit}")
[[ ${PROFKIT_BASELINE:-} ]] || baseline=(taskset -c 0 "$profkit")

# versus_baseline NAME AGREEMENT ARGUMENT...
versus_baseline() { compare "$1" "$2" "${baseline[@]}" "${@:3}" -- "$profkit" "${@:3}"; }

table 'Commands that describe the whole binary' baseline profkit
for name in ceph linux; do
    wanted "validate $name" || wanted "remap $name" || continue
    use_binary $name
    profile=$(kept "profile of debian $name" "$profkit" generate "$counts" --use-offset=0 "${program[@]}" -o)
    versus_baseline "validate $name" not_comparable validate "$profile" "${program[@]}"
    versus_baseline "remap $name" not_comparable remap "$profile" "${program[@]}" \
        "${program[@]/#--/--old-}" -o "$out"
done
