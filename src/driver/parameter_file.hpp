#pragma once

#include <string>

#include "policy/options.hpp"

namespace plinthos::driver {

/// The options from an XML file, or a YAML file if its name ends in .yaml or .yml. An InputError
/// names the file. The first rank names MueLu's options that Plinthos lacks.
Options read_parameter_file(const std::string& path);

}  // namespace plinthos::driver
