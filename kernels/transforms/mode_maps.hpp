// The kernels' side of a ModeBasis.
#pragma once

#include <numbers>

#include "kernels/core/extent.hpp"
#include "kernels/core/layout.hpp"

namespace stencilsim {

/// The cells of a plane or a volume along each axis, and whether that lies between walls.
struct ModeAxes {
  int cells[3];
  bool walled[3];

  [[nodiscard]] constexpr Extent extent() const { return {cells[0], cells[1] * cells[2]}; }
};

/// The input of a transform. Between walls, the even cells come first and the odd ones follow backwards,
/// which turns a cosine transform into a Fourier transform of the same length (Makhoul's method).
template <class Real>
struct Samples {
  Real* data;
  int pitch;
  ModeAxes axes;

  STENCILSIM_INLINE Real& operator()(int x, int row) const {
    const int height = axes.cells[1];
    const std::int64_t y =
        axes.cells[2] == 1 ? place(1, row) : place(2, row / height) * height + place(1, row % height);
    return data[y * pitch + place(0, x)];
  }
  STENCILSIM_INLINE static int folded(int i, int count) { return i % 2 == 0 ? i / 2 : count - 1 - i / 2; }

 private:
  [[nodiscard]] STENCILSIM_INLINE int place(int axis, int i) const {
    return axes.walled[axis] ? folded(i, axes.cells[axis]) : i;
  }
};

/// Describes an array of amplitudes.
template <class Real>
struct Modes {
  /// The eigenvalues of −dx²·∇², for each column and each row.
  const Real* eigenvalues_x;
  const Real* eigenvalues_y;
  int pitch;
  int cells_x;

  [[nodiscard]] STENCILSIM_INLINE std::int64_t index(int x, int y) const {
    return std::int64_t{y} * pitch + x;
  }
  [[nodiscard]] STENCILSIM_INLINE Real eigenvalue(int x, int y) const {
    return eigenvalues_x[x] + eigenvalues_y[y];
  }
  /// Most columns stand for their mirror images too.
  [[nodiscard]] STENCILSIM_INLINE int weight(int x) const { return x < 2 || x / 2 * 2 == cells_x ? 1 : 2; }
  /// What an amplitude adds to the field's mean square.
  [[nodiscard]] STENCILSIM_INLINE double power(int x, double amplitude) const {
    return weight(x) * amplitude * amplitude;
  }
};

template <class Real>
struct Complex {
  Real re;
  Real im;

  [[nodiscard]] STENCILSIM_INLINE Complex conjugate() const { return {re, -im}; }
  STENCILSIM_INLINE friend Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
};

/// Rotates the spectrum of folded samples, in place, so that each real number belongs to one mode; or back.
/// One call takes the rows of k and −k together, along y or along z. The map's y counts those pairs, line by
/// line.
template <class Real, bool Back>
struct Untangle {
  using Pair = Complex<Real>;

  Pair* spectrum;
  int pitch;
  /// The cells along that axis, and the rows from one to the next.
  int height;
  int apart;
  /// exp(−iπk/2n) along an axis between walls, and 1 along a periodic one.
  const Pair* turns_x;
  const Pair* turns_y;

  STENCILSIM_INLINE void operator()(int x, int pair) const {
    const int y = pair % (height / 2 + 1);
    const int line = pair / (height / 2 + 1);
    Pair* const first = spectrum + std::int64_t{line / apart * apart * height + line % apart} * pitch + x;
    constexpr auto root_half = static_cast<Real>(std::numbers::sqrt2 / 2);
    const Pair turn_x = Back ? turns_x[x].conjugate() : turns_x[x];
    const Pair turn_y{root_half * turns_y[y].re, (Back ? -root_half : root_half) * turns_y[y].im};
    Pair& near = first[std::int64_t{y} * apart * pitch];
    if (y == 0 || 2 * y == height) {
      near = near * turn_x;
      return;
    }
    Pair& far = first[std::int64_t{height - y} * apart * pitch];
    // p and q are the spectra along y of the two real modes along x.
    if constexpr (Back) {
      const Pair p = Pair{near.re, far.re} * turn_y;
      const Pair q = Pair{near.im, far.im} * turn_y;
      near = Pair{p.re - q.im, p.im + q.re} * turn_x;
      far = Pair{p.re + q.im, q.re - p.im} * turn_x;
    } else {
      const Pair a = near * turn_x;
      const Pair b = far * turn_x;
      const Pair p = Pair{a.re + b.re, a.im - b.im} * turn_y;
      const Pair q = Pair{a.im + b.im, b.re - a.re} * turn_y;
      near = {p.re, q.re};
      far = {p.im, q.im};
    }
  }
};

/// Samples of (field − offset)·scale.
template <class Real>
struct LoadSamples {
  FieldView<Real> field;
  Real offset;
  Real scale;
  Samples<Real> samples;

  STENCILSIM_INLINE void operator()(int x, int y) const {
    samples(x, y) = (field.data[field.layout.in_rows(x, y)] - offset) * scale;
  }
};

template <class Real>
struct StoreSamples {
  Samples<Real> samples;
  Real offset;
  Real* field;
  Layout layout;

  STENCILSIM_INLINE void operator()(int x, int y) const {
    field[layout.in_rows(x, y)] = samples(x, y) + offset;
  }
};

}  // namespace stencilsim
