// Where a simulated plant's dynamics change, what they are, and where its output ends up.

#include <cmath>
#include <iostream>

#include <tseg/tseg.hpp>

int main() {
  using namespace tseg;
  Eigen::MatrixXd io = Eigen::MatrixXd::Zero(900, 2);
  for (Index t = 2; t < io.rows(); ++t) {
    const double pole = t < 400 ? 0.5 : 0.9;
    io(t, 1) = t > 700 || t * t % 47 < 23 ? 1 : 0;
    io(t, 0) = pole * io(t - 1, 0) + 0.4 * io(t - 2, 1) + 0.01 * std::sin(t * t);
  }

  auto plant = bottom_up(io, Arx{.na = 2, .nb = 2, .nk = 1}, Count{2});  // column 0 is the output
  auto better = bottom_up(io, choose_orders(io, {.borders = plant.borders()}), Count{2});
  for (const auto& piece : better) {
    std::cout << "from row " << piece.begin << ": a = " << piece.fit.a.transpose();
    if (const auto gain = piece.fit.gains[0]) std::cout << ", gain " << *gain;
    std::cout << '\n';
  }

  auto state = final_state(io, better);
  std::cout << "it ends at " << state.value << (state.settled ? ", settled\n" : ", still moving\n");
}
