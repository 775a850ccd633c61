/* The table of rules, and the table of the checks by which each family applies them. */
#include "validate/rules.h"

#include "validate/bolt/rules.h"
#include "validate/families.h"
#include "validate/instr/rules.h"
#include "validate/sample/rules.h"

const pfk_rule pfk_rules[PFK_RULES] = {
    [PFK_RULE_UNREADABLE] = {"unreadable", PFK_ERROR, "The file cannot be opened or read.",
                             "Check the path and the permissions."},
    [PFK_RULE_UNSUPPORTED] =
        {"unsupported", PFK_ERROR, "The file is not a profile, or is of a newer version.",
         "Give a sample, instrumentation or BOLT profile, in a version that profkit reads."},
    [PFK_RULE_SYNTAX] = {"syntax", PFK_ERROR, "A line or a field is malformed.",
                         "Correct it, or make the file again."},
    [PFK_RULE_LIMIT] = {"limit", PFK_ERROR,
                        "A number, a name or the inline depth is past its limit.",
                        "Correct it, or make the file again."},
    [PFK_RULE_TRUNCATED] = {"truncated", PFK_ERROR, "The file ends too early.",
                            "Copy or make the file again, and check for a full disk."},
    [PFK_RULE_FINAL_NEWLINE] = {"final-newline", PFK_ERROR,
                                "The last line has no newline, as when a file is cut short.",
                                "If the file is complete, end it with a newline."},
    [PFK_RULE_SECTION_TABLE] = {"section-table", PFK_ERROR,
                                "Sections overlap, repeat, or do not fill the file.",
                                "Make the file again; join profiles with 'profkit merge'."},
    [PFK_RULE_SECTION_ORDER] = {"section-order", PFK_ERROR,
                                "A section is listed before one that it needs.",
                                "Rewrite the file with 'profkit convert'."},
    [PFK_RULE_OFFSET_TABLE] =
        {"offset-table", PFK_ERROR,
         "The table through which the compiler finds functions is empty, misplaced or wrong.",
         "Rewrite the file with 'profkit convert'."},
    [PFK_RULE_SUMMARY] =
        {"summary", PFK_ERROR,
         "The stored summary, which decides what is hot, is missing or is not that of the counts.",
         "If the file may be damaged, make it again; else rewrite it with 'profkit convert'."},
    [PFK_RULE_GUID_NAMES] =
        {"guid-names", PFK_ERROR, "MD5 hashes are written as names, which match no function.",
         "Convert the original MD5 profile to extbinary with 'profkit convert'."},
    [PFK_RULE_UNIQ_FLAG] =
        {"uniq-flag", PFK_ERROR, "Names have a .__uniq. suffix, but the file does not say so.",
         "Rewrite the file with 'profkit convert', from a profile that has the names."},
    [PFK_RULE_COMPILER_REJECTS] =
        {"compiler-rejects", PFK_ERROR, "profkit reads the text, but the compiler refuses it.",
         "Rewrite the file with 'profkit convert'; extbinary holds every profile."},
    [PFK_RULE_COMPILER_MISREADS] = {"compiler-misreads", PFK_ERROR,
                                    "The compiler silently reads the text as something else.",
                                    "Rewrite the file with 'profkit convert'."},
    [PFK_RULE_BOLT_REJECTS] = {"bolt-rejects", PFK_ERROR,
                               "profkit reads the file, but llvm-bolt refuses it.",
                               "Rewrite the file with 'profkit convert'."},
    [PFK_RULE_BOLT_MISREADS] =
        {"bolt-misreads", PFK_ERROR,
         "llvm-bolt ignores part of the file, or reads it as something else.",
         "Rewrite the file with 'profkit convert'."},
    [PFK_RULE_COMPILER_FORMAT] = {"compiler-format", PFK_WARNING,
                                  "The compiler cannot read this format, or loses flags in it.",
                                  "Use 'profkit convert' to make extbinary for the compiler, or an "
                                  "uncompressed file for BOLT."},
    [PFK_RULE_COMPILER_VERSION] =
        {"compiler-version", PFK_ERROR,
         "The release that --for-llvm names refuses or misreads the file.",
         "Write it for that release with 'profkit convert'; for instrumentation, add --for-llvm."},
    [PFK_RULE_UNCHECKED] = {"unchecked", PFK_WARNING,
                            "A fault whose rule is off kept other checks from running. This is an "
                            "error if one of them is --min-match or --min-similarity.",
                            "Check without --disable to see the fault."},
    [PFK_RULE_IGNORED_DATA] =
        {"ignored-data", PFK_ERROR,
         "Part of the file means nothing to profkit, and was not checked.",
         "Check what wrote the file; 'profkit convert --allow-loss' drops that part."},
    [PFK_RULE_EMPTY] = {"empty", PFK_ERROR, "The profile has no samples.",
                        "Check that the recording, and any filter, matched the program."},
    [PFK_RULE_TOO_FEW_SAMPLES] = {"too-few-samples", PFK_WARNING,
                                  "The samples are too few to show which code is cold.",
                                  "Record for longer, or merge more recordings."},
    [PFK_RULE_SATURATED] = {"saturated", PFK_ERROR,
                            "A count, or the sum of all, has reached 2^64-1.",
                            "Merge again with smaller weights, or with --normalize."},
    [PFK_RULE_ABSURD_COUNT] = {"absurd-count", PFK_ERROR,
                               "A counter is higher than any real run could reach.",
                               "Merge again without the raw profile that has it; the program may "
                               "have overwritten its counters."},
    [PFK_RULE_TOTAL_BELOW_PARTS] =
        {"total-below-parts", PFK_WARNING, "A total is less than the lines and inlinees under it.",
         "The compiler inlines by totals; correct it, or make the file again."},
    [PFK_RULE_MIXED_KINDS] =
        {"mixed-kinds", PFK_ERROR, "Profiles of different kinds are mixed.",
         "Keep different kinds in different files, and raw profiles in different directories."},
    [PFK_RULE_CHECKSUM_CONFLICT] =
        {"checksum-conflict", PFK_ERROR,
         "One function, context or inlinee is listed twice with different checksums.",
         "Merge the versions with 'profkit merge --program'."},
    [PFK_RULE_SEVERAL_CHECKSUMS] = {"several-checksums", PFK_WARNING,
                                    "Copies of a function have different checksums.",
                                    "Carry the profile over to one version with 'profkit remap'."},
    [PFK_RULE_ATTRIBUTE_CONFLICT] = {"attribute-conflict", PFK_ERROR,
                                     "A function is marked both to inline and not to.",
                                     "Keep the attribute that the source has."},
    [PFK_RULE_ATTRIBUTE_MISMATCH] =
        {"attribute-mismatch", PFK_WARNING,
         "Copies of a function differ in always-inline or noinline.",
         "Give all copies the same attribute, as 'profkit remap' does."},
    [PFK_RULE_BLOCK_INDEX] =
        {"block-index", PFK_ERROR,
         "A function names a block that it does not have, so that BOLT calls it stale.",
         "Correct it, or make the file again."},
    [PFK_RULE_MISPREDICTIONS] =
        {"mispredictions", PFK_WARNING, "A branch was mispredicted more often than it was taken.",
         "Check what wrote the file; in fdata the mispredictions come before the count."},
    [PFK_RULE_OLD_HASHES] =
        {"old-hashes", PFK_NOTE,
         "The hashes are those of LLVM 16 or older, which current BOLT does not compute.",
         "For a current llvm-bolt, run 'profkit convert --to fdata --program BINARY'."},
    [PFK_RULE_SHAPE_CONFLICT] =
        {"shape-conflict", PFK_ERROR, "Two records of one name and hash cannot be added up.",
         "They are of different builds; choose one with 'profkit merge --program'."},
    [PFK_RULE_UNKNOWN_TARGETS] = {"unknown-targets", PFK_WARNING,
                                  "Most indirect calls have an unknown target.",
                                  "Give each run its own raw profile (%p, not %m, in "
                                  "LLVM_PROFILE_FILE), and instrument the callees."},
    [PFK_RULE_NO_VALUES] = {"no-values", PFK_WARNING,
                            "A raw profile ends where its value sites would start.",
                            "That is normal in continuous mode (%c). Otherwise the file was cut "
                            "short; make it again."},
    [PFK_RULE_PROGRAM_KIND] = {"program-kind", PFK_ERROR,
                               "The program does not have the profile's kind of locations.",
                               "Build with the options of the profiled build."},
    [PFK_RULE_WRONG_PROGRAM] = {"wrong-program", PFK_ERROR,
                                "The profile is not of any version of the program.",
                                "Name the right program, or pass --allow-mismatch."},
    [PFK_RULE_BUILD_STOPS] =
        {"build-stops", PFK_ERROR,
         "So many hot functions have another checksum that clang stops with an error.",
         "Run 'profkit remap', or record a new profile."},
    [PFK_RULE_LOW_MATCH] = {"low-match", PFK_ERROR,
                            "The share of the profile that fits the program is below --min-match.",
                            "Run 'profkit remap', or record a new profile."},
    [PFK_RULE_MATCH] = {"match", PFK_NOTE, "How much of the profile fits the program.",
                        "If not all of it fits, 'profkit remap' may save more."},
    [PFK_RULE_OTHER_DIRECTORY] =
        {"other-directory", PFK_NOTE,
         "Static functions have other names, because the sources have other paths.",
         "Give the compiler the paths that the profiled build had, or run 'profkit remap'."},
    [PFK_RULE_STALE_FUNCTION] = {"stale-function", PFK_NOTE,
                                 "This function is among those that lose the most samples.",
                                 "Run 'profkit remap', best with --old-program."},
    [PFK_RULE_FLOW_IMBALANCE] =
        {"flow-imbalance", PFK_WARNING,
         "The counts of a hot function are far from conserving flow.",
         "Check that the profile is of this program; 'profkit infer' evens counts out."},
    [PFK_RULE_KIND_CHANGED] =
        {"kind-changed", PFK_ERROR,
         "The baseline differs in having contexts or probes, or in its kind of BOLT profile.",
         "Check the options with which the profile was made."},
    [PFK_RULE_EVENT_CHANGED] =
        {"event-changed", PFK_ERROR,
         "The baseline was sampled on another event, or only one of the two by a timer.",
         "Check how perf was run; a machine may lack the event or branch records."},
    [PFK_RULE_FLAGS_CHANGED] =
        {"flags-changed", PFK_WARNING,
         "The baseline differs in being flow-sensitive, partial, pre-inlined or bolted.",
         "Check the options with which the profile was made."},
    [PFK_RULE_LOW_SIMILARITY] =
        {"low-similarity", PFK_ERROR,
         "The profile is unlike the baseline. Without --min-similarity, this is only a warning.",
         "See what moved with 'profkit diff', and check the workload."},
    [PFK_RULE_TOTAL_COLLAPSED] =
        {"total-collapsed", PFK_ERROR, "The profile has under a tenth of the baseline's samples.",
         "Check that the recording ran to its end, and that all hosts were merged."},
    [PFK_RULE_HOT_VANISHED] = {"hot-vanished", PFK_WARNING,
                               "A function that was hot in the baseline has no samples.",
                               "Check that it was removed, and not missed by the workload."},
    [PFK_RULE_RENAMED] = {"renamed", PFK_NOTE, "A function has another name than in the baseline.",
                          "The two are compared as one function; 'profkit diff' shows the change."},
};

static const pfk_family_rules families[PFK_FAMILY_COUNT] = {
    [PFK_FAMILY_SAMPLE] = {PFK_RULE_COMPILER_REJECTS,
                           PFK_RULE_COMPILER_MISREADS,
                           pfk_audit_sample_content,
                           pfk_audit_sample_program,
                           {".afdo", ".prof", ".gcov"},
                           pfk_join_sample_programs,
                           .aligns_by_remap = true},
    [PFK_FAMILY_BOLT] = {PFK_RULE_BOLT_REJECTS, PFK_RULE_BOLT_MISREADS, pfk_audit_bolt,
                         .endings = {".fdata"}, .all_that_ran_is_hot = true,
                         .aligns_by_remap = true},
    [PFK_FAMILY_INSTR] = {PFK_RULE_COMPILER_REJECTS,
                          PFK_RULE_COMPILER_MISREADS,
                          pfk_audit_instr_content,
                          pfk_audit_instr_program,
                          {".profdata", ".proftext"},
                          pfk_join_instr_programs},
};

const pfk_family_rules *pfk_rules_of(const pfk_family *family)
{
    return &families[family->id];
}

const pfk_rule *pfk_rule_at(size_t index)
{
    return index < PFK_RULES ? &pfk_rules[index] : NULL;
}

const pfk_rule *pfk_rule_named(const char *name)
{
    for (const pfk_rule *rule = pfk_rules; rule < pfk_rules + PFK_RULES; rule++)
        if (!strcmp(rule->name, name))
            return rule;
    return NULL;
}

const char *pfk_severity_name(pfk_severity severity)
{
    return severity == PFK_ERROR ? "error" : severity == PFK_WARNING ? "warning" : "note";
}
