// SPDX-License-Identifier: GPL-3.0-or-later
#include "common/harness.h"

#include <regex.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace bench {
namespace {

class selection
{
public:
    selection(int argc, char** argv)
    {
        std::string filter = "^";
        for (int i = 1; i < argc; i += 2) {
            const std::string flag = argv[i];
            if (i + 1 == argc || (flag != "--only" && flag != "--filter" && flag != "--from"))
                throw std::invalid_argument(
                    "the options are --only SECTION,... --filter REGEX and --from INDEX");
            if (flag == "--only")
                d_sections = std::string(",") + argv[i + 1] + ",";
            else if (flag == "--filter")
                filter = argv[i + 1];
            else
                d_first = std::stoul(argv[i + 1]);
        }
        if (regcomp(&d_filter, filter.c_str(), REG_EXTENDED | REG_NOSUB) != 0)
            throw std::invalid_argument("--filter " + filter + " is not a regular expression");
    }
    selection(const selection&) = delete;
    selection& operator=(const selection&) = delete;
    ~selection() { regfree(&d_filter); }

    bool includes(std::size_t index, const benchmark& item) const
    {
        if (index < d_first)
            return false;
        if (!d_sections.empty() && d_sections.find("," + item.section + ",") == std::string::npos)
            return false;
        // Most ratios need a ceiling, so no filter removes one.
        const std::string label = item.section + " " + item.name + " " + item.who;
        return item.section == "ceilings" || regexec(&d_filter, label.c_str(), 0, nullptr, 0) == 0;
    }

private:
    std::string d_sections;
    regex_t d_filter{};
    std::size_t d_first = 0;
};

std::string quote(const std::string& text)
{
    std::string quoted = "\"";
    for (const char letter : text) {
        if (letter == '"' || letter == '\\')
            quoted += '\\';
        quoted += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    return quoted + '"';
}

std::string to_json(const figures& values)
{
    std::ostringstream text;
    const char* separator = "";
    for (const auto& [name, value] : values) {
        if (!std::isfinite(value))
            throw std::runtime_error(name + " is not a finite number");
        text << separator << quote(name) << ':' << value;
        separator = ",";
    }
    return "{" + text.str() + "}";
}

void print_line(FILE* stream, const benchmark& item, const char* key, const std::string& value)
{
    std::fprintf(stream, "{\"section\":%s,\"name\":%s,\"who\":%s,\"%s\":%s}\n",
                 quote(item.section).c_str(), quote(item.name).c_str(), quote(item.who).c_str(),
                 key, value.c_str());
    std::fflush(stream);
}

/// GNU Radio logs to standard output, so send that to standard error and keep the original.
FILE* take_standard_output()
{
    FILE* stream = fdopen(dup(STDOUT_FILENO), "w");
    if (stream == nullptr || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        throw std::runtime_error("cannot write to standard output");
    return stream;
}

} // namespace

int run_suite(int argc, char** argv, const std::function<suite()>& make_suite,
              const run_policy& policy)
try {
    const selection chosen(argc, argv);
    FILE* results = take_standard_output();
    const suite cases = make_suite();
    for (std::size_t index = 0; index < cases.size(); ++index) {
        const benchmark& item = cases[index];
        if (!chosen.includes(index, item))
            continue;
        // Announced first, so that a crash or a hang can be laid to its case.
        print_line(results, item, "begin", std::to_string(index));
        alarm(policy.seconds_per_case);
        try {
            print_line(results, item, "figures", to_json(item.measure()));
        } catch (const std::exception& failure) {
            print_line(results, item, "error", quote(failure.what()));
            if (!policy.can_continue())
                _exit(1);
        }
    }
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s: %s\n", argv[0], failure.what());
    return 2;
}

double quantile(std::vector<double> values, double share)
{
    if (values.empty())
        throw std::runtime_error("nothing was measured");
    std::sort(values.begin(), values.end());
    const auto rank = static_cast<std::size_t>(std::ceil(share * values.size()));
    return values[std::max<std::size_t>(rank, 1) - 1];
}

double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

double now()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

void sleep_until(double time)
{
    std::this_thread::sleep_for(std::chrono::duration<double>(time - now()));
}

} // namespace bench
