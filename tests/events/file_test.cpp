#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <tseg/events.hpp>
#include <tseg/io/event_file.hpp>
#include <tseg/io/plot_events.hpp>

#include "support/catch.hpp"
#include "support/public_data.hpp"

using namespace tseg;

namespace {

using Events = std::vector<Event<>>;
using Names = std::vector<std::string>;

const std::string header = "sequence,label,begin,end\n";
constexpr double day = 86'400;

io::EventFile read(const std::string& text, const io::EventLayout& layout = {}) {
  std::istringstream stream(text);
  return io::read_events({stream, "x.csv"}, layout);
}

std::vector<Names> classes_from(const std::string& text) {
  io::EventFile file = read("0 1 0 1\n1 1 0 1\n2 1 0 1\n");
  std::istringstream stream(text);
  io::read_classes({stream, "classes.txt"}, file);
  return file.classes;
}

}  // namespace

TEST_CASE("rows are gathered by sequence, with none, one or several classes") {
  const auto file = read("Class,End,Begin,Label,Sequence\nb|a,2,1,x,q\nNA,4,3,None,p\n,6,5,y,q\nnone,,,,r\n");
  CHECK(file.names == Names{"q", "p", "r"});
  CHECK(file.sequences == std::vector<Events>{{{"x", 1, 2}, {"y", 5, 6}}, {{"None", 3, 4}}, {}});
  CHECK(file.classes == std::vector<Names>{{"a", "b"}, {}, {"none"}});
}

TEST_CASE("the field's four-column files are read, in the order of their numbers") {
  const auto file = read("10 3 1 5\r\n9\t7\t2\t4\r\n10 3 0 2\r\n");
  CHECK(file.names == Names{"9", "10"});
  CHECK(file.sequences[1] == Events{{"3", 1, 5}, {"3", 0, 2}});
  CHECK(classes_from("1\r\n\r\n2|3\r\n\r\n") == std::vector<Names>{{"1"}, {}, {"2", "3"}});
  CHECK(classes_from("class\na b\nc\nd") == std::vector<Names>{{"a b"}, {"c"}, {"d"}});
  CHECK_THROWS_WITH(classes_from("1\n2\n"), Says("classes.txt: there must be a line for each of the 3"));
  CHECK_THROWS_WITH(classes_from("0 1\n1 1\n2 2\n"), Says("line 1: \"0 1\" is not one class"));
}

TEST_CASE("columns are found by their usual names, their order or the caller's choice") {
  const std::vector<Events> expected = {{{"x", 1, 2}}};
  CHECK(read("Start time,End time,Patient ID,event\n1,2,p,x\n").sequences == expected);
  CHECK(read("who,what,t0,t1\np,x,1,2\n").sequences == expected);
  CHECK(read("label,begin,end\nx,1,2\n").sequences == expected);
  CHECK(read("a,b,c,d,e\n2,1,x,p,k\n", {.columns = {"d", "c", "b", "1", "e"}}).classes[0] == Names{"k"});
  CHECK_THROWS_WITH(read("label,begin,end,who\nx,1,2,p\n"), Says("no column \"sequence\""));
}

TEST_CASE("an end that is a bare date includes its day") {
  const auto file = read(header +
                         "p,a,1970-01-02,1970-01-02\np,b,1970-01-02 06:00,1970-01-02\n"
                         "p,c,1970-01-02,1970-01-03 00:00\n");
  CHECK(file.dates);
  CHECK(file.sequences[0] == Events{{"a", day, 2 * day}, {"b", 1.25 * day, 2 * day}, {"c", day, 2 * day}});
  CHECK_THROWS_WITH(read(header + "p,a,2024-01-02,2024-01-01\n"), Says("ends before it begins"));
}

TEST_CASE("a blank end lasts until its own sequence's observation stops") {
  const std::string text = header + "p,a,1,\np,b,2,7\nq,a,0,50\n";
  CHECK(read(text).sequences[0][0] == Event<>{"a", 1, 7});
  CHECK(read(text).notes.size() == 1);
  CHECK(read(text, {.until = "60"}).sequences[0][0] == Event<>{"a", 1, 60});
  CHECK_THROWS_WITH(read(text, {.until = "0"}), Says("--until is before \"1\""));
  CHECK_THROWS_WITH(read(text, {.until = "2024-01-01"}), Says("--until"));
  const std::string dated = header + "p,a,1970-01-01,\np,b,1970-01-05,\n";
  CHECK(read(dated).sequences[0] == Events{{"a", 0, 5 * day}, {"b", 4 * day, 5 * day}});
  CHECK(read(dated, {.until = "1970-01-09"}).sequences[0][0].end == 9 * day);
}

TEST_CASE("epoch nanoseconds stay exact") {
  CHECK(read(header + "p,a,1700000000000000001,1700000000000000004\n").sequences[0] == Events{{"a", 0, 3}});
}

TEST_CASE("a bad row is named, and a likely slip is noted") {
  CHECK_THROWS_WITH(read(header + "p,a,1,2\np,b,5,3\n"),
                    Says("x.csv, line 3, column 4 (\"end\"): the interval \"b\" ends before it begins"));
  CHECK_THROWS_WITH(read(header + "p,a,1,2\np,b,,3\n"), Says("line 3, column 3"));
  CHECK_THROWS_WITH(read(header + "p,a,1,2\np,,1,3\n"), Says("no label"));
  CHECK_THROWS_WITH(read(header + "p,a,1,2\n,b,1,3\n"), Says("no sequence"));
  CHECK_THROWS_WITH(read(header + "p,a,1,2\np,b,1,inf\n"), Says("line 3, column 4"));
  CHECK_THROWS_WITH(read(header + "p,a,2024-01-01,5\n"), Says("line 2, column 4"));
  CHECK_THROWS_WITH(read("sequence,label,begin,end,class\np,a,1,2,x\np,a,1,2,y\n"), Says("\"x\" on line 2"));
  CHECK_THAT(read(header + "p,Fever,1,2\nq,fever,1,3\n").notes.at(0), Says("letter case"));
}

TEST_CASE("timelines stay small, and keep users' text as text") {
  io::Timeline timeline{.title = "<script>"};
  for (int i = 0; i < 30'000; ++i) timeline.events.push_back({"a&b", 2.0 * i, 2.0 * i + 1});
  for (int i = 0; i < 30; ++i) timeline.events.push_back({std::to_string(i), 0, 1});
  const std::string svg = io::plot_events({timeline, {}}).svg();
  CHECK(svg.size() < 20'000);
  CHECK_THAT(svg, Says("a&amp;b") && Says("labels not drawn: 7") && !Says("<script>"));
}

TEST_CASE("the eight benchmark sets give the reference counts and distances", "[.public]") {
  const auto folder = testing::public_data("events");
  REQUIRE(folder);
  const std::string name =
      GENERATE("ASL-BU", "ASL-BU2", "Auslan2", "Blocks", "Context", "Hepatitis", "Pioneer", "Skating");
  CAPTURE(name);
  const auto expected = nlohmann::json::parse(std::ifstream(*folder / "expected.json"))["datasets"][name];
  const io::EventFile file = io::read_events(*folder / (name + ".csv"));
  const auto correct = [&](const auto& method) {
    return leave_one_out(file.sequences, file.classes, method, {.threads = all_cores}).correct;
  };
  const auto check = [&](const char* key, const auto& distance) {
    CAPTURE(key);
    CHECK(correct(distance) == expected["nn1_correct"][key]["first"].get<Index>());
    const auto& pair = expected["pair"];
    if (!pair.contains(key)) return;
    CHECK(distance_between(file.sequences[pair["ids"][0]], file.sequences[pair["ids"][1]], distance) ==
          Approx(pair[key].get<double>()).epsilon(1e-10));
  };
  check("erf", Erf{});
  check("epc", Epc{});
  check("epc_pow2", BasicEpc<ByPowerOfTwo>{});
  check("ibsm", Ibsm{});
  check("artemis", Artemis{});
  check("dtw", Dtw{});
  check("multiview", MultiView{});
  check("multiview_weighted", WeightedMultiView{});
  CHECK(correct(Emkl<Erf, Epc>{}) == expected["emkl_correct"]["nested"].get<Index>());
  CHECK(correct(Svm{}) == expected["multiview_lssvm_correct"].get<Index>());
}
