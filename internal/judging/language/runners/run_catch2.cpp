// Lists the cases of Catch2, or runs one. Each innermost section is a part of its test case.
#define CATCH_CONFIG_RUNNER
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#include "catch2.h"
#include "judge_case.h"

#ifdef JUDGE_CATCH_3
#include <catch2/interfaces/catch_interfaces_registry_hub.hpp>
#include <catch2/interfaces/catch_interfaces_testcase.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
using ListenerBase = Catch::EventListenerBase;
using Handled = void;
#else
using ListenerBase = Catch::TestEventListenerBase;
using Handled = bool;
#endif

namespace {

Case *wanted;

std::string describe(const Catch::AssertionStats &stats) {
    const Catch::AssertionResult &result = stats.assertionResult;
    std::string text = result.hasExpression() ? std::string(result.getExpressionInMacro()) + "\n" : "";
    if (result.hasExpandedExpression()) text += "with expansion: " + result.getExpandedExpression() + "\n";
    if (result.getResultType() == Catch::ResultWas::ThrewException) text += "due to an unexpected exception:\n";
    if (result.getResultType() == Catch::ResultWas::DidntThrowException) text += "because no exception was thrown\n";
    for (const auto &info : stats.infoMessages) text += info.message + "\n";
    if (result.hasMessage() && text.find(std::string(result.getMessage())) == text.npos) text += std::string(result.getMessage());
    return text.substr(0, text.find_last_not_of('\n') + 1);
}

struct Listener : ListenerBase {
    using ListenerBase::ListenerBase;
    // The first of the open sections is the test case itself.
    std::vector<std::string> open;
    bool innermost = false;

    std::string path(const char *between) const {
        std::string joined;
        for (size_t i = 1; i < open.size(); i++) joined += (i > 1 ? between : "") + open[i];
        return joined;
    }

    void sectionStarting(const Catch::SectionInfo &section) override {
        open.push_back(Catch::trim(oneLine(section.name)));
        innermost = true;
        wanted->ran |= path("\t") == wanted->part;
    }

    void sectionEnded(const Catch::SectionStats &) override {
        if (innermost && open.size() > 1) wanted->notePart(path("\t"), path(", "));
        innermost = false;
        open.pop_back();
    }

    Handled assertionEnded(const Catch::AssertionStats &stats) override {
        if (!stats.assertionResult.isOk()) wanted->noteFailure(describe(stats));
        return Handled(true);
    }

#ifdef JUDGE_CATCH_3
    void testCaseEnded(const Catch::TestCaseStats &stats) override {
        wanted->skipped |= [](const auto &counts) {
            if constexpr (requires { counts.skipped; }) return counts.skipped > 0;
            return false;
        }(stats.totals.assertions);
    }
#endif
};

void list() {
    for (const auto &test : Catch::getRegistryHub().getTestCaseRegistry().getAllTests()) {
        const auto &info = test.getTestCaseInfo();
        if (!info.isHidden()) wanted->list(info.name, info.lineInfo.file);
    }
    wanted->ran = true;
}

std::string escaped(const std::string &name) {
    std::string spec;
    for (char c : name) spec += std::string(std::string("\\,[]\"~-").find(c) != spec.npos ? "\\" : "") + c;
    return spec;
}

}  // namespace

CATCH_REGISTER_LISTENER(Listener)

int main() {
    wanted = new Case;
    // What was printed before a crash is kept.
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    Catch::Session session;
    if (wanted->id.empty()) {
        list();
        wanted->finish();
    }
    std::vector<std::string> words = {"tests", "--out", "/dev/null", "--rng-seed", "1"};
    std::istringstream sections(wanted->part);
    for (std::string name; std::getline(sections, name, '\t');) words.insert(words.end(), {"--section", name});
    std::vector<const char *> args;
    for (const std::string &word : words) args.push_back(word.c_str());
    if (session.applyCommandLine(static_cast<int>(args.size()), args.data()) != 0) wanted->finish();
    Catch::ConfigData config = session.configData();
    config.testsOrTags = {escaped(wanted->id)};
    session.useConfigData(config);
    bool succeeded = session.run() == 0;
    wanted->ran &= succeeded;
    wanted->finish();
}
