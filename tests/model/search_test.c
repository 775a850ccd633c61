#include "tests/support/profiles.h"

#include <profkit/profkit.h>

static const char *const symbols[] = {
    "plain",
    "plain.__uniq.12",
    "local.llvm.7",
    "dir/a.c;counted",
    "numbered/a.c/1(*2)",
    "_ZN3lib5table4findEi",
    "_ZNK3lib5table4findEc",
    "_ZN5other4findEv",
    "_Z4sortIiEvPT_",
    "_Z4sortIcEvPT_",
    "_ZN3lib4nameB5cxx11Ev",
    "_ZN12_GLOBAL__N_16hiddenEv",
    "_ZN3lib5tablelsEi",
    "_ZN3lib5tableclEi",
    "_ZL5stepsj.__uniq.34",
    "_ZN4core3ptr4read17h0123456789abcdefE",
    "_ZN3lib4seekEPKcRKNS_3boxIKiEE",
    "_RNvMs1_Csluf5kbnUJ7i_3dogNtB5_5Timer5watch",
    "_RNvXCsluf5kbnUJ7i_3dogNtB2_5TimerNtB2_4Stop4halt",
    "_RINvCsluf5kbnUJ7i_3dog4barkxEB2_",
};

static const struct {
    const char *typed, *found;
} cases[] = {
    {"plain", "plain"},
    {"plain.__uniq.12", "plain.__uniq.12"},
    {"local", "local.llvm.7"},
    {"counted", "dir/a.c;counted"},
    {"numbered", "numbered/a.c/1(*2)"},
    {"inlinee", "inlinee"},
    {"15822663052811949562", "main"},
    {"find", "_ZN3lib5table4findEi _ZN5other4findEv _ZNK3lib5table4findEc"},
    {"table::find", "_ZN3lib5table4findEi _ZNK3lib5table4findEc"},
    {"lib::table::find(int)", "_ZN3lib5table4findEi"},
    {"find( char )", "_ZNK3lib5table4findEc"},
    {"lib::table::find(char) const", "_ZNK3lib5table4findEc"},
    {"sort", "_Z4sortIcEvPT_ _Z4sortIiEvPT_"},
    {"sort<int>", "_Z4sortIiEvPT_"},
    {"sort(char *)", "_Z4sortIcEvPT_"},
    {"void sort<int>(int*)", "_Z4sortIiEvPT_"},
    {"lib::name", "_ZN3lib4nameB5cxx11Ev"},
    {"hidden", "_ZN12_GLOBAL__N_16hiddenEv"},
    {"(anonymous namespace)::hidden()", "_ZN12_GLOBAL__N_16hiddenEv"},
    {"table::operator<<", "_ZN3lib5tablelsEi"},
    {"operator()", "_ZN3lib5tableclEi"},
    {"steps", "_ZL5stepsj.__uniq.34"},
    {"steps(unsigned int) [clone .__uniq.34]", "_ZL5stepsj.__uniq.34"},
    {"ptr::read", "_ZN4core3ptr4read17h0123456789abcdefE"},
    {"::lib::name", "_ZN3lib4nameB5cxx11Ev"},
    {"seek(const char *, const lib::box<const int> &)", "_ZN3lib4seekEPKcRKNS_3boxIKiEE"},
    {"Timer::watch", "_RNvMs1_Csluf5kbnUJ7i_3dogNtB5_5Timer5watch"},
    {"dog::Timer::halt", "_RNvXCsluf5kbnUJ7i_3dogNtB2_5TimerNtB2_4Stop4halt"},
    {"Stop::halt", "_RNvXCsluf5kbnUJ7i_3dogNtB2_5TimerNtB2_4Stop4halt"},
    {"<dog::Timer as dog::Stop>::halt", "_RNvXCsluf5kbnUJ7i_3dogNtB2_5TimerNtB2_4Stop4halt"},
    {"bark", "_RINvCsluf5kbnUJ7i_3dog4barkxEB2_"},
    {"dog::bark::<i64>", "_RINvCsluf5kbnUJ7i_3dog4barkxEB2_"},
    {"plian", "there is no function 'plian'; did you mean 'plain'?"},
    {"table::fnd", "there is no function 'table::fnd'; did you mean 'lib::table::find(int)'?"},
    {"ind", "there is no function 'ind'; did you mean 'lib::table::find(int)'?"},
    {"_ZN5other4findEi",
     "there is no function '_ZN5other4findEi'; did you mean '_ZN5other4findEv'?"},
    {"unheard_of", "there is no function 'unheard_of'"},
    {"", "there is no function ''"},
};

TEST_LOOP(a_typed_name_finds_its_functions, sizeof cases / sizeof *cases)
{
    const char *text = "main:2:1\n 1: inlinee:1\n  1: 1\n";
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++)
        text = formatted("%s%s:1:1\n 1: 1\n", text, symbols[i]);
    pfk_name names[4];
    size_t count;
    pfk_error err;
    const char *found = "";
    if (!pfk_profile_search(profile_from(text), cases[_i].typed, names, 4, &count, &err))
        found = err.cause;
    for (size_t i = 0; i < count; i++)
        found = formatted("%s%s%.*s", found, i ? " " : "", (int)names[i].size, names[i].string);
    ck_assert_str_eq(found, cases[_i].found);
} END_TEST
