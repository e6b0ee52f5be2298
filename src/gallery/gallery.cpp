#include "gallery/gallery.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>

#include "exec/error.hpp"
#include "gallery/models.hpp"
#include "io/number.hpp"
#include "io/words.hpp"

namespace plinthos::gallery {
namespace {

struct Parameter {
  const char* name;
  double value;  ///< the default, until a spec sets it
  double least;
  double most;
  bool is_whole = false;

  void set(const std::string& word) {
    value = io::to_real(word).value_or(NAN);
    if (least <= value && value <= most && (!is_whole || value == std::floor(value))) return;
    throw InputError(text(name, " must be a ", is_whole ? "whole " : "", "number from ",
                          std::setprecision(10), least, " to ", most, ", not '", word, "'"));
  }
  int whole() const { return static_cast<int>(value); }
};

using Keywords = std::vector<Parameter>;

struct Family {
  const char* name;
  int least_size;
  Keywords keywords;
  Model (*make)(int n, const Keywords& k);
};

// The limits on size and length keep every node's number within 64 bits.
constexpr int largest_size = 100000;

std::vector<Family> families() {
  using K = const Keywords&;
  return {
      {"poisson7", 1, {}, [](int n, K) { return poisson7(n); }},
      {"poisson27", 1, {}, [](int n, K) { return poisson27(n); }},
      {"rotated",
       1,
       {{"epsilon", 0.01, 0, 1e30}, {"degrees", 30, -360, 360}},
       [](int n, K k) { return rotated(n, k[0].value, k[1].value); }},
      {"reservoir",
       1,
       {{"decades", 4, 0, 100}, {"patch", 4, 1, 1e9, true}, {"vertical", 25, 0, 1e30}},
       [](int n, K k) { return reservoir(n, k[0].value, k[1].whole(), k[2].value); }},
      {"tetrahedra",
       1,
       {{"jitter", 0.4, 0, 1}, {"window", 4096, 1, 1e18, true}},
       [](int n, K k) { return tetrahedra(n, k[0].value, static_cast<GlobalIndex>(k[1].value)); }},
      {"convection",
       1,
       {{"diffusion", 1e-3, 1e-30, 1e30}},
       [](int n, K k) { return convection(n, k[0].value); }},
      {"elasticity",
       2,
       {{"poisson", 0.3, -0.99, 0.499999999}, {"decades", 1, 0, 100}, {"length", 1, 1, 1000, true}},
       [](int n, K k) { return elasticity(n, k[0].value, k[1].value, k[2].whole()); }},
      {"euler",
       1,
       {{"cfl", 1000, 1e-30, 1e30}, {"mach", 0.5, 0, 100}},
       [](int n, K k) { return euler(n, k[0].value, k[1].value); }},
      {"shallow_water",
       1,
       {{"dx", 5, 1e-30, 1e30}, {"depth", 2, 1e-30, 1e30}, {"viscosity", 0.5, 0, 1e30}},
       [](int n, K k) { return shallow_water(n, k[0].value, k[1].value, k[2].value); }},
  };
}

template <class Item>
Item& find_named(std::vector<Item>& items, const std::string& name, const char* kind) {
  std::string known;
  for (Item& item : items) {
    if (name == item.name) return item;
    known += text(known.empty() ? "" : ", ", item.name);
  }
  throw InputError(text("unknown ", kind, " '", name, "'; ",
                        known.empty() ? "this family has none" : "choose from " + known));
}

Model model_of(const std::string& spec) {
  const std::vector<std::string> parts = io::split(spec, ':');
  std::vector<Family> all = families();
  Family& family = find_named(all, parts[0], "family");
  if (parts.size() < 2) throw InputError(text("the size is missing, as in ", family.name, ":32"));
  Parameter size{"the size", 0, static_cast<double>(family.least_size), largest_size, true};
  size.set(parts[1]);
  for (std::size_t k = 2; k < parts.size(); ++k) {
    const std::vector<std::string> setting = io::split(parts[k], '=');
    if (setting.size() != 2) throw InputError(text("expected KEY=VALUE, not '", parts[k], "'"));
    find_named(family.keywords, setting[0], "keyword").set(setting[1]);
  }
  return family.make(size.whole(), family.keywords);
}

}  // namespace

System create(const std::string& spec, int rank, int ranks) {
  try {
    return assemble(model_of(spec), rank, ranks);
  } catch (const InputError& error) {
    throw InputError(text("problem '", spec, "': ", error.what()));
  }
}

std::string describe_families() {
  std::string lines;
  for (const Family& family : families()) {
    lines += text("  ", family.name, ":SIZE");
    for (const Parameter& key : family.keywords) lines += text("[:", key.name, '=', key.value, ']');
    lines += '\n';
  }
  return lines;
}

}  // namespace plinthos::gallery
