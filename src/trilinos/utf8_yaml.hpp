#pragma once

#include <Teuchos_ParameterList.hpp>

#include <string>

namespace plinthos {

/// Teuchos's reader of YAML, which knows only ASCII, made to take UTF-8 in comments, keys and
/// strings.
Teuchos::ParameterList read_utf8_yaml(const std::string& content);

}  // namespace plinthos
