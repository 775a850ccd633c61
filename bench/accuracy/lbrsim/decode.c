/* A table-driven length decoder for x86-64, with VEX and EVEX. It calls nothing: see trace.c. */
#include "decode.h"

/*
 * What follows each opcode:
 *   .  nothing      m  ModRM         b  imm8          z  imm16 or 32     v  imm16, 32 or 64
 *   d  rel32        q  an address    B  ModRM, imm8   Z  ModRM, imm16 or 32
 *   t and T  as B and Z for TEST, otherwise as m
 * or what the byte is: p a prefix, x an escape, ! invalid or not supported.
 */
static const char one_byte_forms[] = "mmmmbz!!mmmmbz!xmmmmbz!!mmmmbz!!"
                                     "mmmmbzp!mmmmbzp!mmmmbzp!mmmmbzp!"
                                     "pppppppppppppppp................"
                                     "!!xmppppzZbB....bbbbbbbbbbbbbbbb"
                                     "BZ!Bmmmmmmmmmmmm..........!....."
                                     "qqqq....bz......bbbbbbbbvvvvvvvv"
                                     "BB!.xxBZ!.!!.b!!mmmm!!!.mmmmmmmm"
                                     "bbbbbbbbdd!b....p.pp..tT......mm";
static const char two_byte_forms[] = "mmmm!....!!.!m!!mmmmmmmmmmmmmmmm"
                                     "mmmm!!!!mmmmmmmm......!.x!x!!!!!"
                                     "mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmmmBBBBmmm.!!!!mmmm"
                                     "ddddddddddddddddmmmmmmmmmmmmmmmm"
                                     "...mBm!!...mBmmmmmmmmmmmmmBmmmmm"
                                     "mmBmBBBm........mmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm";

/* Steps over the bytes that select an opcode map, and returns its number. */
static int read_map(const uint8_t *code, int *at)
{
    const uint8_t *escape = code + *at;
    int map = 0;
    if (escape[0] == 0x0f) {
        map = escape[1] == 0x38 ? 2 : escape[1] == 0x3a ? 3 : 1;
        *at += map > 1 ? 2 : 1;
    } else if (escape[0] == 0xc5) { /* short VEX */
        map = 1;
        *at += 2;
    } else if (escape[0] == 0xc4) { /* long VEX */
        map = escape[1] & 31;
        *at += 3;
    } else if (escape[0] == 0x62) { /* EVEX */
        map = escape[1] & 7;
        *at += 4;
    }
    return map;
}

static int form_of(int map, const uint8_t *opcode)
{
    if (map > 1)
        return map == 3 ? 'B' : 'm';
    if (map == 1) /* EVEX has conversions at 78 to 7b */
        return *opcode >> 2 == 0x78 >> 2 && opcode[-1] != 0x0f ? 'm' : two_byte_forms[*opcode];
    char form = one_byte_forms[*opcode];
    if (form == 't' || form == 'T')
        return opcode[1] & 0x30 ? 'm' : form == 't' ? 'B' : 'Z';
    return form;
}

static int immediate_size(int form, int operand_size)
{
    switch (form) {
    case 'b':
    case 'B':
        return 1;
    case 'z':
    case 'Z':
        return operand_size == 2 ? 2 : 4;
    case 'v':
        return operand_size;
    case 'd':
        return 4;
    case 'q':
        return 8;
    default:
        return 0;
    }
}

instruction decode(const uint8_t *code)
{
    instruction found = {0};
    int at = 0, operand_size = 4;
    for (; one_byte_forms[code[at]] == 'p'; at++) {
        found.rex = code[at] >> 4 == 4 ? code[at] : 0;
        if (code[at] == 0x66)
            operand_size = 2;
    }
    if (found.rex & 8)
        operand_size = 8;

    int map = read_map(code, &at), form = form_of(map, code + at);
    found.opcode = map << 8 | code[at++];
    if (form == '!' || form == 'x')
        return found;
    if (form == 'm' || form == 'B' || form == 'Z') {
        int mod = code[at] >> 6, base = code[at] & 7;
        found.modrm = at++;
        if (mod == 0 && base == 5)
            found.rip_relative = at;
        if (mod != 3 && base == 4)
            base = code[at++] & 7;
        at += mod == 1 ? 1 : mod == 2 || (mod == 0 && base == 5) ? 4 : 0;
    }
    found.length = at + immediate_size(form, operand_size);
    return found;
}
