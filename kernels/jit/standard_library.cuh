// The part of the standard library that kernels use, for NVRTC, which has none. Every standard header stands
// for this one there. libcu++ would do too, but then a run would need the CUDA Toolkit's headers.
#pragma once

#define HUGE_VAL std::numeric_limits<double>::infinity()

namespace std {

using int8_t = signed char;
using uint8_t = unsigned char;
using int16_t = short;
using uint16_t = unsigned short;
using int32_t = int;
using uint32_t = unsigned;
using int64_t = long;
using uint64_t = unsigned long;
using size_t = unsigned long;
enum class byte : unsigned char {};

// Types.

template <bool Condition, class IfTrue, class IfFalse>
struct conditional {
  using type = IfTrue;
};
template <class IfTrue, class IfFalse>
struct conditional<false, IfTrue, IfFalse> {
  using type = IfFalse;
};
template <bool Condition, class IfTrue, class IfFalse>
using conditional_t = typename conditional<Condition, IfTrue, IfFalse>::type;

template <class A, class B>
inline constexpr bool is_same_v = false;
template <class A>
inline constexpr bool is_same_v<A, A> = true;
template <class T>
inline constexpr bool is_trivially_copyable_v = __is_trivially_copyable(T);

template <class T>
concept floating_point = is_same_v<T, float> || is_same_v<T, double>;
template <class From, class To>
concept convertible_to = requires(From from) { static_cast<To>(from); };

template <class T, T... Values>
struct integer_sequence {};
/// It counts by halves, since NVRTC limits the depth of templates, and a rule may have hundreds of fields.
template <class T, int Count>
struct Counting {
  template <T... Low, T... High>
  static auto joined(integer_sequence<T, Low...>, integer_sequence<T, High...>)
      -> integer_sequence<T, Low..., (Count / 2 + High)...>;
  using type = decltype(joined(typename Counting<T, Count / 2>::type{},
                               typename Counting<T, Count - Count / 2>::type{}));
};
template <class T>
struct Counting<T, 0> {
  using type = integer_sequence<T>;
};
template <class T>
struct Counting<T, 1> {
  using type = integer_sequence<T, 0>;
};
template <class T, int Count>
using make_integer_sequence = typename Counting<T, Count>::type;

/// Rules use a tuple only as a list of empty types.
template <class... Types>
struct tuple {};
template <class Tuple>
struct tuple_size;
template <class... Types>
struct tuple_size<tuple<Types...>> {
  static constexpr size_t value = sizeof...(Types);
};
template <class Tuple>
inline constexpr size_t tuple_size_v = tuple_size<Tuple>::value;
template <size_t Index, class Tuple>
struct tuple_element;
template <size_t Index, class First, class... Rest>
struct tuple_element<Index, tuple<First, Rest...>> : tuple_element<Index - 1, tuple<Rest...>> {};
template <class First, class... Rest>
struct tuple_element<0, tuple<First, Rest...>> {
  using type = First;
};
template <size_t Index, class Tuple>
using tuple_element_t = typename tuple_element<Index, Tuple>::type;
template <class Function, class... Types>
constexpr auto apply(Function function, tuple<Types...> /*list*/) {
  return function(Types{}...);
}

// Arrays and algorithms.

template <class T, size_t Size>
struct array {
  T items[Size > 0 ? Size : 1];

  constexpr size_t size() const { return Size; }
  constexpr T& operator[](size_t index) { return items[index]; }
  constexpr const T& operator[](size_t index) const { return items[index]; }
  constexpr const T* begin() const { return items; }
  constexpr const T* end() const { return items + Size; }
  constexpr const T& back() const { return items[Size - 1]; }
};
template <class First, class... Rest>
array(First, Rest...) -> array<First, 1 + sizeof...(Rest)>;

template <class T>
constexpr T min(T a, T b) {
  return b < a ? b : a;
}
template <class T>
constexpr T max(T a, T b) {
  return a < b ? b : a;
}
template <class T>
constexpr T max(initializer_list<T> values) {
  T most = *values.begin();
  for (const T value : values) most = max(most, value);
  return most;
}
template <class T>
constexpr T clamp(T value, T low, T high) {
  return min(max(value, low), high);
}

template <class Iterator, class T>
constexpr Iterator find(Iterator first, Iterator last, const T& value) {
  while (first != last && *first != value) ++first;
  return first;
}
template <class Iterator, class Test>
constexpr long count_if(Iterator first, Iterator last, Test test) {
  long count = 0;
  for (; first != last; ++first) count += test(*first) ? 1 : 0;
  return count;
}

template <class Callable, class T>
constexpr auto invoke(Callable callable, const T& item) {
  if constexpr (requires { callable(item); }) {
    return callable(item);
  } else if constexpr (requires { (item.*callable)(); }) {
    return (item.*callable)();
  } else {
    return item.*callable;
  }
}

namespace ranges {

template <class Range, class Test>
constexpr auto find_if(const Range& range, Test test) {
  auto item = range.begin();
  while (item != range.end() && !std::invoke(test, *item)) ++item;
  return item;
}
template <class Range, class Test>
constexpr bool any_of(const Range& range, Test test) {
  return find_if(range, test) != range.end();
}
template <class Range, class T, class Projection>
constexpr long count(const Range& range, const T& value, Projection projection) {
  return count_if(range.begin(), range.end(),
                  [&](const auto& item) { return std::invoke(projection, item) == value; });
}

}  // namespace ranges

// Numbers.

constexpr int bit_width(unsigned value) { return value == 0 ? 0 : 1 + bit_width(value / 2); }

template <class T>
struct numeric_limits;
template <>
struct numeric_limits<int> {
  static constexpr int max() { return 0x7FFFFFFF; }
};
template <>
struct numeric_limits<float> {
  static constexpr int digits = 24;
  static constexpr float min() { return 0x1p-126F; }
  static constexpr float max() { return 0x1.FFFFFEp127F; }
  static constexpr float infinity() { return __builtin_bit_cast(float, 0x7F800000U); }
  static constexpr float quiet_NaN() { return __builtin_bit_cast(float, 0x7FC00000U); }
};
template <>
struct numeric_limits<double> {
  static constexpr int digits = 53;
  static constexpr double min() { return 0x1p-1022; }
  static constexpr double max() { return 0x1.FFFFFFFFFFFFFp1023; }
  static constexpr double infinity() { return __builtin_bit_cast(double, 0x7FF0000000000000UL); }
  static constexpr double quiet_NaN() { return __builtin_bit_cast(double, 0x7FF8000000000000UL); }
};

namespace numbers {
inline constexpr double sqrt2 = 1.4142135623730951;
}

using ::abs, ::acos, ::asin, ::atan, ::atan2, ::ceil, ::copysign, ::cos, ::cosh, ::erf, ::exp, ::floor,
    ::fmax, ::fmin, ::isnan, ::ldexp, ::log10, ::pow, ::round, ::sin, ::sinh, ::sqrt, ::tan;

}  // namespace std
