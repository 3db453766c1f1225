// Models, searches and stop rules, in a few combinations.

#include <cmath>
#include <iostream>
#include <vector>

#include <tseg/tseg.hpp>

int main() {
  using namespace tseg;
  std::vector<double> t, y, w;
  for (int i = 0; i < 300; ++i) {
    t.push_back(0.5 * i);
    y.push_back((i < 100 ? 0 : i < 180 ? 0.05 * (i - 100) : 1) + 0.1 * std::sin(i * i));
    w.push_back(i % 2 + 1);
  }

  auto lines = bottom_up(y, Linear{}, Count{3});
  auto levels = optimal(y, Mean{}, Penalty{20.0});
  auto halves = top_down(y, Mean{}, Count{2});
  auto tight = bottom_up(timed(t, y), Linear{}, all_of(MaxCost{5.0}, MaxTotal{9.0}));
  auto spread = optimal(weighted(w, y), Mean<Likelihood>{}, all_of(Penalty{30.0}, MinSize{20}));

  for (const auto& piece : lines) {
    std::cout << piece.begin << " to " << piece.end << ": slope " << piece.fit.slope << '\n';
  }
  const Eigen::VectorXd curve = lines.fitted(y);

  auto smooth = continuous_lines(y, lines.borders());

  const std::vector<std::vector<double>> many(8, y);
  auto all = for_each_series(many, [](const auto& series) { return bottom_up(series, Linear{}, Count{3}); });

  std::cout << levels.size() << " levels, " << halves.size() << " halves, " << tight.size()
            << " tight lines, " << spread.size() << " by likelihood; the curve ends at " << curve[299]
            << "; joining the lines costs " << smooth.cost() - all[0].cost() << " more\n";
}
