# Prints the overlap of the line counts of two profiles in LLVM's text, in percent: the sum over all
# lines, inlined ones too, of the smaller of a line's two shares.
FNR == 1 { side++ }
/^ *!/ { next }
{ depth = match($0, /[^ ]/) }
depth == 1 || $2 !~ /^[0-9]/ {
    frame = $0
    sub(/(:[0-9]+)+$/, "", frame)
    stack[depth] = stack[depth - 1] frame
    next
}
{
    line = stack[depth - 1] $1
    lines[line]
    count[side, line] = $2
    sum[side] += $2
}
END {
    for (line in lines) {
        a = count[1, line] / sum[1]
        b = count[2, line] / sum[2]
        shared += a < b ? a : b
    }
    print 100 * shared
}
