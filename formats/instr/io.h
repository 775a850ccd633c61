/* What the writers of instrumentation profiles share. */
#ifndef PFK_FORMATS_INSTR_IO_H
#define PFK_FORMATS_INSTR_IO_H

#include "formats/format.h"
#include "model/instr/listing.h"
#include "model/instr/sites.h"

/* The records to write, to free() whatever the result. */
PFK_NODISCARD bool pfk_list_for_writer(const pfk_writer *writer, pfk_instr_order order,
                                       pfk_ids *listing, pfk_error *err);

/* The same for LLVM's formats, which cannot hold variants. */
PFK_NODISCARD bool pfk_list_for_llvm(const pfk_writer *writer, pfk_instr_order order,
                                     pfk_ids *listing, pfk_error *err);

/* Append one record to `out`, on any thread. Set `out->failed` for lack of memory. */
typedef void pfk_record_writer(const void *context, const pfk_instr_record *record,
                               pfk_instr_value_list *scratch, pfk_buffer *out);

/* Write the listed records in order, on several threads. */
PFK_NODISCARD bool pfk_write_records(const pfk_writer *writer, const pfk_ids *listing,
                                     pfk_record_writer *put, const void *context, pfk_error *err);

/* Two lower-case digits for each byte. */
void pfk_put_hex_bytes(pfk_buffer *out, const uint8_t *bytes, size_t size);

/* The reverse, into `size / 2` bytes. False if the text is not such digits, of either case. */
bool pfk_parse_hex_bytes(const char *text, size_t size, uint8_t *bytes);

/* Add a binary ID that is given so. The error has no line. */
PFK_NODISCARD bool pfk_parse_binary_id(pfk_instr_profile *body, const char *text, size_t size,
                                       pfk_error *err);

/* How much of a trace LLVM's formats get: for a release of LLVM, as much as that keeps. */
size_t pfk_written_length(const pfk_instr_trace *trace, const pfk_write_options *options);

/* Say what is left out of long traces and, if the format `cuts_sites`, of crowded sites. */
void pfk_warn_of_llvm_limits(const pfk_writer *writer, bool cuts_sites);

PFK_NODISCARD bool pfk_write_instr_json(const pfk_writer *writer, pfk_json *json, pfk_error *err);

/* The record at a position of a listing. It starts loading those that come next, which are
 * scattered. */
const pfk_instr_record *pfk_listed_record(const pfk_profile *profile, const pfk_ids *listing,
                                          size_t position);

#endif
