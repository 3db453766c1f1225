#include <charconv>
#include <random>
#include <streambuf>
#include <string>
#include <utility>

#include <tseg/io/series_file.hpp>

#include "sheet.hpp"
#include "support/catch.hpp"

using namespace tseg;
using testing::digest;
using testing::series_of;

namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

void check_results(const Cases& cases) {
  for (const auto& [text, expected] : cases) {
    INFO(text);
    CHECK(digest(series_of(text)) == expected);
  }
}

std::string repeated(const std::string& text, Index count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

/// Gives out one byte at a time, as a slow pipe may.
struct Trickle : std::streambuf {
  explicit Trickle(std::string all) : text(std::move(all)) {}

  int_type underflow() override {
    if (given == text.size()) return traits_type::eof();
    char* next = &text[given++];
    setg(next, next, next + 1);
    return traits_type::to_int_type(*next);
  }

  std::string text;
  std::size_t given = 0;
};

}  // namespace

TEST_CASE("A single column") {
  check_results({{"7", "7"},
                 {"1\n2\n3\n", "1 | 2 | 3"},
                 {"1\n\n2\n\"\"\nNA\n#N/A\n3\n", "1 | 2 | nan | nan | nan | 3"},
                 {"NaN\n1\n2\n", "nan | 1 | 2"},
                 {"time\n1\n2\n", "1 | 2"},
                 {"Flow at the weir, upper\n\nflow rate\n1.5\n2\n", "1.5 | 2"},
                 {"flow\n(m3/h)\n1.5\n2\n", "1.5 | 2"},
                 {"flow\n2,5\n1\n3,25\n", "2.5 | 1 | 3.25"},
                 {"2,5\n1,05\n3,25\n", "2.5 | 1.05 | 3.25"},
                 {"sales\n1,200.5\n900.25\n", "1200.5 | 900.25"}});
  CHECK_THAT(series_of("1\n\n2\n\n").notes.at(0), Says("Blank lines") && Says("(1)"));
  CHECK(digest(series_of("2,5\n1,5\n", {}, {.decimal = ','})) == "2.5 | 1.5");
  CHECK(digest(series_of("2,5\n1,5\n", {}, {.separator = ','})) == "2 5 | 1 5");
}

TEST_CASE("Numbers as spreadsheets show them") {
  check_results(
      {{"t;y\n1;1.234,5\n2;1.000\n3;1\u00A0200,5\n", "1: 1234.5 | 2: 1000 | 3: 1200.5"},
       {"t;y\n1;1,234\n2;2,500\n", "1: 1.234 | 2: 2.5"},
       {"t;y\n1;1.234\n2;0.500\n", "1: 1.234 | 2: 0.5"},
       {"a\tb\n1,234\t0.5\n900\t1\n", "1234 0.5 | 900 1"},
       {"y\n+1\n(2)\n3-\n−4\n-$5.50\n6 €\n7%\n1E3\n", "1 | -2 | -3 | -4 | -5.5 | 6 | 0.07 | 1000"}});
  CHECK(series_of("a;b\n" + repeated("1;2\n", 2000) + "1;2,5\n").values(2000, 1) == 2.5);
}

TEST_CASE("The time column is found by its name, its dates or, with no header, its order") {
  check_results(
      {{"y,Time (s)\n5,0\n6,2\n", "0: 5 | 2: 6"},
       {"y,when\n5,2024-01-01\n6,2024-01-02\n", "0: 5 | 86400: 6"},
       {"year,y\n1871,5\n1872,6\n", "1871: 5 | 1872: 6"},
       {"a,b\n1,5\n2,6\n", "1 5 | 2 6"},
       {"T,p\n21,5\n20,6\n22,7\n", "21 5 | 20 6 | 22 7"},
       {"host,response_time\na,1\nb,2\n", "1 | 2"},
       {"1,5\n2,6\n", "1: 5 | 2: 6"},
       {"1 5\n1 6\n", "1 5 | 1 6"},
       {",0,1\n0,5,7\n1,6,8\n", "0: 5 7 | 1: 6 8"},
       {",time,y\n0,10,7\n1,20,8\n", "10: 7 | 20: 8"},
       {"\"time\" \"y\"\n\"1\" 10 7\n\"2\" 20 8\n", "10: 7 | 20: 8"},
       {"time,1,2\n0,5,7\n1,6,8\n", "0: 5 7 | 1: 6 8"},
       {"Date;Time;y\n31.01.2024;23:59:30;5\n01.02.2024;00:00:00;6\n", "0: 5 | 30: 6"},
       {"2024-01-31 23:59:30 5\n2024-02-01 00:00:00 6\n", "0: 5 | 30: 6"},
       {"time y\n2024-01-31 23:59:30 5\n2024-02-01 00:00:00 6\n", "0: 5 | 30: 6"},
       {"date,y\n1600-01-15,5\n1600-03-15,6\n", "0: 5 | 5184000: 6"},
       {"month,y\n202312,5\n202401,6\n", "0: 5 | 2678400: 6"},
       {"Year,Month,y\n2023,Dec,5\n2024,Jan,6\n", "0: 5 | 2678400: 6"},
       {"day,month,year,y\n31,1,2024,5\n1,2,2024,6\n", "0: 5 | 86400: 6"},
       {"period,y\n2023Q4,5\n2024-Q1,6\n", "0: 5 | 7948800: 6"},
       {"time,y\n2024-01-01T00:00:00.000000001,5\n2024-01-01T00:00:00.000000003,6\n", "0: 5 | 2e-09: 6"}});
}

TEST_CASE("Exports of loggers, plate readers and scripts") {
  check_results({{"TOA5,hut,CR1000,1234\nTIMESTAMP,RECORD,Batt,Temp\nTS,RN,Volts,Deg C\n,,Min,Avg\n"
                  "2024-01-01 00:00:00,0,12.5,NAN\n2024-01-01 00:10:00,1,12.6,3.5\n",
                  "0: 12.5 nan | 600: 12.6 3.5"},
                 {"Version,3.1\nDate,1/5/2024\nTime,10:00:00 AM\n\nTime,A1,A2\n0:00:00,1,2\n0:05:00,3,4\n",
                  "0: 1 2 | 300: 3 4"},
                 {"name,value\nRate,100\n\na,b\n1,2\n3,4\n", "1 2 | 3 4"},
                 {"Time (s)  Temp [C]\n0  1.5\n1  2.5\n", "0: 1.5 | 1: 2.5"},
                 {"time,\"Temp\n(C)\"\n0,1.5\n1,2.5\n", "0: 1.5 | 1: 2.5"},
                 {"| time | y |\n|---|---|\n| 0 | 1.5 |\n| 1 | 2.5 |\n", "0: 1.5 | 1: 2.5"},
                 {"% made by a script\n% t y\n1 2.5\n2 3.5\n", "1: 2.5 | 2: 3.5"},
                 {"y,at\n1,Fri Jan  5 10:00:00 UTC 2024\n2,Fri Jan  5 10:00:01 UTC 2024\n", "0: 1 | 1: 2"},
                 {"ip,y\n192.168.100.200,1.500\n192.168.100.201,2.500\n", "1.5 | 2.5"}});
}

TEST_CASE("Columns are chosen by name or number, and the rest are accounted for") {
  const std::string text = "Time,U,note,Y,spare\n0,1,a,2,\n1,3,b,,\n";
  const auto all = series_of(text);
  CHECK(all.names == std::vector<std::string>{"U", "Y"});
  CHECK(all.time_name == "Time");
  CHECK(all.missing_rows == 1);
  REQUIRE(all.left_out.size() == 2);
  CHECK(all.left_out[0].name + ' ' + all.left_out[0].reason == "note text");
  CHECK(all.left_out[1].name + ' ' + all.left_out[1].reason == "spare no values");

  CHECK(digest(series_of(text, {.inputs = {"u"}})) == "0: 2 1 | 1: nan 3");
  CHECK(digest(series_of(text, {.time = "2", .columns = {"y", "1"}})) == "1: 2 0 | 3: nan 1");
  CHECK(digest(series_of(text, {.time = "none"})) == "0 1 2 | 1 3 nan");
  CHECK_THROWS_WITH(series_of(text, {.columns = {"z"}}), Says("no column \"z\"") && Says("\"spare\""));
  CHECK_THROWS_WITH(series_of(text, {.columns = {"note"}}), Says("line 2, column 3"));
  CHECK_THROWS_WITH(series_of(text, {.columns = {"spare"}}), Says("no values"));
  CHECK_THROWS_WITH(series_of(text, {.columns = {"u"}, .inputs = {"2"}}), Says("twice"));
  CHECK_THROWS_WITH(series_of("a,a\n1,2\n", {.columns = {"a"}}), Says("both named"));
}

TEST_CASE("A file sorted newest first keeps its stamps as they were written") {
  const auto file = series_of("date,y\n13 Jan 2024,3\n2024-01-12,2\n");
  CHECK(file.reversed);
  CHECK(file.origin == 1'705'017'600);
  CHECK(digest(file) == "0: 2 | 86400: 3");
  CHECK(file.stamp(1) == "13 Jan 2024");
}

TEST_CASE("What shows only late in a file still counts") {
  CHECK(series_of("date,y\n" + repeated("01/02/2024,1\n", 3000) + "13/02/2024,1\n").times.back() ==
        12 * 86'400);
  const auto late = series_of("a,b,c\n" + repeated("1,,3\n", 3000) + "1,2,3\n");
  CHECK(late.names == std::vector<std::string>{"a", "b", "c"});
  CHECK(late.values(3000, 1) == 2);
  CHECK(series_of("a,b,c\n" + repeated("1,,3\n", 3000) + "1,ok,3\n").values(3000, 1) == 3);
  CHECK_THROWS_WITH(series_of("a,b\n" + repeated("1,Bad\n", 1500) + repeated("1,2\n", 1600)),
                    Says("line 2, column 2"));
}

TEST_CASE("Messages for series") {
  for (const auto& [text, message] :
       Cases{{"1\n2\noops\n3\n", "line 3, column 1"},
             {"inf\n2\n3\n", "line 1, column 1"},
             {"y\noops\n2\n3\n", "line 2, column 1"},
             {"2,5\n1,5\n", "--separator comma or --decimal comma"},
             {"t,y\n1,\"1,234\"\n", "--decimal"},
             {"t;y\n1;900\n2;1,234\n", "--decimal"},
             {"t;y\n1;802.948\n2;809.329\n", "--decimal"},
             {"t;y\n1;1,5\n2;2,5\n3;1.5\n", "line 4, column 2"},
             {"t,y\n1,2,5\n2,3,5\n", "3 fields"},
             {"time,y\n1,2\n,3\n", "time is missing"},
             {"date,y\n2024-02-28,1\n2024-02-30,2\n", "line 3, column 1"},
             {"date,y\n24-01-30,1\n24-01-31,2\n", "--dates year-first"},
             {"date,y\n13/01/2024,1\n01/14/2024,2\n", "another order"},
             {"date,y\n2024-01-01 10:00Z,1\n2024-01-01 11:00,2\n", "offset"},
             {"date,y\n2024-01-01 10:00 CET,1\n2024-01-01 11:00 CET,2\n", "CET\" "},
             {"time,y\nnoon,1\ndusk,2\n", "not a time"},
             {"site,y\na,1\nb,2\nTotal,3\n", "line 4: the last row is a total"},
             {"t,y\n1,5 hens\n2,6 hens\n", "\"5 hens\" is not a number"},
             {"t,y\n1,2\n2,\x1B[2J\n3,4\n", "\" [2J\""}}) {
    INFO(text);
    CHECK_THROWS_WITH(series_of(text), Says(message));
  }
  CHECK_THROWS_WITH(io::read_series("no/such.csv"), Says("cannot read no/such.csv"));
  CHECK_THROWS_WITH(io::read_series("."), Says("cannot read ."));
  CHECK_THROWS_WITH(series_of("1\n", {}, {.encoding = "runes"}), Says("--encoding"));
  CHECK(digest(series_of("9 9\n1 2\n3 4\n", {}, {.header = true, .skip = 1})) == "3 4");
}

TEST_CASE("Limits refuse at once, and reading can be cancelled") {
  CHECK(series_of(repeated("1.5,", 20'000) + "1\n").values.cols() == 20'001);
  CHECK(digest(series_of(repeated("# c\n", 45'000) + "y\n7\n")) == "7");
  CHECK_THROWS_AS(series_of(repeated("1,", io::max_columns) + "1\n", {}, {.separator = ','}), TooLarge);
  CHECK_THROWS_AS(series_of("a,b\n1," + std::string(io::max_field_bytes + 1, 'x')), TooLarge);
  CHECK_THROWS_AS(series_of(std::string(2 * io::max_line_bytes, '1')), TooLarge);
  CHECK_THROWS_AS(series_of("1\n", {}, {.progress = [](double) { return false; }}), Cancelled);
}

TEST_CASE("A stream gives each row as it arrives") {
  std::string text = "\xEF\xBB\xBFtime;°C\r\n";
  for (int row = 0; row < 100; ++row) text += std::to_string(row) + ";" + std::to_string(row) + ",5\r\n";
  Trickle pipe(text);
  std::istream stream(&pipe);
  io::SeriesReader reader(stream);
  for (int row = 0; row < 100; ++row) {
    REQUIRE(reader.next());
    CHECK(reader.values()[0] == row + 0.5);
    CHECK(reader.stamp() == std::to_string(row));
    CHECK(std::count(text.data(), text.data() + pipe.given, '\r') <= std::max(row + 2, 18));
  }
  CHECK_FALSE(reader.next());
  CHECK(reader.info().time_name + reader.info().names.at(0) == "time°C");

  std::istringstream backwards("time,y\n2,1\n1,1\n");
  io::SeriesReader refusing(backwards);
  CHECK(refusing.next());
  CHECK_THROWS_WITH(refusing.next(), Says("oldest first"));
}

TEST_CASE("Random tables come back bit for bit") {
  std::mt19937_64 random(GENERATE(range(0, 60)));
  const auto pick = [&](const auto& choices) { return choices[random() % std::size(choices)]; };
  using Texts = std::vector<std::string>;
  testing::Sheet sheet{.rows = {{"time", "note"}},
                       .separator = pick(Texts{",", ";", "\t", " "}),
                       .line_end = pick(Texts{"\n", "\r\n", "\r"}),
                       .quote_all = random() % 4 == 0};
  const char decimal = pick(std::string(".,"));
  Eigen::MatrixXd values(3 + random() % (random() % 8 == 0 ? 3000 : 30), 1 + random() % 4);
  for (Index col = 0; col < values.cols(); ++col) sheet.rows[0].push_back("x" + std::to_string(col));
  for (Index row = 0; row < values.rows(); ++row) {
    std::string note = "n";
    while (random() % 6 != 0) note += pick(Texts{",", ";", "\"", "\n", " ", "\t", "#", "é", "1", "\"\""});
    auto& cells = sheet.rows.emplace_back(Texts{std::to_string(3 * row), note + 'n'});
    for (Index col = 0; col < values.cols(); ++col) {
      const double size = std::pow(10.0, static_cast<double>(random() % 40) - 20);
      values(row, col) = row > 0 && random() % 10 == 0 ? NAN : size * std::normal_distribution<>()(random);
      char digits[32];
      std::string& cell =
          cells.emplace_back(digits, std::to_chars(digits, digits + 32, values(row, col)).ptr);
      std::ranges::replace(cell, '.', decimal);
    }
  }
  INFO(sheet.text().substr(0, 500));
  const auto file = series_of(sheet.text());
  REQUIRE(file.values.rows() == values.rows());
  REQUIRE(file.values.cols() == values.cols());
  CHECK((file.values.array() == values.array() || (file.values.array().isNaN() && values.array().isNaN()))
            .all());
  CHECK(file.stamp(values.rows() - 1) == sheet.rows.back()[0]);

  std::istringstream stream(sheet.text());
  const io::Table table = io::read_table(stream);
  Index differences = 0;
  for (Index row = 0; row < values.rows(); ++row) differences += table.text(row, 1) != sheet.rows[row + 1][1];
  CHECK(differences == 0);
}
