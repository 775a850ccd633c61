# Prints the overlap of the edge counts of two profiles as llvm-bolt writes YAML, in percent: the sum
# over all edges of the smaller of an edge's two shares.
$2 == "name:" { name = $3 }
$2 == "bid:" { block = $3 }
$1 == "succ:" {
    for (i = 2; i < NF; i++) {
        if ($i != "bid:")
            continue
        edge = name SUBSEP block SUBSEP $(i + 1)
        edges[edge]
        count[FILENAME, edge] += $(i + 3)
        sum[FILENAME] += $(i + 3)
    }
}
END {
    for (edge in edges) {
        a = count[ARGV[1], edge] / sum[ARGV[1]]
        b = count[ARGV[2], edge] / sum[ARGV[2]]
        shared += a < b ? a : b
    }
    print 100 * shared
}
