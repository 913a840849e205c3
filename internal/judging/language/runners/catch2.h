// Every file of the tests begins with this, so that it can be precompiled. The tests' own includes of Catch2 then add
// nothing, whichever version they were written for.
#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#define JUDGE_CATCH_3
using Catch::Approx;
#else
#include <catch2/catch.hpp>
namespace Catch {
using Detail::Approx;
namespace Matchers {
using Impl::MatcherBase;
inline StdString::ContainsMatcher ContainsSubstring(const std::string &text, CaseSensitive::Choice choice = CaseSensitive::Yes) { return Contains(text, choice); }
}
}
#endif
