#include "multigrid/multigrid.hpp"

#include <algorithm>

#include "method/properties.hpp"
#include "multigrid/copies.hpp"
#include "multigrid/cycle.hpp"
#include "multigrid/dense_solver.hpp"
#include "multigrid/folding.hpp"
#include "multigrid/storage_choice.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

Traits traits_of(const Multigrid& method, const CycleLevels& cycle) {
  Traits traits;
  traits.name = name_of(method);
  traits.takes_batches = true;
  for (const CycleLevel& level : cycle.levels) {
    traits.takes_batches = traits.takes_batches && !level.krylov;
    for (const Preconditioner* part : {level.before.get(), level.after.get()}) {
      if (part == nullptr) continue;
      traits.takes_batches = traits.takes_batches && part->traits().takes_batches;
      traits.borrows_problem = traits.borrows_problem || part->traits().borrows_problem;
      if (cycle.levels.size() == 1) traits.name = part->traits().name;
    }
  }
  return traits;
}

class MultigridPreconditioner : public Preconditioner {
 public:
  MultigridPreconditioner(const Builder& build, Multigrid method, const Problem& problem)
      : build_(build), exec_(build.exec), method_(std::move(method)) {
    set_up(problem, Reuse::none);
  }

  void improve(ConstVector b, Iterate& iterate) override {
    if (copies_ > 1) {
      scale_copies(exec_, scaling_.left, gain_, b, copies_, cycle_->input(), copy_columns);
      scale_copies(exec_, scaling_.right, 1 / gain_, cycle_->run(), copy_columns, iterate.x,
                   copies_);
      return;
    }
    const int columns = iterate.columns;
    Cycle& cycle = columns == 1 ? *cycle_ : *batch_cycle_;
    apply_blocks(exec_, scaling_.left, block_size_, gain_, b, cycle.input(), columns);
    apply_blocks(exec_, scaling_.right, block_size_, 1 / gain_, cycle.run(), iterate.x, columns);
  }

  bool update(const Problem& problem, Reuse reuse) override {
    const auto can_reuse = [](const auto& coarsener) { return coarsener->can_reuse(); };
    if (depends_on_values_ || !std::all_of(coarseners_.begin(), coarseners_.end(), can_reuse))
      return false;
    cycle_.reset();
    batch_cycle_.reset();
    levels_ = {};
    scaling_ = {};
    set_up(problem, reuse);
    return true;
  }

  void reserve_batches(bool is_needed) override {
    if (!is_needed) batch_cycle_.reset();
    if (is_needed && !batch_cycle_) batch_cycle_.emplace(exec_, levels_, method_, batch_columns);
  }

  std::optional<NarrowForm> narrow_form() override {
    if (!has_narrow_form_) return {};
    return NarrowForm{levels_.levels.front().A,
                      scaling_,
                      gain_,
                      weights_.data(),
                      cycle_->input().as<float>(),
                      [this] { return cycle_->run().as<float>(); }};
  }

 private:
  void set_up(const Problem& problem, Reuse reuse) {
    Hierarchy hierarchy = build_hierarchy(exec_, method_, problem, coarseners_, reuse);
    std::unique_ptr<DenseSolver> dense = invert_coarsest(hierarchy);
    Conditioning conditioning = measure_conditioning(exec_, hierarchy);
    if (dense) conditioning.condition = Largest::combine(conditioning.condition, dense->norm());
    conditioning.is_known = !needs_host({method_});
    const bool is_direct = dense && hierarchy.levels.size() == 1;
    const Storage storage = is_direct ? Storage::fp64 : choose_storage(method_, conditioning);
    depends_on_values_ = hierarchy.depends_on_values;

    // Wider storage leaves no room, within five times the matrix, for patterns that only a setup
    // for new values would use. After the first such setup, more are likely.
    if (storage != Storage::fp16 && reuse == Reuse::none) {
      for (const auto& coarsener : coarseners_) coarsener->save_memory();
    }
    const bool may_use_floats = suits_floats(conditioning);
    has_narrow_form_ = problem.is_outermost && storage != Storage::fp64 &&
                       !method_.has_double_vectors && may_use_floats;
    hierarchy.is_finest_accurate = has_narrow_form_;
    levels_ = pack_levels(build_, method_, hierarchy, storage, std::move(dense));
    if (is_gpu && !levels_.has_double_vectors && may_use_floats)
      fold_small_levels(exec_, method_, hierarchy.summaries, levels_);
    copies_ = problem.copies;
    cycle_.emplace(exec_, levels_, method_, columns_for(copies_));
    scaling_ = std::move(hierarchy.levels.front().scaling);
    weights_ = has_narrow_form_ ? squared_column_norms(exec_, scaling_.left_inverse,
                                                       problem.A.height, 1 / conditioning.gain)
                                : Array<float>();
    scaling_.left_inverse = {};
    scaling_.right_inverse = {};
    gain_ = conditioning.gain;
    block_size_ = problem.A.height;
    traits_ = traits_of(method_, levels_);
    traits_.storage = storage;
    traits_.levels = std::move(hierarchy.summaries);
  }

  /// Null unless the last level is solved directly.
  std::unique_ptr<DenseSolver> invert_coarsest(const Hierarchy& hierarchy) const {
    const Direct* direct =
        hierarchy.reaches_coarsest ? std::get_if<Direct>(&(*method_.coarsest).kind) : nullptr;
    if (direct == nullptr) return nullptr;
    const SetupLevel& last = hierarchy.levels.back();
    if (const GlobalIndex size = last.problem->A.global_unknowns(); size > largest_dense_size) {
      throw InputError(text("the method \"dense inverse\" takes at most ", largest_dense_size,
                            " unknowns, but its matrix has ", size, ": use \"direct\""));
    }
    return std::make_unique<DenseSolver>(exec_, *direct, last.problem->A, last.scaling);
  }

  Builder build_;
  const Exec& exec_;
  Multigrid method_;
  Coarseners coarseners_;
  bool depends_on_values_ = false;
  CycleLevels levels_;
  Scaling scaling_;  ///< of the finest level
  double gain_ = 1;
  bool has_narrow_form_ = false;
  Array<float> weights_;  ///< of the narrow form
  int block_size_ = 1;
  int copies_ = 1;
  std::optional<Cycle> cycle_;
  std::optional<Cycle> batch_cycle_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_multigrid(const Builder& build, const Multigrid& method,
                                               const Problem& problem) {
  return std::make_unique<MultigridPreconditioner>(build, method, problem);
}

}  // namespace plinthos::PLINTHOS_BACKEND
