// An AMGX configuration: values by scope and key.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "amgx/keys.hpp"

namespace plinthos::amgx {

inline const std::string default_scope = "default";

class Config {
 public:
  /// Takes in JSON or key=value text, which overrides what was set. An InputError names `source`
  /// and the place in it, and leaves the configuration as it was.
  void add(std::string_view content, const std::string& source);
  /// Sets one key. A solver takes its own keys from `inner_scope`.
  void set(const std::string& scope, const std::string& key, const std::string& word,
           const std::string& inner_scope = default_scope);

  /// Takes one key's value from `other`, if it is set there. Returns whether that was a change.
  bool adopt(const Config& other, const std::string& scope, const std::string& key);

  /// What was set, in key=value form.
  std::string describe() const;

 private:
  friend class Scope;
  struct Entry {
    Value value;
    std::string inner_scope;
  };

  std::map<std::pair<std::string, std::string>, Entry> entries_;
  int version_ = 1;
};

/// One scope of a configuration, which it borrows. An unset key has AMGX's default: scopes inherit
/// nothing.
class Scope {
 public:
  explicit Scope(const Config& config, std::string name = default_scope)
      : config_(&config), name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  bool has(const std::string& key) const { return find(key) != nullptr; }
  double real(const std::string& key) const { return std::get<double>(value(key)); }
  int integer(const std::string& key) const { return static_cast<int>(real(key)); }
  bool flag(const std::string& key) const { return real(key) != 0; }
  const std::string& word(const std::string& key) const {
    return std::get<std::string>(value(key));
  }
  /// The scope of the solver that this key names.
  Scope inner(const std::string& key) const;

 private:
  const Config::Entry* find(const std::string& key) const;
  const Value& value(const std::string& key) const;

  const Config* config_;
  std::string name_;
};

}  // namespace plinthos::amgx
