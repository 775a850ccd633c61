/*
 * BOLT's profile by offsets: after the headers `no_lbr [EVENT...]` and `boltedcollection`, lines of
 *
 *     PLACE PLACE MISPREDICTIONS COUNT     a branch
 *     PLACE COUNT                          a sample, with no_lbr
 *     PLACE PLACE COUNT                    an instruction and the datum that it uses
 *
 * A place is a kind, a name and a hexadecimal offset. The kind is 0 outside all symbols and else 1
 * or 2; in the last sort of line it is 3 more.
 */
#ifndef PFK_FORMATS_BOLT_FDATA_FDATA_H
#define PFK_FORMATS_BOLT_FDATA_FDATA_H

#include "formats/bolt/io.h"

#define PFK_FDATA_SAMPLES "no_lbr"
#define PFK_FDATA_BOLTED "boltedcollection"

enum {
    PFK_FDATA_MEMORY_KIND = 3
};

PFK_NODISCARD bool pfk_fdata_read(pfk_reader *reader, pfk_error *err);
PFK_NODISCARD bool pfk_fdata_write(const pfk_writer *writer, pfk_error *err);

#endif
