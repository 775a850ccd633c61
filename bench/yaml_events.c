/* Go through a YAML file's events and do nothing with them: the limit for any reader on libyaml. */
#include <stdbool.h>
#include <stdio.h>
#include <yaml.h>

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: yaml_events FILE\n", stderr);
        return 2;
    }
    FILE *file = fopen(argv[1], "rb");
    if (!file) {
        perror(argv[1]);
        return 1;
    }
    yaml_parser_t parser;
    bool ok = yaml_parser_initialize(&parser);
    if (ok)
        yaml_parser_set_input_file(&parser, file);
    size_t events = 0;
    for (bool ended = false; ok && !ended; events++) {
        yaml_event_t event;
        ok = yaml_parser_parse(&parser, &event);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    if (ok)
        printf("%zu events\n", events);
    else
        fprintf(stderr, "%s:%zu: %s\n", argv[1], parser.problem_mark.line + 1,
                parser.problem ? parser.problem : "out of memory");
    yaml_parser_delete(&parser);
    fclose(file);
    return !ok;
}
