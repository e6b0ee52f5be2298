// The product on device data, as BlockCrsOperator calls it, against cuSPARSE in each format.
#include <cuda_runtime_api.h>
#include <cusparse.h>

#include <algorithm>
#include <cmath>

#include "layouts.hpp"
#include "study.hpp"

namespace plinthos::benchmark {
namespace {

using Descriptor = cusparseConstSpMatDescr_t;
constexpr auto narrow = CUSPARSE_INDEX_32I;
constexpr auto base = CUSPARSE_INDEX_BASE_ZERO;

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw Error(text("cuSPARSE: ", cusparseGetErrorString(status)));
}

/// The handle that create(&handle) makes, until the result dies.
template <class Handle, class Create, class Destroy>
auto owned(const Create& create, Destroy destroy) {
  Handle handle = nullptr;
  check(create(&handle));
  return std::shared_ptr<std::remove_pointer_t<Handle>>(handle, destroy);
}

class Products {
 public:
  explicit Products(const Trial& trial)
      : trial_(trial),
        session_(trial.session()),
        size_(trial.system.matrix.unknowns()),
        x_(upload(trial.system.rhs)),
        y_(upload(trial.system.rhs)) {}

  template <class T>
  std::shared_ptr<T> upload(const HostArray<T>& items) const {
    const auto bytes = static_cast<Size>(items.size() * sizeof(T));
    auto copy = std::static_pointer_cast<T>(session_.allocate(bytes));
    session_.copy(copy.get(), items.data(), bytes);
    return copy;
  }

  double plinthos() {
    const double seconds = time([&] { session_.multiply(1, x_.get(), 0, y_.get(), false); });
    expected_ = take_result();
    return seconds;
  }

  /// create(&descriptor) describes the matrix. Its product must be that of `plinthos`.
  template <class Create>
  double cusparse(const Create& create, cusparseSpMVAlg_t algorithm) {
    const auto library = owned<cusparseHandle_t>(cusparseCreate, cusparseDestroy);
    const auto A = owned<Descriptor>(create, cusparseDestroySpMat);
    const auto vector = [&](double* values) {
      return owned<cusparseDnVecDescr_t>(
          [&](auto* made) { return cusparseCreateDnVec(made, size_, values, CUDA_R_64F); },
          cusparseDestroyDnVec);
    };
    const auto x = vector(x_.get());
    const auto y = vector(y_.get());
    const double one = 1;
    const double zero = 0;
    const auto call = [&](auto function, auto last) {
      check(function(library.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, A.get(), x.get(), &zero,
                     y.get(), CUDA_R_64F, algorithm, last));
    };
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    const std::shared_ptr<void> buffer = session_.allocate(static_cast<Size>(bytes) + 1);
    call(cusparseSpMV_preprocess, buffer.get());
    const double seconds = time([&] {
      call(cusparseSpMV, buffer.get());
      if (cudaDeviceSynchronize() != cudaSuccess) throw Error("cuSPARSE's product failed");
    });
    const HostArray<double> result = take_result();
    double error = 0;
    double norm = 0;
    for (Size i = 0; i < size_; ++i) {
      error += std::abs(result[i] - expected_[i]);
      norm += std::abs(expected_[i]);
    }
    if (!(error <= 1e-12 * norm)) throw Error("the products differ");
    return seconds;
  }

 private:
  /// Each product is waited for.
  double time(const std::function<void()>& product) const {
    product();
    return trial_.fastest([&] { return trial_.seconds(product); });
  }

  /// Leaves x in y, so that a product that wrote nothing is seen.
  HostArray<double> take_result() const {
    HostArray<double> result(size_);
    session_.copy(result.data(), y_.get(), 8 * size_);
    session_.copy(y_.get(), x_.get(), 8 * size_);
    return result;
  }

  const Trial& trial_;
  Session& session_;
  Size size_;
  std::shared_ptr<double> x_;
  std::shared_ptr<double> y_;
  HostArray<double> expected_;
};

double in_scalars(Products& products, const HostMatrix& A, int height) {
  const Layout layout = in_slices(A, height);
  const auto offsets = products.upload(layout.offsets);
  const auto columns = products.upload(layout.columns);
  const auto values = products.upload(layout.values);
  const Size n = A.unknowns();
  const auto count = static_cast<Size>(A.values.size());
  const auto csr = [&](Descriptor* made) {
    return cusparseCreateConstCsr(made, n, n, count, offsets.get(), columns.get(), values.get(),
                                  narrow, narrow, base, CUDA_R_64F);
  };
  const auto sliced = [&](Descriptor* made) {
    return cusparseCreateConstSlicedEll(made, n, n, count, layout.offsets.back(), height,
                                        offsets.get(), columns.get(), values.get(), narrow, narrow,
                                        base, CUDA_R_64F);
  };
  if (height > 1) return products.cusparse(sliced, CUSPARSE_SPMV_SELL_ALG1);
  return std::min(products.cusparse(csr, CUSPARSE_SPMV_CSR_ALG1),
                  products.cusparse(csr, CUSPARSE_SPMV_CSR_ALG2));
}

double in_blocks(Products& products, const HostMatrix& A) {
  const auto offsets = products.upload(A.offsets);
  const auto columns = products.upload(HostArray<Index>(A.columns.begin(), A.columns.end()));
  const auto values = products.upload(A.values);
  const auto bsr = [&](Descriptor* made) {
    return cusparseCreateConstBsr(made, A.rows(), A.rows(), A.offsets.back(), A.block_size,
                                  A.block_size, offsets.get(), columns.get(), values.get(), narrow,
                                  narrow, base, CUDA_R_64F, CUSPARSE_ORDER_ROW);
  };
  return products.cusparse(bsr, CUSPARSE_SPMV_ALG_DEFAULT);
}

void compare(const Trial& trial) {
  if (trial.world.size() > 1) throw InputError("cuSPARSE's product is of one rank");
  const HostMatrix& A = trial.system.matrix;
  Products products(trial);
  const double ours = products.plinthos();
  std::vector<double> theirs{in_scalars(products, A, 1), in_scalars(products, A, 32)};
  if (A.block_size > 1) theirs.push_back(in_blocks(products, A));
  std::vector<std::string> cells{trial.name, fixed(1e3 * ours, 3)};
  for (const double seconds : theirs) cells.push_back(fixed(1e3 * seconds, 3));
  cells.resize(5, "-");
  cells.push_back(fixed(*std::min_element(theirs.begin(), theirs.end()) / ours, 2));
  trial.table.add(cells);
}

Study study() {
  return {"cusparse",
          "Times y = A·x in double precision on the GPU, here and in cuSPARSE.",
          {"poisson7:200", "poisson27:128", "tetrahedra:128", "coupled:96:block=2", "elasticity:64",
           "euler:64", "coupled:48:block=7"},
          {"case", "Plinthos ms", "CSR ms", "sliced ELL ms", "BSR ms", "ratio"},
          compare,
          20,
          Backend::cuda};
}

}  // namespace
}  // namespace plinthos::benchmark

int main(int argc, char** argv) {
  return plinthos::benchmark::run(plinthos::benchmark::study(), argc, argv);
}
