// Segments of a stream, each as soon as it is final.

#include <cmath>
#include <iostream>

#include <tseg/model/linear.hpp>
#include <tseg/search/swab.hpp>

int main() {
  const auto read_sensor = [](double time) {
    return std::abs(std::fmod(time, 400) - 200) + std::sin(time * time);
  };
  const auto show = [](const auto& piece) {
    std::cout << piece.begin_time << " s to " << piece.end_time << " s: slope " << piece.fit.slope << '\n';
  };

  tseg::Swab stream(tseg::Linear{}, tseg::Penalty{30});
  for (int second = 0; second < 1000; ++second) {
    for (const auto& piece : stream.push(second, read_sensor(second))) show(piece);
  }
  for (const auto& piece : stream.finish()) show(piece);
}
