/*
 * BOLT's YAML from fdata, by way of llvm-bolt. Its hashes are made of LLVM's internal names for
 * opcodes, which change between releases, and BOLT drops a function whose hash is off. So only the
 * llvm-bolt that will read the profile can compute them.
 */
#ifndef CLI_PEERS_LLVM_BOLT_H
#define CLI_PEERS_LLVM_BOLT_H

#include <profkit/io.h>

/*
 * `fdata` is a profile by offsets of `binary`. `llvm_bolt` is the program to run; if it is NULL,
 * that is llvm-bolt or else the newest llvm-bolt-N on the PATH.
 */
bool convert_with_llvm_bolt(const char *llvm_bolt, const char *binary, const pfk_profile *fdata,
                            pfk_profile **yaml, pfk_error *err);

#endif
