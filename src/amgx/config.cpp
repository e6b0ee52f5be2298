#include "amgx/config.hpp"

#include <cstring>

#include "amgx/syntax.hpp"
#include "exec/error.hpp"
#include "io/config_text.hpp"

namespace plinthos::amgx {

void Config::add(std::string_view content, const std::string& source) {
  Config merged = *this;
  try {
    content = io::checked_config_text(content);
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

bool Config::adopt(const Config& other, const std::string& scope, const std::string& key) {
  const auto theirs = other.entries_.find({scope, key});
  if (theirs == other.entries_.end()) return false;
  const auto [mine, is_new] = entries_.insert(*theirs);
  return std::exchange(mine->second, theirs->second).value != theirs->second.value || is_new;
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
