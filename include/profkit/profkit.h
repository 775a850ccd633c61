/* All of libprofkit. It never prints, never exits and has no mutable globals. */
#ifndef PROFKIT_PROFKIT_H
#define PROFKIT_PROFKIT_H

#include <profkit/annotate.h>
#include <profkit/bolt.h>
#include <profkit/builder.h>
#include <profkit/compare.h>
#include <profkit/convert.h>
#include <profkit/error.h>
#include <profkit/generate.h>
#include <profkit/infer.h>
#include <profkit/instr.h>
#include <profkit/io.h>
#include <profkit/limits.h>
#include <profkit/merge.h>
#include <profkit/order.h>
#include <profkit/parts.h>
#include <profkit/preinline.h>
#include <profkit/profdata.h>
#include <profkit/profile.h>
#include <profkit/program.h>
#include <profkit/remap.h>
#include <profkit/report.h>
#include <profkit/show.h>
#include <profkit/transform.h>
#include <profkit/validate.h>

/* Such as "1.2.3". */
PFK_API const char *pfk_version(void);

#endif
