#include "multigrid/storage_choice.hpp"

#include "comm/sums.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

struct Extremes {
  double largest_factor;  ///< of the left scaling
  double cancellation;    ///< the largest reference over the diagonal that the smoother divides by
};

Extremes extremes_of(const Exec& exec, const SetupLevel& level) {
  const Problem& problem = *level.problem;
  const int size = problem.A.height;
  const auto found = reduce_over_ranks<Largest, 2>(
      exec, problem.A.comm(), "extremes", problem.reference.size(),
      [=, reference = problem.reference.data(), left = level.scaling.left.data(),
       right = level.scaling.right.data()] PLINTHOS_DEVICE(Size row) {
        const Size diagonal = row * size + (size == 1 ? 0 : row % size);
        return Values<2>{
            {fabs(left[diagonal]), fabs(left[diagonal] * right[diagonal]) * reference[row]}};
      });
  return {found.at[0], found.at[1]};
}

bool is_below(const Conditioning& conditioning, double limit) {
  return conditioning.is_known && conditioning.is_balanced && conditioning.condition < limit;
}

}  // namespace

Conditioning measure_conditioning(const Exec& exec, const Hierarchy& hierarchy) {
  Conditioning conditioning;
  for (const SetupLevel& level : hierarchy.levels) {
    const Extremes extremes = extremes_of(exec, level);
    if (&level == &hierarchy.levels.front() && extremes.largest_factor > 0)
      conditioning.gain = 1 / extremes.largest_factor;
    conditioning.condition = Largest::combine(conditioning.condition, extremes.cancellation);
    conditioning.is_balanced = conditioning.is_balanced && level.scaling.is_balanced;
  }
  return conditioning;
}

Storage choose_storage(const Multigrid& method, const Conditioning& conditioning) {
  switch (method.precision) {
    case Precision::fp16:
      return Storage::fp16;
    case Precision::fp32:
      return Storage::fp32;
    case Precision::fp64:
      return Storage::fp64;
    case Precision::automatic:
      break;
  }
  if (is_gpu && is_below(conditioning, method.fp16_limit)) return Storage::fp16;
  return conditioning.condition < method.fp32_limit ? Storage::fp32 : Storage::fp64;
}

bool suits_floats(const Conditioning& conditioning) {
  constexpr double largest_condition = 2e6;  // about a tenth of the reciprocal of a float's ε
  return is_below(conditioning, largest_condition);
}

}  // namespace plinthos::PLINTHOS_BACKEND
