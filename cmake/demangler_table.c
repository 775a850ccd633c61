/*
 * libiberty's demanglers may be linked into any program, but the object with the table of character
 * classes that its Rust demangler reads is under the plain LGPL. This table keeps that object out
 * of the program and the shared library. It has the classes that a mangled name can make use of.
 *
 * The static library leaves it out, so as not to replace the table in someone's own libiberty.
 */
#include <libiberty/safe-ctype.h>

const unsigned short _sch_istable[256] = {
    ['0' ... '9'] = _sch_isdigit | _sch_isxdigit,
    ['A' ... 'F'] = _sch_isupper | _sch_isidst | _sch_isxdigit,
    ['G' ... 'Z'] = _sch_isupper | _sch_isidst,
    ['_'] = _sch_isidst,
    ['a' ... 'f'] = _sch_islower | _sch_isidst | _sch_isxdigit,
    ['g' ... 'z'] = _sch_islower | _sch_isidst,
};
