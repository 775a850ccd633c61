#include "base/text/demangle.h"
#include "tests/support/test.h"

/* NULL if the symbol is refused. */
static const char *demangled(const char *symbol, pfk_demangling detail)
{
    pfk_buffer text = {0};
    pfk_put_char(&text, '>');
    bool done = pfk_put_demangled(&text, symbol, strlen(symbol), detail);
    ck_assert(done || text.size == 1);
    pfk_put_char(&text, '\0');
    kept(text.data);
    return done ? text.data + 1 : NULL;
}

static const struct {
    const char *symbol, *signature, *name;
} cases[] = {
    {"_ZNK2ns1A1fIiEEvc", "void ns::A::f<int>(char) const", "ns::A::f<int>"},
    {"_Z1fv.cold", "f() [clone .cold]", "f"},
    {"_ZL1fv.__uniq.123", "f() [clone .__uniq.123]", "f"},
    {"_ZL1fi/a.cc/1", "f(int)", "f"},
    {"_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write", "core::fmt::write"},
    {"_ZN3std2io4read17h0123456789abcdefE.llvm.42", "std::io::read", "std::io::read"},
    {"_RNvNtCs1234_7mycrate3foo3bar", "mycrate::foo::bar", "mycrate::foo::bar"},
#ifdef PFK_LLVM_DEMANGLER
    {"_Z5halveITk5SmalliET_S0_", "int halve<int>(int)", "halve<int>"},
    {"_Z5twiceIiET_S0_Q5SmallIS0_E", "int twice<int>(int) requires Small<int>", "twice<int>"},
    {"_Z5timesITnDaLi3EEii", "int times<3>(int)", "times<3>"},
    {"_ZN12_GLOBAL__N_11AclITk5SmalliEEmT_",
     "unsigned long (anonymous namespace)::A::operator()<int>(int)",
     "(anonymous namespace)::A::operator()<int>"},
    {"_ZZ5timesITnDaLi3EEiiENKUlvE_clEv", "int times<3>(int)::'lambda'()::operator()() const",
     "times<3>(int)::'lambda'()::operator()"},
    {"_ZlsITk5SmalliEbT_1A", "bool operator<<<int>(int, A)", "operator<<<int>"},
#endif
    {"f"},
    {""},
    {"_Z"},
    {"_Z9short"},
    {"_Reset"},
    {"_GLOBAL__I_a"},
};

TEST_LOOP(symbols_are_demangled_or_refused, PFK_COUNT_OF(cases))
{
    ck_assert_pstr_eq(demangled(cases[_i].symbol, PFK_DEMANGLE_SIGNATURE), cases[_i].signature);
    ck_assert_pstr_eq(demangled(cases[_i].symbol, PFK_DEMANGLE_NAME), cases[_i].name);
} END_TEST

TEST(long_names_are_demangled)
{
    char *name = repeated("x", 5000);
    ck_assert_pstr_eq(demangled(formatted("_Z5000%sv", name), PFK_DEMANGLE_NAME), name);
} END_TEST

TEST(deep_and_exponential_symbols_are_refused)
{
    ck_assert_ptr_null(
        demangled(formatted("_Z1f%s", repeated("1AI", 2700)), PFK_DEMANGLE_SIGNATURE));
    ck_assert_ptr_null(demangled(formatted("_Z1f%si", repeated("P", 1 << 20)), PFK_DEMANGLE_NAME));
    char *symbol = "_Z1f1AIiiE";
    for (const char *id = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *id; id++)
        symbol = formatted("%sS_IS%c_S%c_E", symbol, *id, *id);
    ck_assert_ptr_null(demangled(symbol, PFK_DEMANGLE_SIGNATURE));
} END_TEST
