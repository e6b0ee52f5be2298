#include "direct/direct_solver.hpp"

#include <iomanip>

#include "direct/sparse_lu.hpp"
#include "exec/free_memory.hpp"
#include "method/properties.hpp"
#include "sparse/regroup.hpp"
#include "sparse/subset.hpp"
#include "sparse/transpose.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Below this, asking how much memory is free takes longer than the whole factorisation.
constexpr double few_unknowns = 1000;

Subset all_on_first_rank(const Exec& exec, const Partition& partition) {
  Renumbering same = number_members(exec, partition, [] PLINTHOS_DEVICE(Index) { return true; });
  same.partition = partition.gathered(partition.total() + 1);
  same.keeps_places = partition.comm().size() == 1;
  return {exec, partition, std::move(same)};
}

struct Gathered {
  Subset unknowns;
  Allowance allowance;
  Forecast forecast;                   ///< on every rank
  std::optional<LuAnalysis> analysis;  ///< on the first, unless the matrix alone is too large
};

Gathered gather_and_analyse(const Exec& exec, const Matrix& blocks, double most_seconds) {
  const Communicator& comm = blocks.comm();
  const Matrix A = ungroup(exec, blocks);
  Forecast forecast{static_cast<double>(A.global_unknowns()),
                    static_cast<double>(summarize(A).stored_values)};
  Allowance allowance;
  allowance.seconds = most_seconds;
  if (forecast.unknowns > few_unknowns) {
    allowance.bytes = static_cast<double>(
        comm.reduce(comm.rank() == 0 ? free_host_bytes() : Size{0}, Reduction::max));
  }
  Gathered result{all_on_first_rank(exec, A.partition), allowance, forecast, {}};
  if (!allowance.covers(forecast)) return result;

  const Matrix columns = transpose(exec, submatrix(exec, A, result.unknowns, result.unknowns));
  result.forecast.is_complete = true;
  if (columns.rows > 0) {
    result.analysis = analyse_lu({download(exec, columns.offsets), download(exec, columns.columns),
                                  download(exec, columns.values)},
                                 allowance);
    result.forecast = result.analysis->forecast;
  }
  result.forecast = comm.all_gather(std::vector<Forecast>{result.forecast}).front();
  return result;
}

[[noreturn]] void refuse(const Gathered& gathered) {
  const Forecast& cost = gathered.forecast;
  if (!cost.is_within_indices()) {
    throw InputError(text("the direct solver takes at most ", most_direct_unknowns, " unknowns, ",
                          most_direct_entries, " entries and ", most_factor_entries,
                          " entries in its factors, but this matrix has ", cost.unknowns, ", ",
                          cost.entries, " and more than ", cost.factor_entries));
  }
  throw Error(ErrorCode::out_of_memory,
              text(std::setprecision(3), "the direct solver needs more than the ",
                   1e-9 * gathered.allowance.bytes, " GB of host memory that are free"));
}

class DirectSolver : public Preconditioner {
 public:
  DirectSolver(const Exec& exec, const SparseDirect& method, const Matrix& A, Gathered gathered)
      : exec_(exec),
        unknowns_(std::move(gathered.unknowns)),
        whole_(exec, unknowns_.size()),
        on_host_(unknowns_.size()) {
    if (gathered.analysis) lu_.emplace(std::move(*gathered.analysis), method.least_pivot);
    traits_.name = name_of(Method{method});
    traits_.levels = {summarize(A)};
  }

  void improve(ConstVector b, Iterate& iterate) override {
    unknowns_.gather(exec_, b.as<double>(), whole_.data());
    if (lu_) {
      exec_.copy(on_host_.data(), whole_.data(), whole_.bytes());
      lu_->solve(on_host_.data());
      exec_.copy(whole_.data(), on_host_.data(), whole_.bytes());
    }
    unknowns_.scatter(exec_, whole_.data(), iterate.x.as<double>());
  }

 private:
  const Exec& exec_;
  Subset unknowns_;
  Array<double> whole_;
  std::vector<double> on_host_;
  std::optional<SparseLu> lu_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_direct_solver(const Exec& exec, const SparseDirect& method,
                                                   const Matrix& A) {
  const Phase phase(exec, "direct");
  Gathered gathered = gather_and_analyse(exec, A, Allowance{}.seconds);
  if (!gathered.forecast.is_complete) refuse(gathered);
  return std::make_unique<DirectSolver>(exec, method, A, std::move(gathered));
}

Forecast forecast_direct_solve(const Exec& exec, const Matrix& A, double most_seconds) {
  const Phase phase(exec, "forecast");
  return gather_and_analyse(exec, A, most_seconds).forecast;
}

}  // namespace plinthos::PLINTHOS_BACKEND
