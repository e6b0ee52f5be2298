#include "amgx/syntax.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "exec/error.hpp"
#include "io/words.hpp"

namespace plinthos::amgx {
namespace {

using io::trimmed;
using Json = nlohmann::json;

constexpr int deepest_nesting = 16;

std::string word_of(const Json& value, const std::string& key) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number() || value.is_boolean()) return value.dump();
  throw InputError(text(io::excerpt(key), " must be a number or a name, not ", value.type_name()));
}

std::string scope_of(const Json& object, const std::string& unnamed) {
  return object.contains("scope") ? word_of(object["scope"], "scope") : unnamed;
}

/// `path` leads to the object from the top, for messages.
void read_object(const Json& object, const std::string& scope, const std::string& path,
                 Config& config) {
  for (const auto& [key, value] : object.items()) {
    if (key == "config_version" || key == "scope" || (key == "solver" && !path.empty())) continue;
    std::string inner = default_scope;
    try {
      if (value.is_object()) {
        if (!value.contains("solver"))
          throw InputError(text("the object ", io::excerpt(key), " needs a member \"solver\""));
        inner = scope_of(value, text(scope, "_sub_", key));
      }
      config.set(scope, key, word_of(value.is_object() ? value["solver"] : value, key), inner);
    } catch (const InputError& error) {
      throw InputError(text(path.empty() ? "at the top level" : "in " + path, ": ", error.what()));
    }
    if (value.is_object()) read_object(value, inner, text(path, '/', key), config);
  }
}

struct Pair {
  std::string scope = default_scope;
  std::string key;
  std::string inner_scope = default_scope;
  std::string word;
};

/// A stray character would name another scope, whose keys nothing reads.
void check_scope_name(const std::string& name) {
  const auto is_plain = [](char c) { return c > ' ' && c <= '~' && c != '"' && c != '\''; };
  if (std::all_of(name.begin(), name.end(), is_plain)) return;
  throw InputError(
      text("expected a scope's name, without spaces or quotes, found ", io::excerpt(name)));
}

Pair parse_pair(const std::string& item) {
  const std::size_t equals = item.find('=');
  if (equals == std::string::npos)
    throw InputError(text("expected key=value, found ", io::excerpt(item)));
  Pair pair;
  pair.key = trimmed(item.substr(0, equals));
  pair.word = trimmed(item.substr(equals + 1));
  if (const std::size_t colon = pair.key.find(':'); colon != std::string::npos) {
    pair.scope = trimmed(pair.key.substr(0, colon));
    pair.key = trimmed(pair.key.substr(colon + 1));
  }
  if (const std::size_t open = pair.key.find('(');
      open != std::string::npos && pair.key.back() == ')') {
    pair.inner_scope = trimmed(pair.key.substr(open + 1, pair.key.size() - open - 2));
    pair.key = trimmed(pair.key.substr(0, open));
  }
  if (pair.scope.empty() || pair.inner_scope.empty() || pair.word.empty())
    throw InputError(text("a scope or the value is missing in ", io::excerpt(item)));
  check_scope_name(pair.scope);
  check_scope_name(pair.inner_scope);
  return pair;
}

/// Gives a pair of the first version today's spelling.
void modernize(Pair& pair) {
  if (pair.key == "smoother_weight") pair.key = "relaxation_factor";
  if (pair.key == "min_block_rows") pair.key = "min_coarse_rows";
  if (pair.word == "JACOBI" || pair.word == "JACOBI_NO_CUSP") pair.word = "BLOCK_JACOBI";
}

void take_pair(Pair pair, int& version, Config& config) {
  if (pair.key == "config_version") {
    if (pair.word != "1" && pair.word != "2")
      throw InputError(text("config_version must be 1 or 2, not ", io::excerpt(pair.word)));
    version = pair.word == "1" ? 1 : 2;
    return;
  }
  if (version == 1 && (pair.scope != default_scope || pair.inner_scope != default_scope))
    throw InputError("scopes need config_version=2 before them");
  modernize(pair);
  config.set(pair.scope, pair.key, pair.word, pair.inner_scope);
}

}  // namespace

void read_json(std::string_view content, Config& config) {
  const auto check_depth = [](int depth, Json::parse_event_t, Json&) {
    if (depth > deepest_nesting)
      throw InputError(text("it nests deeper than the limit of ", deepest_nesting));
    return true;
  };
  Json top;
  try {
    top = Json::parse(content, check_depth, true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string said = error.what();  // after its code, in brackets
    throw InputError(
        text("it is not valid JSON: ", io::printable(said.substr(said.find(' ') + 1, 300))));
  }
  if (!top.is_object()) throw InputError("the top level must be a JSON object");
  read_object(top, scope_of(top, default_scope), "", config);
}

int read_pairs(std::string_view content, int earlier_version, Config& config) {
  int version = earlier_version;
  int number = 0;
  for (std::string& line : io::split(content, '\n')) {
    ++number;
    try {
      if (trimmed(line).find('\r') != std::string::npos)
        throw InputError("lines end in CR alone; save it with LF or CRLF");
      line.erase(std::min(line.find('#'), line.size()));
      std::replace(line.begin(), line.end(), ';', ',');
      for (const std::string& item : io::split(line, ',')) {
        if (!trimmed(item).empty()) take_pair(parse_pair(trimmed(item)), version, config);
      }
    } catch (const InputError& error) {
      throw InputError(text("line ", number, ": ", error.what()));
    }
  }
  return version;
}

}  // namespace plinthos::amgx
