// Scaled, D is the identity, and the sweep's matrix is [I 0; B I]·[I 0; 0 S]·[I G; 0 I].
#include "smoothers/braess_sarazin.hpp"

#include "method/properties.hpp"
#include "smoothers/polynomial.hpp"
#include "sparse/filter.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Their reciprocals are about Chebyshev's points for the scaled S, whose spectrum ends at 1.5. The
/// weight of one also solves the rows of D exactly.
const std::vector<double> schur_weights{1 / 1.4, 1 / 0.28, 1, 1 / 0.6};

/// [0 0; B 0], and the columns of the fixed unknowns
Matrix lower_block(const Exec& exec, const Matrix& A, const Kind* kind) {
  return filter(exec, A, [=, column = A.columns.data()] PLINTHOS_DEVICE(Index i, Index k) -> bool {
    return kind[column[k]] < kind[i];
  });
}

/// [D 0; 0 S]
Matrix middle_factor(const Exec& exec, const SchurApproximation& schur, const Kind* kind) {
  Matrix middle =
      filter(exec, schur.fields,
             [=, column = schur.fields.columns.data()] PLINTHOS_DEVICE(Index i, Index k) -> bool {
               return kind[i] == Kind::constraint || column[k] == i;
             });
  for_each(exec, "middle factor", middle.rows,
           [=, m = middle.view(), d = schur.diagonal.data(),
            to = middle.values.data()] PLINTHOS_DEVICE(Index i) {
             if (kind[i] != Kind::constraint && m.length(i) > 0) to[m.begin(i)] = d[i];
           });
  return middle;
}

class BraessSarazin : public Preconditioner {
 public:
  BraessSarazin(const Exec& exec, const Relaxation& method, const ScaledSystem& system)
      : exec_(exec),
        A_(system.A),
        method_(method),
        rhs_(exec, system.problem.A.rows, system.has_double_vectors),
        inner_(exec, system.problem.A.rows, system.has_double_vectors) {
    const Scaling& scaling = system.scaling;
    const SchurApproximation& schur = system.problem.schur_approximation(exec);
    const Kind* kind = system.problem.fields->kinds.data();
    const Factors both{&scaling.left, &scaling.right};
    // Slices would pad the short rows of one field to the length of the other's.
    const StorageOptions csr{StorageFormat::csr, StorageFormat::csr};
    lower_ = pack(exec, lower_block(exec, system.problem.A, kind), A_.storage, both, csr);
    middle_ = pack(exec, middle_factor(exec, schur, kind), A_.storage, both, csr);
    upper_inverse_ = pack(exec, schur.upper, A_.storage, {&scaling.right_inverse, &scaling.right});
    traits_.name = name_of(method);
  }

  void improve(ConstVector b, Iterate& iterate) override {
    for (int sweep = 0; sweep < method_.sweeps; ++sweep) {
      const ConstVector r = iterate.residual(exec_, A_, b);
      apply(exec_, lower_, r, rhs_.view(), {-1, 1, r});
      Iterate inner{inner_.view(), iterate.spare};
      richardson(exec_, middle_, rhs_.size(), schur_weights, rhs_.view(), inner);
      apply(exec_, upper_inverse_, inner.x, iterate.x, {method_.damping, 1, iterate.so_far()});
      iterate.is_zero = false;
    }
  }

 private:
  const Exec& exec_;
  const PackedMatrix& A_;
  Relaxation method_;
  PackedMatrix lower_;
  PackedMatrix middle_;
  PackedMatrix upper_inverse_;
  WorkVector rhs_;
  WorkVector inner_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_braess_sarazin(const Exec& exec, const Relaxation& method,
                                                    const ScaledSystem& system) {
  return std::make_unique<BraessSarazin>(exec, method, system);
}

}  // namespace plinthos::PLINTHOS_BACKEND
