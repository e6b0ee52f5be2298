// The families on refined meshes, against what geometry says.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "gallery/gallery.hpp"
#include "gallery/mesh_file.hpp"
#include "io/scratch.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

using Values = HostArray<double>;
using Meshes = WithScratchFolder;

// Two tetrahedra that share a face: 5 vertices, 9 edges, 7 faces.
constexpr const char* points = "0 0 0  1 0 0  0 1 0  0 0 1  1 1 1\n";
constexpr const char* medit =
    "MeshVersionFormatted 2\n# Tetrahedra follow\nDimension\n3\nVertices 5\n"
    "0 0 0 7\n1 0 0 7\n0 1 0 7\n0 0 1 7\n1 1 1 7\nTriangles 1\n1 2 3 0\n"
    "Tetrahedra 2\n1 2 3 4 0\n5 4 2 3 0\nEnd\n";

std::string vtk(const std::string& cells) {
  return text("# vtk DataFile\ntitle\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 5 double\n", points,
              cells);
}

template <class Field>
Values at_nodes(const System& system, const Field& field) {
  const Size nodes = system.coordinates.rows;
  const double* x = system.coordinates.values.data();
  Values u;
  for (Size k = 0; k < nodes; ++k) {
    for (const double value : field(x[k], x[nodes + k], x[2 * nodes + k])) u.push_back(value);
  }
  return u;
}

double energy(const HostMatrix& a, const Values& u, const Values& v) {
  const Values force = multiply(a, v.data());
  return std::inner_product(u.begin(), u.end(), force.begin(), 0.0);
}

TEST_F(Meshes, AllFormatsGiveTheSameConformingRefinement) {
  const System expected = gallery::create("mesh_elasticity:5:file=" + save("a.mesh", medit));
  EXPECT_EQ(expected.matrix.global_rows, 5 + 9 * 4 + 7 * 6 + 2 * 4);
  for (const char* cells : {"CELLS 3 14\n3 0 1 2\n4 0 1 2 3\n4 4 3 1 2\nCELL_TYPES 3\n5 10 10\n",
                            "CELLS 3 8\nOFFSETS vtktypeint64\n0 4 8\nCONNECTIVITY vtktypeint64\n"
                            "3 2 1 0 1 2 3 4\nCELL_TYPES 2\n10\n10\n"}) {
    const System system = gallery::create("mesh_elasticity:5:file=" + save("a.vtk", vtk(cells)));
    EXPECT_EQ(system.matrix.columns, expected.matrix.columns);
    EXPECT_EQ(system.matrix.values, expected.matrix.values);
  }
}

TEST_F(Meshes, TheEnergyOfAUniformGradientIsTheVolume) {
  const std::string file = ":10:file=" + save("a.mesh", medit);
  const System elastic = gallery::create("mesh_elasticity" + file + ":poisson=0.25");
  const HostMatrix laplacian = gallery::create("mesh_diffusion" + file).matrix;
  // It is linear on each element, and zero on the held nodes.
  const auto hat = [](double x, double y, double z) { return std::max(x + y + z - 2, 0.0); };
  const Values u =
      at_nodes(elastic, [&](double x, double y, double z) { return Values{hat(x, y, z)}; });
  const Values w = at_nodes(elastic, [&](double x, double y, double z) {
    return Values{0, 0, hat(x, y, z)};
  });
  constexpr double volume = 1.0 / 3 / 8;  // the second tetrahedron, halved towards its apex
  constexpr double lambda = 0.4;
  constexpr double mu = 0.4;
  EXPECT_NEAR(energy(laplacian, u, u), 3 * volume, 1e-13);
  EXPECT_NEAR(energy(elastic.matrix, w, w), (lambda + 4 * mu) * volume, 1e-13);
}

TEST(RealMeshes, AreSymmetricOnAnyRanksAndFreeToRotateAboveTheirBase) {
  PLINTHOS_NEEDS_DATA();
  EXPECT_EQ(gallery::read_mesh("sfepy_cube_cylinder.mesh").tetrahedra.size(), 54517U);
  const std::string spec = "mesh_elasticity:2:file=sfepy_wheelset.vtk";
  const System system = gallery::create(spec);
  const HostMatrix& a = system.matrix;
  const Values rotation = at_nodes(system, [](double x, double y, double z) {
    return Values{z - y, x + 1, -x};
  });
  const double work = energy(a, rotation, system.rhs);
  EXPECT_NEAR(energy(a, system.rhs, rotation), work, 1e-10 * std::abs(work));

  const Values force = multiply(a, rotation.data());
  const double* z = &system.coordinates.values[2 * system.coordinates.rows];
  EXPECT_GT(*std::max_element(force.begin(), force.end()), 1e-3);
  for (std::size_t i = 0; i < force.size(); ++i) {
    ASSERT_TRUE(z[i / 3] < 0 || std::abs(force[i]) < 1e-11) << "unknown " << i;
  }
  const Values last = multiply(gallery::create(spec, 2, 3).matrix, rotation.data());
  EXPECT_TRUE(std::equal(last.rbegin(), last.rend(), force.rbegin()));
}

TEST_F(Meshes, ABadFileIsRefusedWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> causes{
      {"CELLS 1 5\n4 0 1 2 5\n", "expected a vertex from 0 to 4, found '5'"},
      {"CELLS 1 5\n4 0 1", "found the end of the file"},
      {"CELLS 1 5\n4 0 1 2 2\nCELL_TYPES 1\n10\n", "tetrahedron 1 has no volume"},
      {"CELLS 1 4\n3 0 1 2\nCELL_TYPES 1\n10\n", "needs four corners"},
      {"CELLS 1 4\n3 0 1 2\nCELL_TYPES 1\n5\n", "no tetrahedra"},
      {"CELLS 1 6\n5 0 1 2 3 4\nCELL_TYPES 1\n14\n", "linear tetrahedron"},
      {"", "the keyword CELLS is missing"}};
  for (const auto& cause : causes) {
    const std::string file = save("bad.vtk", vtk(cause.first));
    EXPECT_TRUE(refuses([&] { gallery::read_mesh(file); }, cause.second)) << cause.first;
  }
  const std::string far = save("far.mesh", "MeshVersionFormatted 2 Dimension 3 Vertices 1 1e200");
  EXPECT_TRUE(refuses([&] { gallery::read_mesh(far); }, "line 1: expected a coordinate of"));
}

}  // namespace
}  // namespace plinthos::test
