#include "gallery/gallery.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>

#include "exec/error.hpp"
#include "gallery/mesh_problems.hpp"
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
  Model (*on_grid)(int n, const Keywords& k);
  /// For a family with the keyword `file`, in place of that.
  System (*on_mesh)(const Mesh& mesh, int n, const Keywords& k, int rank, int ranks) = nullptr;
};

// The limits on size and length keep every node's number within 64 bits.
constexpr int largest_size = 100000;

std::vector<Family> families() {
  using K = const Keywords&;
  const Parameter poisson{"poisson", 0.3, -0.99, 0.499999999};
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
       {poisson, {"decades", 1, 0, 100}, {"length", 1, 1, 1000, true}},
       [](int n, K k) { return elasticity(n, k[0].value, k[1].value, k[2].whole()); }},
      {"euler",
       1,
       {{"cfl", 1000, 1e-30, 1e30}, {"mach", 0.5, 0, 100}},
       [](int n, K k) { return euler(n, k[0].value, k[1].value); }},
      {"shallow_water",
       1,
       {{"dx", 5, 1e-30, 1e30}, {"depth", 2, 1e-30, 1e30}, {"viscosity", 0.5, 0, 1e30}},
       [](int n, K k) { return shallow_water(n, k[0].value, k[1].value, k[2].value); }},
      {"coupled",
       1,
       {{"block", 2, 1, largest_block_size, true},
        {"decades", 2, 0, 100},
        {"coupling", 0.5, -0.999, 0.999},
        {"exchange", 0.01, 0, 1e30}},
       [](int n, K k) { return coupled(n, k[0].whole(), k[1].value, k[2].value, k[3].value); }},
      {"mesh_diffusion",
       1,
       {},
       nullptr,
       [](const Mesh& mesh, int n, K, int rank, int ranks) {
         return mesh_diffusion(mesh, n, rank, ranks);
       }},
      {"mesh_elasticity",
       1,
       {poisson},
       nullptr,
       [](const Mesh& mesh, int n, K k, int rank, int ranks) {
         return mesh_elasticity(mesh, n, k[0].value, rank, ranks);
       }},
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

System system_of(const std::string& spec, int rank, int ranks) {
  const std::vector<std::string> parts = io::split(spec, ':');
  std::vector<Family> all = families();
  Family& family = find_named(all, parts[0], "family");
  if (parts.size() < 2) throw InputError(text("the size is missing, as in ", family.name, ":32"));
  Parameter size{"the size", 0, static_cast<double>(family.least_size), largest_size, true};
  size.set(parts[1]);
  std::string file;
  Cut cut = Cut::slabs;
  for (std::size_t k = 2; k < parts.size(); ++k) {
    const std::vector<std::string> setting = io::split(parts[k], '=');
    if (setting.size() != 2) throw InputError(text("expected KEY=VALUE, not '", parts[k], "'"));
    if (family.on_mesh != nullptr && setting[0] == "file") {
      file = setting[1];
    } else if (family.on_mesh == nullptr && setting[0] == "cut") {
      if (setting[1] != "slabs" && setting[1] != "boxes")
        throw InputError(text("cut must be slabs or boxes, not '", setting[1], "'"));
      cut = setting[1] == "boxes" ? Cut::boxes : Cut::slabs;
    } else {
      find_named(family.keywords, setting[0], "keyword").set(setting[1]);
    }
  }
  if (family.on_mesh == nullptr) {
    return assemble(family.on_grid(size.whole(), family.keywords), rank, ranks, cut);
  }
  if (file.empty()) throw InputError("the mesh is missing: add :file=PATH");
  return family.on_mesh(read_mesh(file), size.whole(), family.keywords, rank, ranks);
}

}  // namespace

System create(const std::string& spec, int rank, int ranks) {
  try {
    return system_of(spec, rank, ranks);
  } catch (const InputError& error) {
    throw InputError(text("problem '", spec, "': ", error.what()));
  }
}

std::string describe_families() {
  std::string lines;
  for (const Family& family : families()) {
    lines += text("  ", family.name, ":SIZE", family.on_mesh != nullptr ? ":file=PATH" : "");
    for (const Parameter& key : family.keywords) lines += text("[:", key.name, '=', key.value, ']');
    lines += '\n';
  }
  return lines + "Any but a mesh takes :cut=boxes, which gives each rank a box, not a slab.\n";
}

}  // namespace plinthos::gallery
