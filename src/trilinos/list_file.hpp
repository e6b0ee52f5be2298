// A Teuchos parameter list in a file.
#pragma once

#include <string>

namespace Teuchos {
class ParameterList;
}

namespace plinthos {

/// Reads XML, or YAML if the name ends in .yaml or .yml. An InputError names the file.
Teuchos::ParameterList read_list_file(const std::string& path);

}  // namespace plinthos
