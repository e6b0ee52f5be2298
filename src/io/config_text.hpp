// The text of a configuration or a parameter list, which is read whole.
#pragma once

#include <string>
#include <string_view>

namespace plinthos::io {

/// A file or a pipe that is not empty, up to just beyond the limit of `checked_config_text`.
std::string read_config_file(const std::string& path);

/// The text without its byte-order mark. Throws an InputError if it is too long, or is not text.
std::string_view checked_config_text(std::string_view content);

}  // namespace plinthos::io
