#include "amgx/config.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "amgx/syntax.hpp"
#include "exec/error.hpp"

namespace plinthos::amgx {

void Config::add(std::string_view content, const std::string& source) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  Config merged = *this;
  try {
    if (content.size() > most_bytes)
      throw InputError(text("it is longer than the limit of ", most_bytes, " bytes"));
    if (content.find('\0') != std::string_view::npos)
      throw InputError("it holds a zero byte; save it as ASCII or UTF-8");
    if (content.substr(0, 3) == byte_order_mark) content.remove_prefix(3);
    const std::size_t first = content.find_first_not_of(" \t\r\n");
    const bool is_json = first < content.size() && std::strchr("{[/", content[first]) != nullptr;
    if (is_json) read_json(content, merged);
    merged.version_ = is_json ? 2 : read_pairs(content, version_, merged);
  } catch (const InputError& error) {
    throw InputError(text(source, ": ", error.what()));
  }
  *this = std::move(merged);
}

void Config::set(const std::string& scope, const std::string& key, const std::string& word,
                 const std::string& inner_scope) {
  Value value = parse_value(key, word);
  if (inner_scope != default_scope && !names_solver(key))
    throw InputError(text("only a solver can open a scope, and ", key, " is none"));
  if (key == "block_format" && scope != default_scope)
    throw InputError("block_format belongs at the top level, outside any scope");
  entries_[{scope, key}] = {std::move(value), inner_scope};
}

std::string Config::describe() const {
  std::string lines = "config_version=2\n";
  for (const auto& [place, entry] : entries_) {
    lines += text(place.first, ':', place.second,
                  entry.inner_scope == default_scope ? "" : '(' + entry.inner_scope + ')', '=',
                  std::visit([](const auto& value) { return text(value); }, entry.value), '\n');
  }
  return lines;
}

std::string read_config_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string content(Config::most_bytes + 1, '\0');
  if (!file || file.read(content.data(), static_cast<std::streamsize>(content.size())).bad())
    throw InputError(text("cannot read ", path, ": ", std::strerror(errno)));
  content.resize(file.gcount());
  if (content.find_first_not_of(" \t\r\n") == std::string::npos)
    throw InputError(text(path, ": the file is empty"));
  return content;
}

Scope Scope::inner(const std::string& key) const {
  return Scope(*config_, has(key) ? find(key)->inner_scope : default_scope);
}

const Config::Entry* Scope::find(const std::string& key) const {
  const auto found = config_->entries_.find({name_, key});
  return found != config_->entries_.end() ? &found->second : nullptr;
}

const Value& Scope::value(const std::string& key) const {
  return has(key) ? find(key)->value : default_value(key);
}

}  // namespace plinthos::amgx
