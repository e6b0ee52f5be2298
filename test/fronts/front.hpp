// What a program does through any front, so that each fault is tested once for all of them.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::test {

using Numbers = std::vector<double>;

/// One rank's block rows of a matrix. Nodes and columns are global, and counted from 0.
struct Share {
  MPI_Comm comm = MPI_COMM_NULL;
  std::vector<int> owners;         ///< the rank of each node
  std::vector<GlobalIndex> nodes;  ///< this rank's, ascending
  HostMatrix rows;
};

/// Refusals are thrown as an InputError.
class Front {
 public:
  virtual ~Front() = default;
  virtual void set_matrix(const Share& share) = 0;
  /// On the same pattern, in place, and with no more calls than the front demands.
  virtual void set_values(const Share& share) = 0;
  /// Whether it says that it converged. x is what the front left, also after an exception.
  virtual bool solve(const Numbers& b, Numbers& x) = 0;
};

template <class Kind>
std::unique_ptr<Front> make_front(double tolerance) {
  return std::make_unique<Kind>(tolerance);
}

struct FrontKind {
  std::string name;
  std::unique_ptr<Front> (*make)(double tolerance);
  GlobalIndex first_id;          ///< what its programs call row 0
  bool scales_by_guess = false;  ///< the tolerance is relative to the first residual, not to b
  bool reacts_to_stalls = true;  ///< a solve that stalls changes the method, or finds the cause
};

inline void PrintTo(const FrontKind& kind, std::ostream* out) {
  *out << kind.name;
}

/// Those that this test program was linked with.
std::vector<FrontKind> front_kinds();

/// A front, with whole matrices and vectors on every rank.
class Application {
 public:
  explicit Application(const FrontKind& kind, double tolerance = 1e-8)
      : front_(kind.make(tolerance)) {}

  /// Without owners, on this rank alone.
  void set_matrix(const Model& model, MPI_Comm comm = MPI_COMM_NULL, std::vector<int> owners = {});
  void set_values(const Model& model);
  bool solve(const Numbers& b, Numbers& x);

  /// ‖b − Ax‖, from the model.
  double residual(const Numbers& b, const Numbers& x) const;
  /// Whether a solve from zero says that it reached 1e-8, and truly did.
  testing::AssertionResult solves(const Numbers& b);
  /// As that, for b = A·(sin 1, sin 2, …).
  testing::AssertionResult solves();

 private:
  void take_rows(const Model& model);
  Numbers own_part(const Numbers& all) const;
  Numbers gathered(const Numbers& part) const;

  std::unique_ptr<Front> front_;
  Model model_;
  Share share_;
};

class FrontTest : public testing::TestWithParam<FrontKind> {
 protected:
  /// How the front's errors name a scalar row.
  static std::string row_name(GlobalIndex row) {
    return text("global row ", GetParam().first_id + row);
  }
};

/// P1(size) with no entry in one row.
Model with_empty_row(int size, GlobalIndex row);

}  // namespace plinthos::test
