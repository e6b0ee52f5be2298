#include "gallery/gallery.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numeric>
#include <random>

#include "support/support.hpp"

namespace plinthos::test {
namespace {

using Values = HostArray<double>;

double dot(const Values& a, const Values& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double norm(const Values& a) {
  return std::sqrt(dot(a, a));
}

template <class T>
HostArray<T> slice(const HostArray<T>& all, Size begin, Size count) {
  return {all.begin() + begin, all.begin() + begin + count};
}

TEST(Gallery, MatchesTheSuitesChecksums) {
  PLINTHOS_NEEDS_DATA();
  std::ifstream table(data_folder() + "/benchmark/checksums.tsv");
  std::string name;
  std::getline(table, name);
  Size size = 0;
  Size rows = 0;
  std::size_t stored = 0;
  double frobenius = 0;
  double product = 0;
  int families = 0;
  for (; table >> name >> size >> rows >> stored >> frobenius >> product; ++families) {
    SCOPED_TRACE(name);
    const System system = gallery::create(text(name, ':', size));
    EXPECT_EQ(system.matrix.unknowns(), rows);
    EXPECT_EQ(system.matrix.values.size(), stored);
    EXPECT_NEAR(norm(system.matrix.values), frobenius, 1e-10 * frobenius);
    EXPECT_NEAR(norm(multiply(system.matrix, system.rhs.data())), product, 1e-10 * product);
  }
  EXPECT_EQ(families, 9);
}

TEST(Gallery, RanksHoldConsecutivePartsOfTheSameProblem) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 20; ++trial) {
    const auto n = 2 + random() % 7;
    const int ranks = 2 + static_cast<int>(random() % 9);
    for (const std::string& spec :
         {text("poisson7:", n), text("poisson27:", n), text("rotated:", n), text("reservoir:", n),
          text("tetrahedra:", n, ":window=", 1 + random() % 100), text("convection:", n),
          text("tetrahedra:", n, ":window=1e12"), text("elasticity:", n, ":length=2"),
          text("euler:", n), text("shallow_water:", n), text("coupled:", n, ":block=4")}) {
      SCOPED_TRACE(text(spec, " on ", ranks));
      const System whole = gallery::create(spec);
      const Values product = multiply(whole.matrix, whole.rhs.data());
      Size first = 0;
      for (int rank = 0; rank < ranks; ++rank) {
        const System part = gallery::create(spec, rank, ranks);
        const HostMatrix& a = part.matrix;
        ASSERT_EQ(a.first_row, first);
        const Size start = first * a.block_size;
        ASSERT_EQ(part.rhs, slice(whole.rhs, start, a.unknowns()));
        ASSERT_EQ(multiply(a, whole.rhs.data()), slice(product, start, a.unknowns()));
        for (Size axis = 0; axis < whole.coordinates.columns; ++axis) {
          ASSERT_EQ(slice(part.coordinates.values, axis * a.rows(), a.rows()),
                    slice(whole.coordinates.values, axis * a.global_rows + first, a.rows()));
        }
        first += a.rows();
      }
      ASSERT_EQ(first, whole.matrix.global_rows);
    }
  }
}

TEST(Gallery, BoxesOnlyRenumberTheNodes) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 30; ++trial) {
    const auto n = 2 + random() % 7;
    const int ranks = 1 + static_cast<int>(random() % 30);
    for (const std::string& spec :
         {text("reservoir:", n), text("rotated:", n), text("elasticity:", n, ":length=2"),
          text("tetrahedra:", n, ":window=", 1 + random() % 100)}) {
      SCOPED_TRACE(text(spec, " on ", ranks));
      // A³·1 holds each node's neighbourhood, and its sorted entries do not depend on the order.
      const auto sorted_image = [&](const std::string& cut) {
        std::vector<HostMatrix> parts;
        for (int rank = 0; rank < ranks; ++rank)
          parts.push_back(gallery::create(spec + cut, rank, ranks).matrix);
        Values x(parts[0].global_rows * parts[0].block_size, 1);
        for (int power = 0; power < 3; ++power) {
          Values y;
          for (const HostMatrix& part : parts) {
            EXPECT_EQ(part.first_row * part.block_size, static_cast<Size>(y.size()));
            const Values mine = multiply(part, x.data());
            y.insert(y.end(), mine.begin(), mine.end());
          }
          x = y;
        }
        std::sort(x.begin(), x.end());
        return x;
      };
      const Values slabs = sorted_image("");
      const Values boxes = sorted_image(":cut=boxes");
      ASSERT_EQ(boxes.size(), slabs.size());
      for (std::size_t i = 0; i < slabs.size(); ++i)
        ASSERT_NEAR(boxes[i], slabs[i], 1e-9 * norm(slabs));
    }
  }
}

TEST(Gallery, ABoxHasTheFacesOfACube) {
  const HostMatrix middle = gallery::create("poisson7:12:cut=boxes", 13, 27).matrix;
  const RowRange own{middle.first_row, middle.first_row + middle.rows()};
  EXPECT_EQ(std::count_if(middle.columns.begin(), middle.columns.end(),
                          [&](GlobalIndex column) { return !own.contains(column); }),
            6 * 4 * 4);
}

TEST(Gallery, DefiniteFamiliesAreSymmetricWithSortedColumns) {
  for (const char* spec :
       {"poisson7:5", "poisson27:5", "rotated:9:epsilon=0.3:degrees=-50",
        "reservoir:7:decades=2:patch=3:vertical=4", "tetrahedra:7:jitter=0.2:window=1000000",
        "elasticity:10:poisson=0.45:decades=2:length=2", "coupled:9",
        "coupled:9:block=7:coupling=-0.9"}) {
    SCOPED_TRACE(spec);
    const System system = gallery::create(spec);
    const HostMatrix& a = system.matrix;
    const Values& x = system.rhs;
    const Values y(x.rbegin(), x.rend());
    const Values ax = multiply(a, x.data());
    EXPECT_NEAR(dot(y, ax), dot(x, multiply(a, y.data())), 1e-13 * norm(y) * norm(ax));
    EXPECT_GT(dot(x, ax), 0);
    for (Index row = 0; row < a.rows(); ++row) {
      const GlobalIndex* columns = a.columns.data();
      ASSERT_TRUE(std::is_sorted(columns + a.offsets[row], columns + a.offsets[row + 1]));
    }
  }
}

TEST(Gallery, ARigidRotationStrainsNothingAwayFromTheClamp) {
  const System system = gallery::create("elasticity:5:length=2:poisson=0.4");
  const Size nodes = system.coordinates.rows;
  const double* x = system.coordinates.values.data();
  const double* z = x + 2 * nodes;
  Values rotation;
  for (Size k = 0; k < nodes; ++k) rotation.insert(rotation.end(), {z[k], 0, -x[k]});
  const Values force = multiply(system.matrix, rotation.data());
  EXPECT_GT(norm(force), 1);
  for (Size i = 0; i < 3 * nodes; ++i) {
    ASSERT_TRUE(x[i / 3] == 1 || std::abs(force[i]) < 1e-12) << "unknown " << i;
  }
}

TEST(Gallery, KeywordsReachTheirLimitingCases) {
  const auto action = [](const std::string& spec) {
    const System system = gallery::create(spec);
    return multiply(system.matrix, system.rhs.data());
  };
  const Values laplacian = action("poisson7:6");
  for (const char* spec : {"tetrahedra:6:jitter=0:window=1", "convection:6:diffusion=1e20",
                           "coupled:6:block=1:decades=0"}) {
    const Values same = action(spec);
    for (std::size_t i = 0; i < same.size(); ++i) ASSERT_NEAR(same[i], laplacian[i], 1e-13) << spec;
  }
}

TEST(Gallery, CoupledSpeciesAreAKroneckerProductWhereTheyDiffuseAlike) {
  const HostMatrix laplacian = gallery::create("poisson7:3").matrix;
  const HostMatrix a = gallery::create("coupled:3:block=3:decades=0:exchange=2").matrix;
  ASSERT_EQ(a.columns, laplacian.columns);
  const Values fluxes{1, 0.5, 0.25, 0.5, 1, 0.5, 0.25, 0.5, 1};
  const Values reactions{2, -2, 0, -2, 4, -2, 0, -2, 2};
  for (std::size_t k = 0; k < a.values.size(); ++k) {
    const double entry = laplacian.values[k / 9];
    ASSERT_NEAR(a.values[k], entry * fluxes[k % 9] + (entry > 0 ? reactions[k % 9] : 0), 1e-14);
  }
}

TEST(Gallery, RefusesABadSpecAndSaysWhy) {
  const std::vector<std::pair<std::string, std::string>> causes{
      {"poisson:8", "unknown family 'poisson'; choose from poisson7, poisson27"},
      {"poisson7", "the size is missing"},
      {"poisson7:2.5", "the size must be a whole number from 1"},
      {"poisson7:8:x=1", "this family has none"},
      {"rotated:8:eps=1", "choose from epsilon, degrees"},
      {"rotated:8:epsilon", "expected KEY=VALUE"},
      {"rotated:8:epsilon=nan", "epsilon must be a number"},
      {"elasticity:8:poisson=0.5", "poisson must be a number from -0.99 to 0.499999999"},
      {"mesh_diffusion:2", "add :file=PATH"},
      {"mesh_diffusion:2:file=" + std::string(300, 'x'), "File name too long"},
      {"poisson7:99999999999999999999", "the size must be a whole number from 1 to 100000"},
      {"elasticity:100000:length=1000", "1000000000000000000 nodes on one rank are too many"},
      {"poisson27:100000", "use a smaller size or more ranks"}};
  for (const auto& cause : causes) {
    EXPECT_TRUE(refuses([&] { gallery::create(cause.first); }, cause.second)) << cause.first;
  }
}

}  // namespace
}  // namespace plinthos::test
