// SPDX-License-Identifier: GPL-3.0-or-later

#include "catalog.h"

#include <sstream>

namespace gr::cureduce {

std::vector<npp_function> npp_family(const std::string& family, const std::string& suffixes,
                                     const keywords& options, const std::vector<int>& ports,
                                     std::optional<sample_type> out)
{
    std::vector<npp_function> all;
    std::istringstream words(suffixes);
    for (std::string suffix; words >> suffix;) {
        const std::string types = suffix.substr(0, suffix.find('_'));
        const std::size_t second = types.find_first_of("136", types.find_first_of("usf"));
        const sample_type in = parse_sample_type(types.substr(0, second));
        const bool has_second = second != std::string::npos;
        all.push_back({"npps" + family, in,
                       has_second ? parse_sample_type(types.substr(second)) : out.value_or(in),
                       std::nullopt, options, ports});
        all.back().name += "_" + suffix;
    }
    return all;
}

std::vector<npp_equivalent> npp_functions()
{
    std::vector<npp_equivalent> all;
    for (const catalog_entry& entry : catalog()) {
        for (const npp_function& function : entry.npp) {
            all.push_back({function.name, entry.name, function.options, function.ports});
            keywords& given = all.back().options;
            given["dtype"] = name_of(function.dtype);
            if (function.dtype_b)
                given["dtype_b"] = name_of(*function.dtype_b);
            if (entry.find("out"))
                given["out"] = name_of(function.out);
            for (int port = 0; function.ports.empty() && port < int(entry.ports.size()); ++port)
                all.back().ports.push_back(port);
        }
    }
    return all;
}

} // namespace gr::cureduce
