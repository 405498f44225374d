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
        std::vector<sample_type> types;
        for (std::string rest = suffix.substr(0, suffix.find('_')); !rest.empty();) {
            const std::size_t next = rest.find_first_of("136", rest.find_first_of("usf"));
            types.push_back(parse_sample_type(rest.substr(0, next)));
            rest.erase(0, next);
        }
        // A complex type after a real one can only be a second input's.
        const bool has_b = types.size() == 3 || (!is_complex(types[0]) && is_complex(types.back()));
        all.push_back({"npps" + family, types[0], out.value_or(types.back()),
                       has_b ? std::optional(types[1]) : std::nullopt, options, ports});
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
