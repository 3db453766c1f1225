#include <vector>

#include <tseg/tseg.hpp>

std::vector<tseg::Index> exact_borders(const std::vector<double>& y);

int main() {
  const std::vector<double> y{0, 0, 0, 9, 9, 9};
  const auto borders = tseg::bottom_up(y, tseg::Mean{}, tseg::Count{2}).borders();
  return borders == std::vector<tseg::Index>{3} && borders == exact_borders(y) ? 0 : 1;
}
