#include <csignal>
#include <random>
#include <sstream>

#include <sys/resource.h>

#include <tseg/io/chart.hpp>
#include <tseg/io/json.hpp>
#include <tseg/io/output.hpp>

#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace tseg;
namespace fs = std::filesystem;

namespace {

std::string labels(const io::Axis& axis, double low, double high) {
  std::string text;
  for (const auto& tick : io::detail::ticks_of(axis, low, high, 4))
    text += (text.empty() ? "" : "|") + tick.label;
  return text;
}

io::Json json_from(const std::string& text) {
  std::istringstream stream(text);
  return io::read_json({stream, "f.json"});
}

}  // namespace

TEST_CASE("Ticks are round") {
  CHECK(labels({}, -0.13, 0.21) == "-0.1|0|0.1|0.2");
  CHECK(labels({}, 0, 3.5e9) == "0|1e+09|2e+09|3e+09");
  CHECK(labels({.origin = 1.7e9}, 0, 20) == "1700000000|1700000005|1700000010|1700000015|1700000020");
  CHECK(labels({.integers = true}, 0.9, 2.1) == "1|2");
  CHECK(labels({.categories = {"a", "b"}}, -0.5, 1.5) == "a|b");
  const io::Axis dates{.dates = true, .origin = 1'704'067'200};
  CHECK(labels(dates, -3600, 7200) == "2023-12-31 23:00|2024-01-01 00:00|01:00|02:00");
  CHECK(labels(dates, 0, 3 * 86'400) == "2024-01-01|2024-01-02|2024-01-03|2024-01-04");
  CHECK(labels(dates, 0, 300 * 86'400) == "2024-01|2024-04|2024-07|2024-10");
  CHECK(labels(dates, -1.2e10, 0) == "1700|1800|1900|2000");
}

TEST_CASE("A long line stays small, and keeps its spike and its gap") {
  std::mt19937 random(1);
  std::vector<double> y(300'000);
  for (double& value : y) value = random() % 9 == 0 ? NAN : static_cast<double>(random() % 100);
  std::fill_n(y.begin() + 200'000, 5000, NAN);
  y[12'345] = 1000;
  io::Figure figure;
  io::Panel& panel = figure.add();
  panel.line(std::ssize(y), [&](Index i) { return io::Point{static_cast<double>(i), y[i]}; });
  const auto& kept = panel.marks[0].points;
  CHECK(std::ranges::count(kept, 1000, &io::Point::y) == 1);
  CHECK(std::ranges::count_if(kept, [](io::Point point) { return std::isnan(point.y); }) == 1);
  CHECK(figure.svg().size() < 60'000);
}

TEST_CASE("Empty, constant and extreme data still make a sound chart") {
  const double value = GENERATE(0.0, 1e-320, 1.7e308, -1e18, NAN);
  io::Figure figure;
  figure.add();
  figure.add({.x = {.dates = true}}).points({{value, value}});
  figure.add().line({{-value, value}, {value, -value}});
  CHECK_THAT(figure.svg(), !Says("nan") && !Says("inf") && Says("</svg>"));
}

TEST_CASE("Users' text stays text") {
  const std::string hostile = "<a x=\"1\">&\x1B\u202E";
  io::Figure figure{.title = hostile};
  io::Panel& panel = figure.add({.title = hostile, .x = {.label = hostile}, .y = {.categories = {hostile}}});
  panel.points({{0, 0}}, {.color = hostile, .label = hostile});
  panel.text({0, 0}, hostile);
  CHECK_THAT(figure.svg(), !Says("<a") && !Says("\x1B") && Says("&lt;a x=&quot;1&quot;&gt;&amp;  <"));
  CHECK(io::printable("a\tb\u009B°") == "a b °");
  CHECK(io::shortened("ééééé", 4) == "ééé…");
  CHECK(json_from(io::json_text(hostile)) == hostile);
}

TEST_CASE("JSON gives back the same numbers, and refuses what is broken or too deep") {
  Eigen::MatrixXd matrix(2, 3);
  matrix << 0.1, 1e-300, -3, 4, 1.0 / 3, 6;
  CHECK(io::matrix_from(json_from(io::json_text(io::json_of(matrix))), "m") == matrix);
  CHECK(io::json_text(io::json_of(Eigen::Vector2d(1, NAN))) == "[1.0,null]\n");
  CHECK_THROWS_WITH(io::matrix_from(json_from("[[1],[2,3]]"), "m"), Says("equally long"));
  CHECK_THROWS_WITH(io::vector_from(json_from("[\"1\"]"), "v"), Says("v must hold numbers"));
  CHECK_THROWS_WITH(json_from("{\n\"a\": [1,"), Says("f.json") && Says("line 2, column"));
  CHECK_THROWS_WITH(json_from(""), Says("empty"));
  CHECK_THROWS_AS(json_from(std::string(100'000, '[')), TooLarge);
  CHECK(json_from(R"("\")" + std::string(100, '[') + '"').is_string());
}

TEST_CASE("A file is replaced whole, through its link and with its permissions") {
  const testing::Scratch folder;
  fs::create_symlink("real", folder.path("link"));
  io::write_file(folder.path("link"), "first");
  fs::permissions(folder.path("real"), fs::perms(0640));
  io::write_file(folder.path("link"), "second");
  CHECK(folder.read("real") == "second");
  CHECK(fs::is_symlink(folder.path("link")));
  CHECK(fs::status(folder.path("real")).permissions() == fs::perms(0640));
  CHECK_THROWS_WITH(io::write_file(folder.path("no/file"), ""), Says("cannot write"));
  CHECK_THROWS_WITH(io::write_file(folder.path(""), ""), Says("cannot write"));
}

TEST_CASE("A figure replaces only a figure") {
  const testing::Scratch folder;
  CHECK_THROWS_WITH(io::Figure{}.save(folder.write("a.svg", "y\n1\n")), Says("will not replace"));
  CHECK(folder.read("a.svg") == "y\n1\n");
  io::Figure{}.save(folder.write("b.svg", "<?xml version=\"1.0\"?>\n<!-- old -->\n<svg/>"));
  CHECK(folder.read("b.svg") == io::Figure{}.svg());
}

TEST_CASE("A write that runs out of room leaves the old file, and nothing else") {
  const testing::Scratch folder;
  const std::string path = folder.write("file", "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{100, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  std::string message;
  try {
    io::write_file(path, std::string(1000, 'x'));
  } catch (const Error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  CHECK_THAT(message, Says("cannot write"));
  CHECK(folder.read("file") == "old");
  CHECK(std::distance(fs::directory_iterator(folder.path("")), {}) == 1);
}
