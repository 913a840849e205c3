// Reads arguments and writes results as JSON. The judge adds the student's code and a main function at the end. Few
// headers are used, so that the student's own names do not clash with the library's.
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace judge_driver {

extern "C" int judge_dup(int) __asm__("dup");
extern "C" int judge_dup2(int, int) __asm__("dup2");
static std::FILE *results;

// From here on, whatever the student prints goes to standard error. It runs before any global variable is made.
__attribute__((constructor(101))) static void divert_prints() {
    results = fdopen(judge_dup(1), "w");
    judge_dup2(2, 1);
    std::setvbuf(stdout, nullptr, _IOLBF, 1 << 12);
}

// The judge has already checked the input, so commas count as spaces.
static struct Input {
    std::string text;
    const char *at;
    Input() {
        char block[1 << 12];
        while (std::size_t count = std::fread(block, 1, sizeof block, stdin)) text.append(block, count);
        at = text.c_str();
    }
    char next() {
        while (*at && (*at == ',' || (unsigned char)*at <= ' ')) at++;
        return *at;
    }
    bool take(char sign) { return next() == sign && ++at; }
    unsigned long code_unit() { return std::strtoul(std::string((at += 4) - 4, 4).c_str(), nullptr, 16); }
} input;

template <class T> void read(std::vector<T> &);
template <class T> void read(std::optional<T> &);
template <class... T> void read(std::tuple<T...> &);
inline void read(long long &value) { input.next(), value = std::strtoll(input.at, const_cast<char **>(&input.at), 10); }
inline void read(int &value) { input.next(), value = std::strtol(input.at, const_cast<char **>(&input.at), 10); }
inline void read(double &value) { input.next(), value = std::strtod(input.at, const_cast<char **>(&input.at)); }
inline void read(bool &value) { value = input.next() == 't', input.at += value ? 4 : 5; }

inline void read(std::string &value) {
    for (input.take('"'); *input.at != '"';) {
        char c = *input.at++;
        if (c != '\\') {
            value += c;
        } else if ((c = *input.at++) != 'u') {
            value += c == 'b' ? '\b' : c == 'f' ? '\f' : c == 'n' ? '\n' : c == 'r' ? '\r' : c == 't' ? '\t' : c;
        } else {
            unsigned long point = input.code_unit();
            if (point >> 10 == 0x36 && input.at[0] == '\\' && input.at[1] == 'u') {
                input.at += 2;
                point = 0x10000 + ((point & 0x3FF) << 10) + (input.code_unit() & 0x3FF);
            }
            int more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
            value += char(more ? 0xFF80 >> more | point >> 6 * more : point);
            while (more--) value += char(0x80 | (point >> 6 * more & 0x3F));
        }
    }
    input.at++;
}

template <class T> T next() {
    T value{};
    judge_driver::read(value);
    return value;
}

template <class T> void read(std::vector<T> &values) {
    for (input.take('['); !input.take(']');) values.push_back(judge_driver::next<T>());
    // With no spare room, the sanitizers notice an index just past the end.
    values.shrink_to_fit();
}

template <class T> void read(std::optional<T> &value) {
    if (input.next() == 'n') input.at += 4;
    else value = judge_driver::next<T>();
}

template <class... T> void read(std::tuple<T...> &fields) {
    input.take('[');
    std::apply([](T &...field) { (judge_driver::read(field), ...); }, fields);
    input.take(']');
}

inline void put(const char *text) { std::fputs(text, results); }

template <class T> void write(const std::vector<T> &);
template <class T> void write(const std::optional<T> &);
template <class... T> void write(const std::tuple<T...> &);
template <class A, class B> void write(const std::pair<A, B> &);

inline void write(const std::string &value) {
    put("\"");
    for (unsigned char c : value) {
        if (c < ' ') std::fprintf(results, "\\u%04x", c);
        else std::fprintf(results, c == '"' || c == '\\' ? "\\%c" : "%c", c);
    }
    put("\"");
}

template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>> void write(T value) {
    if constexpr (std::is_same_v<T, bool>) put(value ? "true" : "false");
    else if constexpr (std::is_same_v<T, char>) judge_driver::write(std::string(1, value));
    else if constexpr (std::is_unsigned_v<T>) std::fprintf(results, "%llu", (unsigned long long)value);
    else if constexpr (std::is_integral_v<T>) std::fprintf(results, "%lld", (long long)value);
    else std::fprintf(results, __builtin_isfinite(value) ? "%.17g" : "{\"foreign\":\"%g\"}", (double)value);
}

template <class T> void write(const std::vector<T> &values) {
    const char *before = "";
    put("[");
    for (const T &value : values) put(std::exchange(before, ",")), judge_driver::write(value);
    put("]");
}

template <class T> void write(const std::optional<T> &value) { value ? judge_driver::write(*value) : put("null"); }

template <class... T> void write(const std::tuple<T...> &fields) {
    const char *before = "";
    put("[");
    std::apply([&](const T &...field) { ((put(std::exchange(before, ",")), judge_driver::write(field)), ...); }, fields);
    put("]");
}

template <class A, class B> void write(const std::pair<A, B> &fields) { judge_driver::write(std::tie(fields.first, fields.second)); }

// Each result is sent at once, so that after a crash the judge knows which call it was.
inline void end_line() { put("\n"), std::fflush(results); }

}  // namespace judge_driver
