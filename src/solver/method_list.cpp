#include "solver/method_list.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "exec/error.hpp"
#include "method/method.hpp"
#include "sparse/input.hpp"

namespace plinthos {
namespace {

constexpr int most_levels = 100;
constexpr int most_rounds = 16;
constexpr int deepest_nesting = 8;
constexpr double any_number = std::numeric_limits<double>::max();

using Names = std::vector<std::string>;

// The names of choices are in the order of their enumerators, or of Method's alternatives.
const Names method_names{"none",      "relaxation", "Schwarz",     "dense inverse",   "multigrid",
                         "composite", "subspace",   "field split", "auxiliary space", "direct"};
const Names precision_names{"auto", "fp16", "fp32", "fp64"};

// Each `members` names the settings of one struct, for a Writer and a Reader alike.

template <class Visitor>
void members(Visitor& /*visit*/, Identity& /*method*/) {}

template <class Visitor>
void members(Visitor& /*visit*/, Patches& /*method*/) {}

template <class Visitor>
void members(Visitor& visit, Relaxation& method) {
  visit.choice("relaxation", method.type,
               {"Chebyshev", "Jacobi", "forward Gauss-Seidel", "backward Gauss-Seidel",
                "symmetric Gauss-Seidel", "DILU", "Braess-Sarazin"});
  visit.choice("diagonal", method.diagonal, {"l1", "damped", "plain", "spectral"});
  visit.number("sweeps", method.sweeps, 0, most_sweeps);
  visit.number("damping", method.damping, 0.0, 2.0);
  if (method.type == RelaxationType::chebyshev)
    visit.number("lower end", method.lower_end, 0.0, 1.0);
}

template <class Visitor>
void members(Visitor& visit, Direct& method) {
  visit.flag("equilibrate", method.equilibrates);
}

template <class Visitor>
void members(Visitor& visit, SparseDirect& method) {
  visit.number("least pivot", method.least_pivot, 0.0, 1.0);
}

template <class Visitor>
void members(Visitor& visit, Coarsening& method) {
  visit.choice("space", method.space,
               {"smoothed aggregation", "plain aggregation", "upwind aggregation",
                "field aggregation", "given", "pressure", "embedded", "tied"});
  if (method.space == CoarseSpace::pressure)
    return visit.number("pressure", method.pressure, 0, largest_block_size - 1);
  visit.choice("strength", method.strength, {"definite", "two-way", "stretched"});
  visit.number("threshold", method.threshold, 0.0, any_number);
  visit.number("matchings", method.matchings, 0, most_rounds);
  visit.flag("second pass", method.has_second_pass);
  visit.number("strong rounds", method.strong_rounds, 0, most_rounds);
  visit.number("joining share", method.joining_share, 0.0, 1.0);
  visit.number("interpolation share", method.interpolation_share, 0.0, 1.0);
  visit.number("damping", method.damping, 0.0, 2.0);
}

template <class Visitor>
void members(Visitor& visit, Level& level) {
  visit.choice("sides", level.sides, {"pre", "post", "both"});
  visit.choice("cycle", level.cycle, {"V", "W", "F", "K"});
  visit.number("correction", level.correction, 0.0, 2.0);
  visit.method("smoother", level.smoother, true);
  visit.method("post smoother", level.post_smoother, false);
  visit.sublist("coarsening", level.coarsening);
}

template <class Visitor>
void members(Visitor& visit, Multigrid& method) {
  visit.number("max levels", method.max_levels, 1, 2 * most_levels);
  visit.number("coarse size", method.coarse_size, 1, std::numeric_limits<int>::max());
  visit.choice("precision", method.precision, precision_names);
  visit.number("fp16 limit", method.fp16_limit, 0.0, any_number);
  visit.number("fp32 limit", method.fp32_limit, 0.0, any_number);
  visit.flag("double vectors", method.has_double_vectors);
  visit.series("level", method.levels);
  visit.method("coarsest", method.coarsest, false);
}

template <class Visitor>
void members(Visitor& visit, Composite& method) {
  visit.choice("combination", method.how, {"additive", "multiplicative", "symmetric"});
  visit.series("part", method.parts);
}

template <class Visitor>
void members(Visitor& visit, Subspace& method) {
  visit.sublist("transfer", method.transfer);
  visit.method("inner", method.inner, true);
}

template <class Visitor>
void members(Visitor& visit, FieldSplit& method) {
  visit.choice("factorization", method.factorization,
               {"diagonal", "upper triangular", "full", "SIMPLE", "bordered"});
  visit.choice("Schur complement", method.schur, {"mass", "product", "augmented", "given"});
  visit.number("weight", method.weight, 0.0, any_number);
  visit.flag("time step", method.has_time_step);
  visit.flag("convection", method.has_convection);
  visit.flag("weigh residual", method.weighs_residual);
  visit.flag("multiply", method.multiplies);
  visit.method("free field", method.free_field, true);
  visit.method("constraints", method.constraints, false);
  visit.method("Laplacian", method.laplacian, method.has_time_step || method.has_convection);
}

template <class Visitor>
void members(Visitor& visit, AuxiliarySpace& method) {
  visit.choice("precision", method.precision, precision_names);
  visit.flag("double vectors", method.has_double_vectors);
  visit.sublist("smoother", method.smoother);
  visit.method("nodal", method.nodal, true);
}

template <class Visitor>
void members(Visitor& visit, Method& method) {
  visit.type(method);
  std::visit([&](auto& kind) { members(visit, kind); }, method.kind);
}

struct Writer {
  OptionList& list;
  std::string prefix;

  void type(Method& whole) { list.emplace_back(prefix + "type", method_names[whole.kind.index()]); }
  void flag(const char* name, bool value) { list.emplace_back(prefix + name, value); }

  template <class Number>
  void number(const char* name, Number value, Number /*low*/, Number /*high*/) {
    list.emplace_back(prefix + name, value);
  }

  template <class Enum>
  void choice(const char* name, Enum value, const Names& names) {
    list.emplace_back(prefix + name, names[static_cast<std::size_t>(value)]);
  }

  template <class Part>
  void sublist(const std::string& name, Part& part) {
    Writer inner{list, prefix + name + '/'};
    members(inner, part);
  }

  void method(const char* name, OptionalMethod& box, bool /*is_required*/) {
    if (box) sublist(name, *box);
  }

  template <class Part>
  void series(const char* name, std::vector<Part>& parts) {
    for (std::size_t k = 0; k < parts.size(); ++k) sublist(text(name, ' ', k), parts[k]);
  }
};

/// The entries that have not been read yet, and the paths that were asked for.
struct Source {
  std::map<std::string, OptionValue> unread;
  Names valid_paths;

  std::optional<OptionValue> take(const std::string& path) {
    valid_paths.push_back(path);
    const auto entry = unread.extract(path);
    return entry ? std::optional(entry.mapped()) : std::nullopt;
  }

  bool has_sublist(const std::string& path) {
    const std::string prefix = path + '/';
    valid_paths.push_back(prefix + "type");
    const auto next = unread.lower_bound(prefix);
    return next != unread.end() && next->first.compare(0, prefix.size(), prefix) == 0;
  }
};

template <std::size_t... Index>
Method default_method(std::size_t index, std::index_sequence<Index...> /*all*/) {
  Method method;
  ((index == Index ? void(method.kind.emplace<Index>()) : void()), ...);
  return method;
}

struct Reader {
  Source& source;
  std::string prefix;
  int depth = 0;

  void type(Method& whole) {
    if (++depth > deepest_nesting) {
      throw InputError(
          text('"', prefix, "\" is nested deeper than the limit of ", deepest_nesting, " methods"));
    }
    const std::optional<OptionValue> name = source.take(prefix + "type");
    if (!name) {
      throw InputError(text("parameter \"", prefix, "type\" is missing: it takes one of ",
                            joined(method_names)));
    }
    whole = default_method(find_choice(prefix + "type", method_names, *name),
                           std::make_index_sequence<std::variant_size_v<decltype(whole.kind)>>());
  }

  void flag(const char* name, bool& value) { choice(name, value, {"false", "true"}); }

  template <class Number>
  void number(const char* name, Number& value, Number low, Number high) {
    if (const auto given = source.take(prefix + name))
      value = read_number(prefix + name, *given, low, high);
  }

  template <class Enum>
  void choice(const char* name, Enum& value, const Names& names) {
    if (const auto given = source.take(prefix + name))
      value = static_cast<Enum>(find_choice(prefix + name, names, *given));
  }

  template <class Part>
  void sublist(const std::string& name, Part& part) {
    Reader inner{source, prefix + name + '/', depth};
    members(inner, part);
  }

  void method(const char* name, OptionalMethod& box, bool is_required) {
    if (!is_required && !source.has_sublist(prefix + name)) return;
    box = Method{};
    sublist(name, *box);
  }

  /// At least one is required.
  template <class Part>
  void series(const char* name, std::vector<Part>& parts) {
    do {
      const std::string next = text(name, ' ', parts.size());
      sublist(next, parts.emplace_back());
    } while (source.has_sublist(text(prefix, name, ' ', parts.size())));
  }
};

}  // namespace

OptionList to_list(const Method& method) {
  OptionList list;
  Method copy = method;
  Writer writer{list, text(method_path, '/')};
  members(writer, copy);
  return list;
}

OptionalMethod read_method(const OptionList& entries) {
  if (entries.empty()) return {};
  Source source{{entries.begin(), entries.end()}, {}};
  Method method;
  Reader reader{source, text(method_path, '/')};
  members(reader, method);
  if (source.unread.empty()) return method;
  const std::string& path = source.unread.begin()->first;
  throw InputError(text("unknown parameter \"", path, "\": the nearest valid name is \"",
                        source.valid_paths[nearest(path, source.valid_paths)], '"'));
}

}  // namespace plinthos
