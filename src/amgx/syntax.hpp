// The two forms in which a configuration is written. An InputError names the place.
#pragma once

#include "amgx/config.hpp"

namespace plinthos::amgx {

void read_json(std::string_view content, Config& config);

/// Reads `[scope:]key[(inner scope)]=value` items. Returns the version in force after them.
int read_pairs(std::string_view content, int earlier_version, Config& config);

}  // namespace plinthos::amgx
