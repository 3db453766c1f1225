#include <iostream>
#include <vector>

#include <tseg/tseg.hpp>

int main() {
  std::vector<double> y(100, 5.0);
  for (int i = 40; i < 100; ++i) y[i] = 0.5 * i;
  for (const auto& piece : tseg::segment(y))
    std::cout << piece.begin << " to " << piece.end << ": slope " << piece.fit.slope << '\n';
}
