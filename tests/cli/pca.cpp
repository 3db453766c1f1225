#include <sstream>

#include "../../examples/process_series.hpp"
#include "support/catch.hpp"
#include "support/program.hpp"

using namespace simulated;
using tseg::testing::Program;

namespace {

/// Times of 1000, 1010, ...; six sensors with gaps; and one that is stuck.
std::string plant_csv() {
  const MatrixXd x = with_gaps(regime_series(4), 0.01, 1);
  std::ostringstream text;
  text << "time,a,b,c,d,e,f,stuck\n";
  for (Index row = 0; row < x.rows(); ++row) {
    text << 1000 + 10 * row;
    for (const double value : x.row(row)) text << ',' << (std::isnan(value) ? "" : std::to_string(value));
    text << ",7\n";
  }
  return text.str();
}

}  // namespace

TEST_CASE("tseg segment has the PCA models") {
  Program tseg;
  tseg.write("x.csv", plant_csv());
  const auto run = [&](const char* model) {
    return tseg.run({"segment", "x.csv", "--model", model, "--components", "2", "--segments", "5", "--json"})
        .json();
  };
  const auto json = run("ppca");
  CHECK(f1(json["borders"], Plant{}.borders()) == 1);
  CHECK(json["left_out"][0]["column"] == "stuck");
  CHECK(json["segments"][0]["fit"]["loadings"].size() == 7);
  CHECK(hits(run("pca-q")["borders"], {770}) == 1);
  CHECK(run("pca-t2")["similarities"][0][4] < 0.9);
}

TEST_CASE("tseg fuzzy reports clusters in the file's time") {
  Program tseg;
  tseg.write("x.csv", plant_csv());
  const auto json =
      tseg.run({"fuzzy", "x.csv", "--json", "--plot", "x.svg", "--start", GENERATE("equal", "ppca")}).json();
  CHECK(f1(json["borders"], Plant{}.borders()) == 1);
  CHECK(json["clusters"][1]["centre"].get<double>() == Approx(6500).margin(300));
  CHECK_THAT(tseg.read("x.svg"), Says("membership"));
  CHECK_THAT(tseg.run({"fuzzy", "x.csv", "--threshold", "0.75"}).out, Says("Left out stuck"));
  CHECK_THAT(tseg.run({"fuzzy", "x.csv", "--fuzziness", "1"}).refusal(), Says("fuzziness"));
  CHECK_THAT(tseg.run({"fuzzy", "x.csv", "--components", "7"}).refusal(), Says("components"));
}
