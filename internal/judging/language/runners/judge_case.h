// What the runners of GoogleTest and Catch2 share. unitcase.go describes how a runner talks to the judge.
#include <cstdio>
#include <fcntl.h>
#include <iostream>
#include <string>
#include <unistd.h>

namespace {

char request[1 << 16];

// This runs before the constructors of the solution's global variables.
__attribute__((constructor(101))) void readRequest() {
    for (ssize_t got, size = 0; (got = read(0, request + size, sizeof request - 1 - size)) > 0;) size += got;
    dup2(open("/dev/null", O_RDONLY), 0);
}

std::string oneLine(std::string text) {
    for (char &c : text) {
        if (c >= 0 && c < ' ') c = ' ';
    }
    return text;
}

struct Case {
    std::string id, part, proof = "passed", parts, failures;
    bool ran = false, failed = false, skipped = false;
    int partCount = 0;

    Case() {
        id = request;
        if (size_t at = id.find('\n'); at != id.npos) proof = id.substr(at + 1), id.resize(at);
        if (size_t at = id.find('\t'); at != id.npos) part = id.substr(at + 1), id.resize(at);
    }

    void list(const std::string &id, const std::string &file) {
        std::printf("\n\x1f%s\x1f%s\x1f%s\n", oneLine(id).c_str(), oneLine(id).c_str(), oneLine(file).c_str());
    }

    void notePart(const std::string &id, const std::string &name) {
        const int maxParts = 100;
        std::string line = "\x1f" + id + "\x1f" + oneLine(name.substr(0, 100)) + "\n";
        if (parts.find(line) == parts.npos && partCount++ <= maxParts) parts += line;
    }

    void noteFailure(const std::string &message) {
        const size_t enough = 8 << 10;
        if (failures.size() < enough) failures += (failed ? "\n\n" : "") + message;
        failed = true;
    }

    [[noreturn]] void finish() {
        std::string text = (failed ? "failed" : skipped ? "skipped" : ran ? proof : "missing") + "\n" + parts + failures;
        std::cout.flush();
        std::fflush(nullptr);
        int file = open("/tmp/.judge-result", O_WRONLY | O_CREAT | O_TRUNC, 0644);
        _exit(write(file, text.data(), text.size()) < 0);
    }
};

}  // namespace
