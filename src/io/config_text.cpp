#include "io/config_text.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "exec/error.hpp"
#include "io/words.hpp"

namespace plinthos::io {
namespace {

constexpr std::size_t most_bytes = 1 << 20;

}  // namespace

std::string read_config_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string content(most_bytes + 1, '\0');
  if (!file || file.read(content.data(), static_cast<std::streamsize>(content.size())).bad())
    throw InputError(text("cannot read ", path, ": ", std::strerror(errno)));
  content.resize(file.gcount());
  if (content.find_first_not_of(" \t\r\n") == std::string::npos)
    throw InputError(text(path, ": the file is empty"));
  return content;
}

std::string_view checked_config_text(std::string_view content) {
  if (content.size() > most_bytes)
    throw InputError(text("it is longer than the limit of ", most_bytes, " bytes"));
  if (content.find('\0') != std::string_view::npos)
    throw InputError("it holds a zero byte; save it as ASCII or UTF-8");
  return without_byte_order_mark(content);
}

}  // namespace plinthos::io
