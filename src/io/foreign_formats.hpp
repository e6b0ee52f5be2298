// The formats that Plinthos knows by sight and does not read.
#pragma once

#include <string>
#include <string_view>

namespace plinthos::io {

/// If a file that starts with `head` has such a format, throws an InputError that names it and says
/// how to convert it.
void refuse_foreign_format(const std::string& path, std::string_view head);

}  // namespace plinthos::io
