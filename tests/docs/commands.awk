# Turns a page into the calls that run-page.sh defines, and refuses an example that would not run.
#
#   ```sh        each command has to succeed
#   ```console   so has each "$ command", and it has to print exactly the lines after it
#   ```text, yaml, json, cmake   data, in which no line may look like a command
#   ```yaml      is also read by profkit, if it starts as one of profkit's formats
#
# A block right after "<!-- not run: WHY; covered by FILE -->" is left out.

function quoted(text) {
    gsub(/'/, "'\"'\"'", text)
    return "'" text "'"
}

function refuse(why) {
    print FILENAME ":" FNR ": " why >"/dev/stderr"
    failed = 1
}

function looks_like_a_command(text) {
    return text ~ /^[ \t]*(\$ |\.\/|(sudo|profkit|perf|clang|gcc|cc|cmake|git)(-[0-9]+)? |llvm-)/
}

function end_command() {
    if (command != "" && !is_exempt)
        print "run_" tag, command_line, quoted(command), quoted(expected)
    command = expected = ""
}

function start_command(text) {
    end_command()
    command = text
    command_line = FNR
}

function add_to_command(text) {
    if (command == "")
        start_command(text)
    else
        command = command "\n" text
}

function open_block() {
    match($0, /^ */)
    indent = RLENGTH
    tag = substr($0, indent + 4)
    in_block = 1
    is_exempt = exempt_line == FNR
    if (tag !~ /^(sh|console|text|yaml|json|cmake)$/)
        refuse("tag this block sh, console, text, yaml, json or cmake")
}

function block_line(text) {
    if (tag == "yaml" && (command != "" || text ~ /^format: profkit-/))
        add_to_command(text)
    else if (tag != "sh" && tag != "console") {
        if (looks_like_a_command(text))
            refuse("a command in a block that is not run; tag it sh or console")
    } else if (expected == "" && command ~ /(\\|\||&&)$/)
        add_to_command(text)
    else if (tag == "sh")
        start_command(text)
    else if (text ~ /^\$ /)
        start_command(substr(text, 3))
    else if (command == "")
        refuse("a console block starts with '$ '")
    else
        expected = expected text "\n"
}

in_block && /^ *```$/ { end_command(); in_block = 0; next }
in_block { block_line(substr($0, indent + 1)); next }

exempt_line == FNR && !/^ *```(sh|console)$/ { refuse("no commands follow the exemption") }
/^ *```/ { open_block(); next }
/```|~~~|<pre|^>? ?(    |\t)/ { refuse("an example that is not in a fenced block") }

/^ *<!-- not run/ {
    if (!/<!-- not run: .+; covered by [^ ]+ -->$/)
        refuse("write <!-- not run: WHY; covered by FILE -->")
    print "covered_by", FNR, quoted($(NF - 1))
    exempt_line = FNR + 1
}

END {
    if (in_block)
        refuse("a block is not closed")
    exit failed
}
