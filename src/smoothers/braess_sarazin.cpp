// Scaled, D is the identity, and the sweep's matrix is [I 0; B I]·[I 0; 0 S]·[I G; 0 I].
#include "smoothers/braess_sarazin.hpp"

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
Matrix middle_factor(const Exec& exec, const Splitting& splitting, const Kind* kind) {
  Matrix middle = filter(
      exec, splitting.fields,
      [=, column = splitting.fields.columns.data()] PLINTHOS_DEVICE(Index i, Index k) -> bool {
        return kind[i] == Kind::constraint || column[k] == i;
      });
  for_each(exec, "middle factor", middle.rows,
           [=, m = middle.view(), d = splitting.diagonal.data(),
            to = middle.values.data()] PLINTHOS_DEVICE(Index i) {
             if (kind[i] != Kind::constraint && m.length(i) > 0) to[m.begin(i)] = d[i];
           });
  return middle;
}

template <class V>
class BraessSarazin : public Smoother<V> {
 public:
  BraessSarazin(const Exec& exec, const Matrix& A, const PackedMatrix& packed, const Fields& fields,
                const Splitting& splitting, const Scaling& scaling, Sweeps sweeps)
      : A_(packed), sweeps_(sweeps), rhs_(exec, A.rows), inner_(exec, A.rows) {
    const Kind* kind = fields.kinds.data();
    const Factors both{&scaling.left, &scaling.right};
    // Slices would pad the short rows of one field to the length of the other's.
    const StorageOptions csr{StorageFormat::csr, StorageFormat::csr};
    lower_ = pack(exec, lower_block(exec, A, kind), packed.storage, both, csr);
    middle_ = pack(exec, middle_factor(exec, splitting, kind), packed.storage, both, csr);
    upper_inverse_ =
        pack(exec, splitting.upper, packed.storage, {&scaling.right_inverse, &scaling.right});
  }

  void smooth(const Exec& exec, Side side, const V* b, Iterate<V>& iterate) override {
    for (int sweep = 0; sweep < sweeps_.on(side); ++sweep) {
      const V* r = iterate.is_zero ? b : iterate.spare;
      if (!iterate.is_zero) apply<V>(exec, A_, iterate.x, iterate.spare, {-1, 1, b});
      apply<V>(exec, lower_, r, rhs_.data(), {-1, 1, r});
      Iterate<V> inner{inner_.data(), iterate.spare};
      richardson(exec, middle_, rhs_.size(), schur_weights, rhs_.data(), inner);
      apply<V>(exec, upper_inverse_, inner.x, iterate.x,
               {1, 1, iterate.is_zero ? nullptr : iterate.x});
      iterate.is_zero = false;
    }
  }

 private:
  const PackedMatrix& A_;
  Sweeps sweeps_;
  PackedMatrix lower_;
  PackedMatrix middle_;
  PackedMatrix upper_inverse_;
  Array<V> rhs_;
  Array<V> inner_;
};

}  // namespace

template <class V>
std::unique_ptr<Smoother<V>> make_braess_sarazin(const Exec& exec, const Matrix& A,
                                                 const PackedMatrix& packed, const Fields& fields,
                                                 const Splitting& splitting, const Scaling& scaling,
                                                 Sweeps sweeps) {
  return std::make_unique<BraessSarazin<V>>(exec, A, packed, fields, splitting, scaling, sweeps);
}

template std::unique_ptr<Smoother<float>> make_braess_sarazin(const Exec&, const Matrix&,
                                                              const PackedMatrix&, const Fields&,
                                                              const Splitting&, const Scaling&,
                                                              Sweeps);
template std::unique_ptr<Smoother<double>> make_braess_sarazin(const Exec&, const Matrix&,
                                                               const PackedMatrix&, const Fields&,
                                                               const Splitting&, const Scaling&,
                                                               Sweeps);

}  // namespace plinthos::PLINTHOS_BACKEND
