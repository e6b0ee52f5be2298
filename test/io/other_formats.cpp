// AMGX's and PETSc's files, put together here byte by byte.
#include <algorithm>
#include <random>

#include "gallery/gallery.hpp"
#include "io/gzip.hpp"
#include "io/scratch.hpp"
#include "io/system_files.hpp"
#include "io/write_system.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

using Values = HostArray<double>;

template <class T>
std::string bytes_of(const std::vector<T>& items, bool is_swapped = false) {
  std::string bytes(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
  for (auto item = bytes.begin(); is_swapped && item != bytes.end(); item += sizeof(T))
    std::reverse(item, item + sizeof(T));
  return bytes;
}

/// What a file means: A·(1, 10, 100, …), b and the guess.
struct Meaning {
  Values product;
  Values rhs;
  Values guess;
};

Meaning meaning(const std::string& file, int ranks = 1, const std::string& rhs = "",
                io::Triangle triangle = io::Triangle::unknown) {
  Meaning all;
  for (int rank = 0; rank < ranks; ++rank) {
    const io::StoredSystem part = io::read_system({file, rhs, "", "", triangle}, 1, rank, ranks);
    Values powers(part.matrix.global_rows * part.matrix.block_size);
    for (std::size_t k = 0; k < powers.size(); ++k) powers[k] = k % 4 == 0 ? 1 : 10 * powers[k - 1];
    const Values product = multiply(part.matrix, powers.data());
    all.product.insert(all.product.end(), product.begin(), product.end());
    all.rhs.insert(all.rhs.end(), part.rhs.begin(), part.rhs.end());
    all.guess.insert(all.guess.end(), part.guess.begin(), part.guess.end());
  }
  return all;
}

// All of these hold   9 1 2 3     b = (5, 6, 7, 8)
//                     1 8 4 5     x = (0.5, 0, 0, −1)
//                     2 4 7 0
//                     3 5 0 6
const std::string banner = "%%MatrixMarket matrix coordinate real ";
const std::string upper = "1 3 2\n1 4 3\n2 3 4\n2 4 5\n";
const std::string lower = "3 1 2\n3 2 4\n4 1 3\n4 2 5\n";
const std::string apart = banner +
                          "general\n%%AMGX 2 diagonal\n% mine\n%%NVAMG rhs solution\n4 4 8\n" +
                          upper + lower + "9 1 1 8\n7 0 0 6\n4\n5\n6\n7\n8\n4\n.5\n0\n0\n-1\n";
const std::string amgx_binary =
    "%%NVAMGBinary\n" + bytes_of<int>({1, 1, 1, 0, 1, 2, 2, 2, 2, 0, 1, 2, 1, 0}) +
    bytes_of<double>({2, 3, 4, 5, 2, 4, 3, 5, 9, 1, 1, 8, 7, 0, 0, 6, 5, 6, 7, 8, 0.5, 0, 0, -1});

template <class Integer>
std::string petsc_vector(const std::vector<double>& values) {
  return bytes_of<Integer>({1211214, static_cast<Integer>(values.size())}, true) +
         bytes_of(values, true);
}

template <class Integer>
std::string petsc_system() {
  return bytes_of<Integer>(
             {1211216, 4, 4, 14, 4, 4, 3, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 0, 1, 3}, true) +
         bytes_of<double>({9, 1, 2, 3, 1, 8, 4, 5, 2, 4, 7, 3, 5, 6}, true) +
         petsc_vector<Integer>({5, 6, 7, 8}) + petsc_vector<Integer>({0.5, 0, 0, -1});
}

using OtherFormats = WithScratchFolder;

TEST_F(OtherFormats, AllHoldTheSameSystem) {
  for (const std::string& bytes :
       {apart,
        banner + "symmetric\r\n%%AMGX 2 2 rhs solution\r\n4 4 12\r\n1 1 9\n1 2 1\n2 1 1\n2 2 8\n" +
            lower + "3 3 7\n3 4 0\n4 3 0\n4 4 6\n5 6 7 8\n\n0.5 0 0 -1",
        banner + "symmetric\n%%AMGX base0 sorted rhs solution\n4 4 9\n0 0 9\n1 0 1\n1 1 8\n2 0 "
                 "2\n2 1 4\n2 2 7\n3 0 3\n3 1 5\n3 3 6\n4\n5\n6\n7\n8\n0.5\n0\n0\n-1\n",
        amgx_binary, petsc_system<std::int32_t>(), petsc_system<std::int64_t>()}) {
    for (const int ranks : {1, 2, 3}) {
      const Meaning read = meaning(save("A", bytes), ranks);
      EXPECT_EQ(read.product, (Values{3219, 5481, 742, 6053})) << bytes;
      EXPECT_EQ(read.rhs, (Values{5, 6, 7, 8}));
      EXPECT_EQ(read.guess, (Values{0.5, 0, 0, -1}));
    }
  }
}

TEST_F(OtherFormats, MayBeCompressed) {
  for (const std::string& bytes : {amgx_binary, petsc_system<int>()}) {
    const Meaning read = meaning(save("A.gz", gzipped(bytes)), 2);
    EXPECT_EQ(read.product, (Values{3219, 5481, 742, 6053}));
    EXPECT_EQ(read.rhs, (Values{5, 6, 7, 8}));
  }
  save("A.info", "-matload_block_size 2\n");
  EXPECT_EQ(io::read_system({path("A.gz"), "", "", ""}).matrix.block_size, 2);
}

TEST_F(OtherFormats, PetscHasSideFiles) {
  const std::string file = save("A", petsc_system<int>());
  save("A.info", "-matload_block_size 2\n-vecload_block_size 2\n");
  EXPECT_EQ(io::read_system({file, "", "", ""}).matrix.block_size, 2);
  const Meaning read = meaning(file, 3, save("b", petsc_vector<int>({4, 3, 2, 1})));
  EXPECT_EQ(read.product, (Values{3219, 5481, 742, 6053}));
  EXPECT_EQ(read.rhs, (Values{4, 3, 2, 1}));
  EXPECT_TRUE(
      refuses([&] { meaning(file, 1, save("b", petsc_vector<int>({1}))); }, "must be 4 x 1"));
  EXPECT_TRUE(
      refuses([&] { meaning(path("b")); }, "holds no matrix, and starts with a Vec of 1 rows"));
}

TEST_F(OtherFormats, PetscsUpperTriangleMeansWhatTheUserSays) {
  // As SBAIJ with blocks of 2, whose diagonal blocks are whole.
  const std::string file = save(
      "A",
      bytes_of<int>({1211216, 4, 4, 12, 4, 4, 2, 2, 0, 1, 2, 3, 0, 1, 2, 3, 2, 3, 2, 3}, true) +
          bytes_of<double>({9, 1, 2, 3, 1, 8, 4, 5, 7, 0, 0, 6}, true));
  for (const char* info : {"-matload_block_size 2", ""}) {
    save("A.info", info);
    for (const int ranks : {1, 3}) {
      EXPECT_TRUE(refuses([&] { meaning(file, ranks); }, "--triangle=symmetric"));
      EXPECT_EQ(meaning(file, ranks, "", io::Triangle::symmetric).product,
                (Values{3219, 5481, 742, 6053}));
      EXPECT_EQ(meaning(file, ranks, "", io::Triangle::general).product,
                (Values{3219, 5481, 700, 6000}));
    }
  }
  EXPECT_EQ(meaning(save("whole", petsc_system<int>()), 1, "", io::Triangle::symmetric).product,
            (Values{3219, 5481, 742, 6053}));
}

TEST_F(OtherFormats, PetscsOtherObjectsArePassedOverAndNamed) {
  const std::string b = petsc_vector<int>({5, 6, 7, 8});
  const std::string A = petsc_system<int>().substr(0, petsc_system<int>().size() - 2 * b.size());
  const std::string index_set = bytes_of<int>({1211218, 2, 0, 1}, true);
  const std::string file = save("A", index_set + A + A + index_set + b + petsc_vector<int>({1}));
  for (const int ranks : {1, 3}) EXPECT_EQ(meaning(file, ranks).rhs, (Values{5, 6, 7, 8}));
  EXPECT_EQ(io::read_system({file, "", "", ""}).notes,
            std::vector{file + " also holds what was not read: an IS of 2 indices, a 4 x 4 Mat, an "
                               "IS of 2 indices, a Vec of 1 rows"});

  const std::string bag = bytes_of<int>({1211219, 0}, true);
  const std::vector<std::string> notes =
      io::read_system({save("A", A + bag + b), "", "", ""}).notes;
  ASSERT_EQ(notes.size(), 2);
  EXPECT_EQ(notes[1], "no b was read, so it is all ones");
}

TEST_F(OtherFormats, PetscsVectorsComeAsVecsOrAsAMat) {
  const std::string A = save("A", petsc_system<int>());
  const std::string by_rows = bytes_of<double>({1, 5, 2, 6, 3, 7, 4, 8}, true);
  for (const std::string& bytes :
       {petsc_vector<int>({1, 2, 3, 4}) + petsc_vector<int>({5, 6, 7, 8}),
        bytes_of<int>({1211216, 4, 2, -1}, true) + by_rows,
        bytes_of<int>({1211216, 4, 2, 8, 2, 2, 2, 2, 0, 1, 0, 1, 0, 1, 0, 1}, true) + by_rows}) {
    const io::SystemFiles files{A, "", "", save("modes", bytes)};
    EXPECT_EQ(io::read_system(files).nullspace.values, (Values{1, 2, 3, 4, 5, 6, 7, 8}));
    EXPECT_EQ(io::read_system(files, 1, 1, 3).nullspace.values, (Values{3, 7}));
  }
  const io::SystemFiles files{A, "", save("xy", petsc_vector<int>({1, 5, 2, 6})), ""};
  EXPECT_EQ(io::read_system(files, 2).coordinates.values, (Values{1, 2, 5, 6}));
  save("xy.info", "-vecload_block_size 2\n");
  EXPECT_EQ(io::read_system(files, std::nullopt, 1, 3).coordinates.values, (Values{2, 6}));
}

TEST_F(OtherFormats, ThatPetscWroteHoldItsVectors) {
  PLINTHOS_NEEDS_DATA();
  const std::string stored = data_folder() + "/stored/petsc_";
  const io::StoredSystem vecs =
      io::read_system({stored + "aij.bin", "", stored + "coords.bin", stored + "modes_vecs.bin"});
  EXPECT_EQ(vecs.coordinates.columns, 2);
  EXPECT_EQ(vecs.nullspace.columns, 3);
  EXPECT_EQ(
      io::read_system({stored + "aij.bin", "", "", stored + "modes_mat.bin"}).nullspace.values,
      vecs.nullspace.values);
}

TEST_F(OtherFormats, AreRefusedWithTheCause) {
  for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
           {apart.substr(0, apart.size() - 3), "after 3 of the 4 values of the solution"},
           {apart + "1\n", "line 26: there are more values"},
           {banner + "general\n%%AMGX 2 3\n", "line 2: the blocks must be square"},
           {banner + "general\n%%AMGX rsh\n", "found 'rsh'"},
           {banner + "general\n%%AMGX 3\n4 4 0\n", "not a multiple of the block size, 3"},
           {amgx_binary.substr(0, 100), "cannot hold the values"},
           {amgx_binary + "\n", "but its header says"},
           {petsc_system<int>().substr(0, 150), "cut off"},
           {petsc_system<int>().insert(100, 14 * 8, '\0'), "PETSc with real doubles"}}) {
    EXPECT_TRUE(refuses([&, &bad = bytes] { meaning(save("A", bad)); }, cause));
  }
}

TEST_F(OtherFormats, ThatAreGarbledGiveASoundMatrixOrAnError) {
  std::mt19937 random(11);
  const std::vector<std::string> files{apart, amgx_binary, petsc_system<int>(),
                                       petsc_system<std::int64_t>()};
  for (int trial = 0; trial < 800; ++trial) {
    std::string bytes = files[trial % files.size()];
    bytes[random() % std::min<std::size_t>(bytes.size(), 120)] = static_cast<char>(random());
    try {
      const io::StoredSystem read = io::read_system({save("A", bytes), "", "", ""});
      EXPECT_EQ(static_cast<Size>(read.rhs.size()), read.matrix.unknowns());
      for (const GlobalIndex column : read.matrix.columns)
        EXPECT_TRUE(0 <= column && column < read.matrix.rows());
    } catch (const InputError& error) {
      EXPECT_EQ(std::string(error.what()).rfind(path("A"), 0), 0);
    }
  }
}

TEST_F(OtherFormats, WhatIsWrittenReadsBackToTheSameBits) {
  for (const char* problem : {"tetrahedra:4", "euler:3"}) {
    io::StoredSystem system{gallery::create(problem), {}, true};
    system.guess.assign(system.rhs.rbegin(), system.rhs.rend());
    for (const io::Format format : {io::Format::matrix_market, io::Format::amgx_binary}) {
      io::write_system(path("A"), format, system, Communicator(MPI_COMM_NULL));
      const io::StoredSystem read = io::read_system({path("A"), "", "", ""});
      EXPECT_EQ(read.matrix.offsets, system.matrix.offsets);
      EXPECT_EQ(read.matrix.columns, system.matrix.columns);
      EXPECT_EQ(read.matrix.values, system.matrix.values);
      EXPECT_EQ(read.rhs, system.rhs);
      EXPECT_EQ(read.guess, system.guess);
    }
  }
}

}  // namespace
}  // namespace plinthos::test
