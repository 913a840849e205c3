// Lists the cases of GoogleTest, or runs one.
#include "googletest.h"
#include "judge_case.h"

// The tests' own main, if they have one. It may set up an environment.
int judge_tests_main(int, char **) __attribute__((weak));
int judge_tests_main() __attribute__((weak));

namespace {

struct Listener : testing::EmptyTestEventListener {
    Case wanted;

    void OnTestProgramStart(const testing::UnitTest &all) override {
        if (!wanted.id.empty()) return;
        for (int i = 0; i < all.total_test_suite_count(); i++) {
            for (int j = 0; j < all.GetTestSuite(i)->total_test_count(); j++) {
                const testing::TestInfo &test = *all.GetTestSuite(i)->GetTestInfo(j);
                wanted.list(std::string(test.test_suite_name()) + "." + test.name(), test.file());
            }
        }
        wanted.ran = true;
        wanted.finish();
    }

    void OnTestPartResult(const testing::TestPartResult &result) override {
        if (result.failed()) wanted.noteFailure(result.summary());
    }

    void OnTestEnd(const testing::TestInfo &test) override {
        wanted.ran = true;
        wanted.skipped |= test.result()->Skipped();
    }

    void OnTestProgramEnd(const testing::UnitTest &all) override {
        wanted.failed |= !all.Passed();
        wanted.finish();
    }
};

}  // namespace

int main(int, char **argv) {
    auto *listener = new Listener;
    auto &listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(listener);
    testing::GTEST_FLAG(filter) = listener->wanted.id;
    // An exception then ends the run as it does any program, and its line can be found.
    testing::GTEST_FLAG(catch_exceptions) = false;
    // What was printed before a crash is kept.
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    int argc = 1;
    if (auto own = static_cast<int (*)(int, char **)>(judge_tests_main)) own(argc, argv);
    if (auto own = static_cast<int (*)()>(judge_tests_main)) own();
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
