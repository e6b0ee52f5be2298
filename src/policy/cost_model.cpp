#include "policy/cost_model.hpp"

#include "method/properties.hpp"

namespace plinthos {
namespace {

/// The numbers that one rank reads in a second, and the least that a step with a wait takes.
constexpr double host_rate = 1e9;
constexpr double gpu_rate = 2e11;
constexpr double host_latency = 5e-6;
constexpr double gpu_latency = 2e-4;
constexpr double waits_in_a_setup = 20;

/// In passes over the matrix.
struct Passes {
  double setup;
  double iteration;
};

Passes passes_of(const Method& method) {
  const Overloaded of_kind{[](const Identity&) {
                             return Passes{0, 1};
                           },
                           [](const Relaxation& part) {
                             return Passes{10, 1.0 + part.sweeps};
                           },
                           [](const Patches&) {
                             return Passes{1500, 15};
                           },
                           [](const auto&) {
                             return Passes{100, 10};
                           }};
  return std::visit(of_kind, method.kind);
}

/// CG's passes over a vector. GMRES adds one or two for each vector of its basis.
constexpr double vector_passes = 12;
constexpr double basis_passes = 1.5;

}  // namespace

double CostModel::seconds_for(double numbers, double waits) const {
  return numbers / ranks / (is_on_gpus ? gpu_rate : host_rate) +
         waits * (is_on_gpus ? gpu_latency : host_latency);
}

double CostModel::setup_seconds(const Attempt& attempt) const {
  if (attempt.keeps_preconditioner) return 0;
  return seconds_for(passes_of(attempt.method).setup * entries, waits_in_a_setup);
}

double CostModel::iteration_seconds(const Attempt& attempt) const {
  const double basis = attempt.krylov == KrylovMethod::gmres ? basis_passes * attempt.restart : 0;
  return seconds_for(
      passes_of(attempt.method).iteration * entries + (vector_passes + basis) * unknowns, 1);
}

}  // namespace plinthos
