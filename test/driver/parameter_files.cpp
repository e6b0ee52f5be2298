// The files of --xml, as people save them.
#include "driver/parameter_file.hpp"
#include "io/scratch.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

using ParameterFiles = WithScratchFolder;

std::string xml(const std::string& tolerance, const std::string& iterations) {
  return text("<ParameterList>\r\n",
              R"(<Parameter name="Convergence Tolerance" type="double" value=)", tolerance,
              "/>\r\n", R"(<Parameter name="Maximum Iterations" type="int" value=)", iterations,
              "/>\r\n", "</ParameterList> \r\n\r\n");
}

std::string repeated(const std::string& part, int count) {
  std::string all;
  for (; count > 0; --count) all += part;
  return all;
}

TEST_F(ParameterFiles, MeanTheSameHoweverTheyAreSaved) {
  const std::string mark = "\xEF\xBB\xBF";
  for (const std::string& file :
       {save("a.xml", mark + "<?xml version='1.0'?>\r\n" + xml("'1.5e-6'", "'2000'")),
        save("b.xml", xml("' 1.5D-6 '", "'2e3'")),
        save("d.YML",
             "# \u03B5 \u2264 10\u207B\u2076\nA:\n  Timer Label: Gr\u00F6\u00DFe Qz\n"
             "  Convergence Tolerance: 1.5e-6  # caf\u00E9\n  Maximum Iterations: 2000\n"),
        save("c.yaml",
             mark + "A:\r\n  Convergence Tolerance: 1.5e-6\r\n  Maximum Iterations: 2000")}) {
    const Options options = driver::read_parameter_file(file);
    EXPECT_EQ(options.krylov.tolerance, 1.5e-6) << file;
    EXPECT_EQ(options.krylov.max_iterations, 2000) << file;
  }
}

TEST_F(ParameterFiles, AreRefusedWithTheCause) {
  const std::vector<std::pair<std::string, std::string>> causes{
      {xml("'1,5e-6'", "'1'"), "a.xml: parameter 'Convergence Tolerance' must be a number"},
      {xml("'1'", "'2.5'"), "must be a whole number, not '2.5'"},
      {xml("\u201C1\u201D", "'1'"), "line 2: attribute value must be quoted"},
      {xml("'1'", "'1'").substr(0, 30), "a.xml: not a Teuchos XML parameter list"},
      {std::string("\xFF\xFE<\0", 4), "save it as ASCII or UTF-8"},
      {"", "the file is empty"},
      {repeated("<ParameterList name='a'>", 25000) + repeated("</ParameterList>", 25000),
       "the limit of 1000 tags"},
      {std::string(2 << 20, 'x'), "longer than the limit"}};
  for (const auto& cause : causes) {
    EXPECT_TRUE(
        refuses([&] { driver::read_parameter_file(save("a.xml", cause.first)); }, cause.second))
        << cause.second;
  }
  const std::string accented = save("a.yaml", "A:\n  Tol\u00E9rance Qzab: 1\n");
  EXPECT_TRUE(refuses([&] { driver::read_parameter_file(accented); }, "Tol\u00E9rance Qzab"));
  for (const char* level : {"{a: ", "["}) {
    const std::string file = save("a.yaml", "A:\n  a: " + repeated(level, 100000));
    EXPECT_TRUE(refuses([&] { driver::read_parameter_file(file); }, "the limit of 1000"));
  }
}

}  // namespace
}  // namespace plinthos::test
