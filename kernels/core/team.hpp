#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <type_traits>
#include <vector>

namespace stencilsim {

/// The processes that share a grid. Each has a rank, and rank 0 leads. All make the same calls in the same
/// order, and results are combined in the order of the ranks.
class Team {
 public:
  using Message = std::vector<std::byte>;

  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  virtual ~Team() = default;

  static Team& alone();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool leads() const { return rank_ == 0; }
  /// How many ranks use this machine's memory.
  [[nodiscard]] virtual int on_this_machine() const { return size_; }

  /// Returns at once. Messages to one rank arrive in order.
  virtual void send(int to, Message message) = 0;
  /// Waits until the messages sent so far take no more memory here.
  virtual void await_sent() {}
  virtual Message receive(int from) = 0;

  /// The leader visits each rank's values, one after another.
  template <class T, class Visit>
  void gather(std::span<const T> own, const Visit& visit) {
    static_assert(std::is_trivially_copyable_v<T>);
    gather_bytes(as_bytes(own), [&](std::span<const std::byte> bytes) {
      visit(std::span(reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)));
    });
  }
  /// The leader gets all ranks' values in a row, and the others none.
  template <class T>
  std::vector<T> joined(std::span<const T> own) {
    std::vector<T> all;
    gather(own, [&](std::span<const T> part) { all.insert(all.end(), part.begin(), part.end()); });
    return all;
  }

  template <class T>
  T from_leader(T value) {
    static_assert(std::is_trivially_copyable_v<T>);
    broadcast(as_writable_bytes(std::span(&value, 1)));
    return value;
  }
  /// Combines all ranks' values, into their least for example.
  template <class T, class Combine>
  T combined(const T& own, const Combine& combine) {
    T all = own;
    gather(std::span(&own, leads() ? 0 : 1), [&](std::span<const T> other) {
      if (!other.empty()) all = combine(all, other.front());
    });
    return from_leader(all);
  }
  /// Waits until all ranks have come here.
  void meet() { combined(0, std::plus()); }

  /// Adds up all ranks' values, element by element, into the leader's values.
  void add_up_at_leader(std::span<double> values);
  /// Like add_up_at_leader(), but every rank gets the sums.
  void add_up(std::span<double> values);

 protected:
  Team(int rank, int size) : rank_(rank), size_(size) {}

 private:
  void gather_bytes(std::span<const std::byte> own,
                    const std::function<void(std::span<const std::byte>)>& visit);
  void broadcast(std::span<std::byte> bytes);

  int rank_;
  int size_;
};

}  // namespace stencilsim
