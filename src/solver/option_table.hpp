// The name, range and help of every option. Validation and docs/parameters.md come from here.
#pragma once

#include <string>
#include <vector>

#include "solver/option_row.hpp"

namespace plinthos {

/// The rows, in the order in which they take effect: where two set one member, the later wins.
const std::vector<OptionRow>& option_table();

/// The keys of Belos's stock managers that change nothing here. They take any value, and come with
/// Belos's defaults.
const std::vector<std::pair<std::string, OptionValue>>& ignored_keys();

/// The text of docs/parameters.md.
std::string parameter_reference();

}  // namespace plinthos
