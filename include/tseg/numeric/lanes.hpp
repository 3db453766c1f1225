#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <type_traits>
#include <vector>

#include <Eigen/Core>

#include <tseg/core/index.hpp>

namespace tseg {

/// Several doubles that one SIMD operation works on. A summary's algebra is written once for a scalar type,
/// and runs on `double` for one segment and on `Lanes` for `lane_count` of them.
inline constexpr int lane_count = 8;
using Lanes = Eigen::Array<double, lane_count, 1>;

namespace detail {

template <class Scalar>
Scalar splat(double value) {
  if constexpr (std::is_same_v<Scalar, double>) {
    return value;
  } else {
    return Scalar::Constant(value);
  }
}

template <class Scalar>
auto& lane_of(Scalar& value, [[maybe_unused]] Index lane) {
  if constexpr (std::is_arithmetic_v<Scalar>) {
    return value;
  } else {
    return value.data()[lane];
  }
}

inline double positive_part(double value) { return std::max(value, 0.0); }
template <class Derived>
Lanes positive_part(const Eigen::ArrayBase<Derived>& value) {
  return value.max(0.0);
}

constexpr int size_sum(int a, int b) {
  return a == Eigen::Dynamic || b == Eigen::Dynamic ? Eigen::Dynamic : a + b;
}

/// `Size` scalars in place, or any number on the heap if that is `Eigen::Dynamic`.
template <class Scalar, int Size>
using Buffer = std::conditional_t<Size == Eigen::Dynamic, std::vector<Scalar>,
                                  std::array<Scalar, static_cast<std::size_t>(std::max(Size, 0))>>;

template <class Scalar, int Size>
Buffer<Scalar, Size> zeros([[maybe_unused]] Index size) {
  Buffer<Scalar, Size> buffer;
  if constexpr (Size == Eigen::Dynamic) {
    buffer.assign(static_cast<std::size_t>(size), splat<Scalar>(0));
  } else {
    buffer.fill(splat<Scalar>(0));
  }
  return buffer;
}

template <class To, class From>
void copy_lane(To& to, Index to_lane, const From& from, Index from_lane) {
  for (std::size_t i = 0; i < to.size(); ++i) lane_of(to[i], to_lane) = lane_of(from[i], from_lane);
}

/// Uninitialised working space, on the stack unless it is large.
template <class Scalar, int Size>
class Scratch {
 public:
  explicit Scratch([[maybe_unused]] Index size) {
    if constexpr (Size == Eigen::Dynamic) {
      if (size > capacity) large_ = std::make_unique_for_overwrite<Scalar[]>(static_cast<std::size_t>(size));
    }
  }

  Scalar* data() { return Size == Eigen::Dynamic && large_ ? large_.get() : small_; }

 private:
  static constexpr Index capacity = Size != Eigen::Dynamic ? Size : std::is_same_v<Scalar, double> ? 128 : 64;
  Scalar small_[capacity];
  std::unique_ptr<Scalar[]> large_;
};

}  // namespace detail
}  // namespace tseg
