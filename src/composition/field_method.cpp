#include "composition/field_method.hpp"

#include "comm/sums.hpp"
#include "composition/build.hpp"
#include "method/properties.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

double hash_pattern(const Exec& exec, const Problem& problem) {
  const Matrix& A = problem.A;
  const auto sum = reduce_to_host<Sum, 1>(
      exec, "hash pattern", Size{A.entries()} + A.rows,
      [a = A.view(), entries = A.entries(), global = A.halo->numbering()] PLINTHOS_DEVICE(Size k) {
        const GlobalIndex item = k < entries ? global(a.columns[k]) : a.ends[k - entries];
        return Values<1>{{noise(k * 0x9e3779b1LL + item)}};
      });
  return sum.at[0] + noise(A.height + largest_block_size * (problem.copies + 4 * A.column_count));
}

/// The copies as one matrix of diagonal blocks.
Problem without_copies(const Exec& exec, Problem one) {
  Problem all = Problem::of(exec, times_identity(exec, std::move(one.A), one.copies));
  all.sign = one.sign;
  all.is_symmetric = one.is_symmetric;
  return all;
}

}  // namespace

bool FieldMethod::set_up(const Builder& build, const Method& method, Problem problem, Reuse reuse) {
  if (problem.copies > 1 && !takes_copies(method))
    problem = without_copies(build.exec, std::move(problem));
  const double hash = hash_pattern(build.exec, problem);
  if (problem.A.comm().any(std::exchange(pattern_hash_, hash) != hash)) reuse = Reuse::none;
  problem_ = std::make_unique<Problem>(std::move(problem));
  const bool has_kept = update_or_build(build, method, *problem_, reuse, inverse_);
  if (!traits().borrows_problem) problem_.reset();
  return has_kept;
}

}  // namespace plinthos::PLINTHOS_BACKEND
