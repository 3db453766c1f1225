#pragma once

#include <cstdint>
#include <vector>

namespace tseg {

/// One non-zero coordinate.
struct Feature {
  std::uint64_t key;
  double value;
};

/// A sparse vector: its non-zero coordinates in order of key.
using Features = std::vector<Feature>;

/// The squared Euclidean distance, summed from differences so that it stays accurate near 0.
inline double squared_distance(const Features& a, const Features& b) {
  double sum = 0;
  auto x = a.begin();
  auto y = b.begin();
  while (x != a.end() && y != b.end()) {
    const bool take_x = x->key <= y->key;
    const bool take_y = y->key <= x->key;
    const double difference = x->value * take_x - y->value * take_y;  // a branch here would be a coin toss
    sum += difference * difference;
    x += take_x;
    y += take_y;
  }
  for (; x != a.end(); ++x) sum += x->value * x->value;
  for (; y != b.end(); ++y) sum += y->value * y->value;
  return sum;
}

}  // namespace tseg
