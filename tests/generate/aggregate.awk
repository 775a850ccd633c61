# From the recorder's branches to pre-aggregated records, for a program that is not position-independent.
function place(address) {
    return length(address) > 10 ? "X:0" : substr(address, 3)
}

# It leaves out the `skipped` newest records of each sample.
/0x.*\/0x/ {
    end = ""
    for (i = skipped + ($1 ~ /^0x/ ? 1 : 2); i <= NF; i++) {
        split($i, fields, "/")
        branch = place(fields[1]) " " place(fields[2])
        if (end == "") {
            newest[branch] += 1
        } else {
            traces[branch " " end] += 1
        }
        if (fields[3] == "M")
            missed[branch] += 1
        end = place(fields[1])
    }
}

END {
    for (trace in traces)
        print "T", trace, traces[trace]
    for (branch in newest)
        print "B", branch, newest[branch], 0
    for (branch in missed)
        print "B", branch, 0, missed[branch]
}
