#pragma once

#include <string>

#include "policy/options.hpp"

namespace plinthos::driver {

/// The Teuchos parameter list that sets these options. A comment names what no parameter can set.
std::string parameter_xml(const Options& options);

}  // namespace plinthos::driver
