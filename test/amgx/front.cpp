// The C API as a front for test/fronts: flexible GMRES over AMGX's stock multigrid.
#include "fronts/front.hpp"

#include <amgx_c.h>

#include <utility>

namespace plinthos::test {
namespace {

thread_local std::string printed;

void check(AMGX_RC code) {
  const std::string cause = std::exchange(printed, {});
  if (code == AMGX_RC_BAD_PARAMETERS) throw InputError(cause);
  if (code != AMGX_RC_OK) throw Error(cause);
}

class Amgx : public Front {
 public:
  explicit Amgx(double tolerance) {
    check(AMGX_initialize());
    check(AMGX_register_print_callback([](const char* lines, int) { printed += lines; }));
    const std::string settings = text(
        "config_version=2, solver(s)=FGMRES, s:preconditioner(p)=AMG, p:max_iters=1, "
        "s:max_iters=1000,",
        "s:monitor_residual=1, s:convergence=RELATIVE_INI, s:use_scalar_norm=1, s:tolerance=",
        tolerance);
    check(AMGX_config_create(&config_, settings.c_str()));
  }

  ~Amgx() override {
    for (const AMGX_RC code :
         {AMGX_resources_destroy(resources_), AMGX_matrix_destroy(A_), AMGX_solver_destroy(solver_),
          AMGX_vector_destroy(b_), AMGX_vector_destroy(x_), AMGX_config_destroy(config_),
          AMGX_finalize()}) {
      if (code != AMGX_RC_OK) std::abort();  // this may run after the last test
    }
  }

  void set_matrix(const Share& share) override {
    if (resources_ == nullptr) create_objects(share.comm);
    const HostMatrix& A = share.rows;
    block_size_ = A.block_size;
    check(AMGX_matrix_upload_all_global(A_, static_cast<int>(share.owners.size()), A.rows(),
                                        A.offsets.back(), block_size_, block_size_,
                                        A.offsets.data(), A.columns.data(), A.values.data(),
                                        nullptr, 1, 1, share.owners.data()));
  }

  void set_values(const Share& share) override {
    const HostMatrix& A = share.rows;
    check(
        AMGX_matrix_replace_coefficients(A_, A.rows(), A.offsets.back(), A.values.data(), nullptr));
  }

  bool solve(const Numbers& b, Numbers& x) override {
    const int rows = static_cast<int>(b.size()) / block_size_;
    check(AMGX_vector_upload(b_, rows, block_size_, b.data()));
    check(AMGX_vector_upload(x_, rows, block_size_, x.data()));
    if (!std::exchange(is_set_up_, true)) check(AMGX_solver_setup(solver_, A_));
    const AMGX_RC code = AMGX_solver_solve(solver_, b_, x_);
    EXPECT_EQ(AMGX_vector_download(x_, x.data()), AMGX_RC_OK);
    check(code);
    AMGX_SOLVE_STATUS status = AMGX_SOLVE_FAILED;
    check(AMGX_solver_get_status(solver_, &status));
    return status == AMGX_SOLVE_SUCCESS;
  }

 private:
  void create_objects(MPI_Comm comm) {
    const AMGX_Mode mode = backend() == Backend::cuda ? AMGX_mode_dDDI : AMGX_mode_hDDI;
    check(AMGX_resources_create(&resources_, config_, &comm, 0, nullptr));
    check(AMGX_matrix_create(&A_, resources_, mode));
    check(AMGX_vector_create(&b_, resources_, mode));
    check(AMGX_vector_create(&x_, resources_, mode));
    check(AMGX_solver_create(&solver_, resources_, mode, config_));
  }

  AMGX_config_handle config_ = nullptr;
  AMGX_resources_handle resources_ = nullptr;
  AMGX_matrix_handle A_ = nullptr;
  AMGX_vector_handle b_ = nullptr;
  AMGX_vector_handle x_ = nullptr;
  AMGX_solver_handle solver_ = nullptr;
  int block_size_ = 1;
  bool is_set_up_ = false;
};

}  // namespace

std::vector<FrontKind> front_kinds() {
  return {{"Amgx", make_front<Amgx>, 0, true}};
}

}  // namespace plinthos::test
