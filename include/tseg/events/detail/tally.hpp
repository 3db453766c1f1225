#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include <tseg/core/index.hpp>
#include <tseg/events/sparse.hpp>

namespace tseg::detail {

inline double squared_norm(const Features& features) { return squared_distance(features, {}); }

/// Scales to unit length, after which half the squared distance is the cosine distance. A zero vector gets a
/// direction of its own, which puts it at 0 from another zero vector and at 1 from all the rest.
inline Features direction(Features features) {
  const double norm = std::sqrt(squared_norm(features));
  if (norm == 0) return {{std::numeric_limits<std::uint64_t>::max(), 1}};
  for (Feature& feature : features) feature.value /= norm;
  return features;
}

/// Numbers distinct keys from 0. Open addressing makes it several times faster than `std::unordered_map`,
/// and it is the inner loop of embedding and indexing.
class KeyTable {
 public:
  static constexpr int absent = -1;

  int size() const { return static_cast<int>(keys_.size()); }
  std::uint64_t key(int number) const { return keys_[number]; }
  int find(std::uint64_t key) const { return slots_[slot_of(key)]; }

  int add(std::uint64_t key) {
    int& slot = slots_[slot_of(key)];
    if (slot != absent) return slot;
    slot = size();
    keys_.push_back(key);
    if (3 * keys_.size() > slots_.size()) grow();
    return size() - 1;
  }

 private:
  std::size_t slot_of(std::uint64_t key) const {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    std::size_t slot = ((key ^ (key >> 29)) * golden_ratio) >> (64 - bits_);
    while (slots_[slot] != absent && keys_[slots_[slot]] != key) slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }

  void grow() {
    bits_ += 2;
    slots_.assign(std::size_t{1} << bits_, absent);
    for (int number = 0; number < size(); ++number) slots_[slot_of(keys_[number])] = number;
  }

  int bits_ = 7;
  std::vector<int> slots_ = std::vector<int>(std::size_t{1} << bits_, absent);
  std::vector<std::uint64_t> keys_;
};

/// Sums masses by key.
class Tally {
 public:
  void add(std::uint64_t key, double mass) {
    if (mass == 0) return;
    const int number = keys_.add(key);
    if (number == std::ssize(masses_)) masses_.push_back(0);
    masses_[number] += mass;
  }

  Features features() const {
    Features sorted(masses_.size());
    for (int number = 0; number < keys_.size(); ++number)
      sorted[number] = {keys_.key(number), masses_[number]};
    std::sort(sorted.begin(), sorted.end(), [](const Feature& a, const Feature& b) { return a.key < b.key; });
    return sorted;
  }

 private:
  KeyTable keys_;
  std::vector<double> masses_;
};

/// Calls `visit(cell, length)` for the part of `[from, to)` in each of `cells` equal cells of [0, 1].
/// Lengths are in cells.
template <class Visit>
void for_each_cell(double from, double to, int cells, Visit visit) {
  from *= cells;
  to *= cells;
  for (auto cell = static_cast<int>(from); cell < to; ++cell) {
    visit(cell, std::min<double>(to, cell + 1) - std::max<double>(from, cell));
  }
}

/// For two sorted lists of distinct keys, calls `visit(i, j)` where `a[i] == b[j]`.
template <class Key, class Visit>
void for_each_shared(const std::vector<Key>& a, const std::vector<Key>& b, Visit visit) {
  for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    const Key x = a[i];
    const Key y = b[j];
    if (x == y) visit(i, j);
    i += x <= y;
    j += y <= x;
  }
}

}  // namespace tseg::detail
