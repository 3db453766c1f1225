// A second file that includes everything: the two must link together.

#include <vector>

#include <tseg/tseg.hpp>

std::vector<tseg::Index> exact_borders(const std::vector<double>& y) {
  return tseg::optimal(y, tseg::Mean{}, tseg::Count{2}).borders();
}
