# Checks the links and the options of pages. The first file has a line "OWNER --option" for each
# that exists. OWNER is a command, "any" for profkit itself, or "alone" for another program.

function complain(where, why) {
    print where ": " why >"/dev/stderr"
    failed = 1
}

# As GitHub makes it from a heading.
function anchor(heading) {
    heading = tolower(heading)
    sub(/^#+ +/, "", heading)
    gsub(/[^a-z0-9_ -]/, "", heading)
    gsub(/ /, "-", heading)
    return heading
}

function resolved(path,    folder) {
    if (path == "")
        return FILENAME
    folder = FILENAME
    sub(/[^\/]*$/, "", folder)
    path = folder path
    while (sub(/[^\/]+\/\.\.\//, "", path))
        continue
    return path
}

function note_links(text,    target, part) {
    while (match(text, /\]\([^)]*\)/)) {
        target = substr(text, RSTART + 2, RLENGTH - 3)
        text = substr(text, RSTART + RLENGTH)
        if (target ~ /^https?:/)
            continue
        split(target, part, "#")
        link_place[++links] = FILENAME ":" FNR
        link_file[links] = resolved(part[1])
        link_anchor[links] = part[2]
    }
}

# An option belongs to the command of profkit before it. If no program comes before it, it may be
# any command's, or listed as another program's.
function check_options(code,    word, count, i, owner, option) {
    count = split(code, word, /[ \t]+/)
    owner = word[1] in is_command ? word[1] : word[1] ~ /^-/ ? "alone" : ""
    for (i = 1; i <= count; i++) {
        if (word[i] ~ /(^|[('\/])profkit$/)
            owner = word[i + 1] in is_command ? word[i + 1] : "any"
        else if (word[i] ~ /^(\||\|\||&&|;)$/)
            owner = ""
        else if (owner != "" && match(word[i], /^--[a-z][a-z0-9_-]*/)) {
            option = substr(word[i], 1, RLENGTH)
            if (!((owner, option) in exists))
                complain(FILENAME ":" FNR, (owner in is_command ? owner : "profkit") " has no " option)
        }
    }
}

# A span of code may go on from the line before.
function check_spans(text,    piece, count, i) {
    count = split(open_span text, piece, "`")
    for (i = 2; i < count; i += 2)
        check_options(piece[i])
    open_span = count && count % 2 == 0 ? "`" piece[count] " " : ""
}

NR == FNR {
    exists[$1, $2]
    exists["alone", $2]
    if ($1 != "alone")
        exists["any", $2]
    if ($1 != "alone" && $1 != "any")
        is_command[$1]
    next
}

/^ *```/ { in_block = !in_block; next }
in_block && sub(/\\$/, "") { continued = continued $0; next }
in_block { check_options(continued $0); continued = ""; next }
/^#+ / { has_anchor[FILENAME, anchor($0)] }
{ note_links($0); check_spans($0) }

END {
    for (i = 1; i <= links; i++)
        if (system("test -e '" link_file[i] "'"))
            complain(link_place[i], "there is no " link_file[i])
        else if (link_anchor[i] != "" && !((link_file[i], link_anchor[i]) in has_anchor))
            complain(link_place[i], link_file[i] " has no #" link_anchor[i])
    exit failed
}
