#pragma once

#include <string>

#include "policy/options.hpp"

namespace plinthos::driver {

/// The options from an XML file, or a YAML file if its name ends in .yaml or .yml. It holds a
/// solver's list or a flat one. An InputError names the file. The first rank names what is not
/// applied.
Options read_parameter_file(const std::string& path);

}  // namespace plinthos::driver
