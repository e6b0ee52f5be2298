#include "composition/field_split.hpp"

#include "sparse/block_diagonal.hpp"
#include "sparse/filter.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// F or S, in the numbering of the whole: the other field's rows are empty.
Matrix rows_of_field(const Exec& exec, const Matrix& both, const double* mask) {
  return filter(exec, both, [=] PLINTHOS_DEVICE(Index i, Index) -> bool { return mask[i] != 0; });
}

struct Field {
  Field(const Builder& build, const Method& method, const Problem& whole, bool is_constraint) {
    const Exec& exec = build.exec;
    const Matrix& both = whole.schur_approximation(exec).fields;
    mask = indicator(exec, *whole.fields, whole.A.rows, is_constraint);
    problem = Problem::of(exec, rows_of_field(exec, both, mask.data()));
    inverse = build(method, problem);
  }

  Array<double> mask;  ///< 1 on its own unknowns, and 0 on the others
  Problem problem;
  std::unique_ptr<Preconditioner> inverse;
};

class Simple : public Preconditioner {
 public:
  Simple(const Builder& build, const FieldSplit& method, const Problem& problem)
      : exec_(build.exec),
        free_(build, *method.free_field, problem, false),
        constraints_(build, *method.constraints, problem, true),
        A_(pack(exec_, problem.A, Storage::fp64)),
        upper_(pack(exec_, problem.schur_approximation(exec_).upper, Storage::fp64)),
        rhs_(exec_, problem.A.rows),
        free_part_(exec_, problem.A.rows) {
    traits_.name = "SIMPLE";
    traits_.storage =
        smaller(free_.inverse->traits().storage, constraints_.inverse->traits().storage);
    traits_.levels = free_.inverse->traits().levels;
    traits_.levels.front() = summarize(problem.A);
    traits_.borrows_problem = true;
  }

  void improve(ConstVector r, Iterate& iterate) override {
    double* rhs = rhs_.data();
    double* y = free_part_.data();
    auto* z = iterate.x.as<double>();
    apply_blocks(exec_, free_.mask, 1, 1, r, rhs);
    free_.inverse->solve(rhs, y);
    apply(exec_, A_, y, z, {-1, 1, r});
    apply_blocks(exec_, constraints_.mask, 1, 1, z, rhs);
    constraints_.inverse->solve(rhs, z);
    combine(exec_, rhs_.size(), y, 1, y, 1, z);
    apply(exec_, upper_, y, z);
  }

 private:
  const Exec& exec_;
  Field free_;
  Field constraints_;
  PackedMatrix A_;
  PackedMatrix upper_;
  Array<double> rhs_;
  Array<double> free_part_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_field_split(const Builder& build, const FieldSplit& method,
                                                 const Problem& problem) {
  return std::make_unique<Simple>(build, method, problem);
}

}  // namespace plinthos::PLINTHOS_BACKEND
