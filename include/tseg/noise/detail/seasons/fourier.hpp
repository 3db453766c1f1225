#pragma once

#include <complex>
#include <vector>

#include <unsupported/Eigen/FFT>

#include <tseg/core/index.hpp>

namespace tseg::detail::seasonal {

/// Whether a transform of this size is quick: it has no prime factor above 7.
inline bool is_quick_size(Index size) {
  for (const Index prime : {2, 3, 5, 7}) {
    while (size % prime == 0) size /= prime;
  }
  return size == 1;
}

/// Unscaled transforms of real values, up to half the sampling rate. It keeps its plans between calls.
/// This and its users are templates so that a file which seeks no season compiles no transform.
template <class Real>
class Fourier {
 public:
  Fourier() {
    transform_.SetFlag(Transform::HalfSpectrum);
    transform_.SetFlag(Transform::Unscaled);
  }

  std::vector<std::complex<Real>> forward(const std::vector<Real>& values) {
    std::vector<std::complex<Real>> spectrum(values.size() / 2 + 1);
    transform_.fwd(spectrum.data(), values.data(), std::ssize(values));
    return spectrum;
  }

  /// The frequencies that the spectrum lacks are taken as 0.
  std::vector<Real> inverse(std::vector<std::complex<Real>> spectrum, Index size) {
    std::vector<Real> values(static_cast<std::size_t>(size));
    spectrum.resize(values.size() / 2 + 1);
    transform_.inv(values.data(), spectrum.data(), size);
    return values;
  }

 private:
  using Transform = Eigen::FFT<Real>;
  Transform transform_;
};

}  // namespace tseg::detail::seasonal
