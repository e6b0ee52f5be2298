#include "smoothers/multicolour.hpp"

#include "coarsening/couplings.hpp"
#include "smoothers/colouring.hpp"
#include "sparse/block_diagonal.hpp"
#include "sparse/filter.hpp"
#include "sparse/shape.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// The owned couplings to colours before (−1) or after (+1) a row's own.
Matrix triangle(const Exec& exec, const Matrix& A, const Index* colour, int direction) {
  return filter(
      exec, A,
      [=, rows = A.rows, column = A.columns.data()] PLINTHOS_DEVICE(Index i, Index k) -> bool {
        return column[k] < rows && (colour[column[k]] - colour[i]) * direction > 0;
      });
}

/// E_i = A_ii − Σ A_ij·E_j⁻¹·A_ji over the earlier colours j, for the listed rows.
template <int B>
Array<double> dilu_blocks(const Exec& exec, const Matrix& A, Extent<B> size,
                          const Array<Index>& rows, const Index* colour, const double* inverses) {
  const int area = size * size;
  Array<double> blocks = zeros<double>(exec, rows.size() * area);
  for_each(exec, "dilu", rows.size(),
           [=, a = A.view(), owned = A.rows, row = rows.data(),
            to = blocks.data()] PLINTHOS_DEVICE(Size t) {
             const Index i = row[t];
             double* block = to + t * area;
             for (Index k = a.begin(i); k < a.end(i) && a.columns[k] < owned; ++k) {
               const Index j = a.columns[k];
               for (int e = 0; e < area && j == i; ++e) block[e] += a.block(k)[e];
               const Index back = colour[j] < colour[i] ? a.find(j, i) : -1;
               if (back < 0) continue;
               for_each_scaled(size, size, a.block(k), inverses + Size{j} * area, a.block(back),
                               [=](int r, int c, double value) { block[r * size + c] -= value; });
             }
           });
  return blocks;
}

Array<double> dilu_inverses(const Exec& exec, const Matrix& A, const Colouring& colouring) {
  const int area = A.area();
  Array<double> inverses(exec, Size{A.rows} * area);
  for (const Array<Index>& rows : colouring.rows) {
    Array<double> blocks;
    with_shape(
        [&](auto size) {
          blocks = dilu_blocks(exec, A, size, rows, colouring.of_row.data(), inverses.data());
        },
        SquareShapes{}, A.height);
    blocks = invert_blocks(exec, blocks, A.height);
    for_each(exec, "scatter blocks", blocks.size(),
             [=, row = rows.data(), from = blocks.data(), to = inverses.data()] PLINTHOS_DEVICE(
                 Size t) { to[Size{row[t / area]} * area + t % area] = from[t]; });
  }
  return inverses;
}

/// Couplings to other ranks get only a Jacobi step, which may diverge. So each block of E grows by
/// half of their size, relative to the diagonal block's.
void allow_for_ghosts(const Exec& exec, const Matrix& A, Array<double>& inverses) {
  if (A.halo->ghost_count() == 0) return;
  const Matrix norms = block_norms(exec, A);
  for_each(exec, "allow for ghosts", A.rows,
           [n = norms.view(), owned = A.rows, area = A.area(),
            to = inverses.data()] PLINTHOS_DEVICE(Index i) {
             double own = 0;
             double outside = 0;
             for (Index k = n.begin(i); k < n.end(i); ++k) {
               own += n.columns[k] == i ? n.values[k] : 0;
               outside += n.columns[k] >= owned ? n.values[k] : 0;
             }
             for (int e = 0; e < area; ++e) to[Size{i} * area + e] /= 1 + ratio(outside, 2 * own);
           });
}

template <class V>
class Multicolour : public Smoother<V> {
 public:
  Multicolour(const Exec& exec, const Matrix& A, const PackedMatrix& packed, const Scaling& scaling,
              SmootherType type, Sweeps sweeps, double damping)
      : A_(packed),
        is_one_way_(type == SmootherType::gauss_seidel),
        sweeps_(sweeps),
        damping_(static_cast<V>(damping)),
        colouring_(colour_rows(exec, A)),
        step_(exec, A.scalar_rows()) {
    const int size = A.height;
    Array<double> inverses = type == SmootherType::dilu
                                 ? dilu_inverses(exec, A, colouring_)
                                 : invert_blocks(exec, diagonal_blocks(exec, A), size);
    allow_for_ghosts(exec, A, inverses);
    const Array<double> left = multiply_blocks(exec, scaling.right_inverse, inverses, size);
    scaled_inverses_ = multiply_blocks(exec, left, scaling.left_inverse, size);
    const Index* colour = colouring_.of_row.data();
    lower_ = pack_row_groups(exec, triangle(exec, A, colour, -1), packed.storage,
                             {&left, &scaling.right}, colouring_.rows);
    upper_ = pack_row_groups(exec, triangle(exec, A, colour, 1), packed.storage,
                             {&left, &scaling.right}, colouring_.rows);
  }

  void smooth(const Exec& exec, Side side, const V* b, Iterate<V>& iterate) override {
    V* step = step_.data();
    const auto colours = static_cast<int>(lower_.size());
    for (int sweep = 0; sweep < sweeps_.on(side); ++sweep) {
      if (!iterate.is_zero) apply<V>(exec, A_, iterate.x, iterate.spare, {-1, 1, b});
      apply_blocks(exec, scaled_inverses_, A_.height, 1, iterate.is_zero ? b : iterate.spare, step);
      if (!is_one_way_ || side == Side::before) {
        for (int c = 1; c < colours; ++c) apply<V>(exec, lower_[c], step, step, {-1, 1, step});
      }
      if (!is_one_way_ || side == Side::after) {
        for (int c = colours - 2; c >= 0; --c) apply<V>(exec, upper_[c], step, step, {-1, 1, step});
      }
      combine<V>(exec, step_.size(), iterate.x, damping_, step, 1,
                 iterate.is_zero ? nullptr : iterate.x);
      iterate.is_zero = false;
    }
  }

 private:
  const PackedMatrix& A_;
  bool is_one_way_;
  Sweeps sweeps_;
  V damping_;
  Colouring colouring_;
  Array<V> step_;
  Array<double> scaled_inverses_;
  std::vector<PackedMatrix> lower_;  ///< E⁻¹L, scaled, for each colour
  std::vector<PackedMatrix> upper_;
};

}  // namespace

template <class V>
std::unique_ptr<Smoother<V>> make_multicolour(const Exec& exec, const Matrix& A,
                                              const PackedMatrix& packed, const Scaling& scaling,
                                              SmootherType type, Sweeps sweeps, double damping) {
  return std::make_unique<Multicolour<V>>(exec, A, packed, scaling, type, sweeps, damping);
}

template std::unique_ptr<Smoother<float>> make_multicolour(const Exec&, const Matrix&,
                                                           const PackedMatrix&, const Scaling&,
                                                           SmootherType, Sweeps, double);
template std::unique_ptr<Smoother<double>> make_multicolour(const Exec&, const Matrix&,
                                                            const PackedMatrix&, const Scaling&,
                                                            SmootherType, Sweeps, double);

}  // namespace plinthos::PLINTHOS_BACKEND
