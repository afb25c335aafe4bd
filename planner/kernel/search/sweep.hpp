// The schedule of the sweeps, by which the exact search finds short plans before it proves them.
//
// A sweep goes through the costs from 0 up, and expands the few best-looking open states of each,
// as a beam would. But it starts from all that the search has stored, and most of what it expands
// the proof needs anyway. Each sweep is wider than the last.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace fewmoves {
struct SweepSettings {
  int percent_of_work;
  // A sweep has one place at each cost for this many states expanded so far.
  int states_per_place;
  // A step that costs nothing leads to the same cost, so a cost takes several rounds.
  int rounds_per_cost;
};

constexpr SweepSettings kSweepsForProof{50, 100, 3};
constexpr SweepSettings kSweepsForPlans{95, 400, 8};

class Sweep {
 public:
  explicit Sweep(SweepSettings settings) : settings_(settings) {}

  bool is_due(std::uint64_t all_expansions) const {
    return 100 * swept_ < settings_.percent_of_work * all_expansions;
  }
  int cost() const { return cost_; }
  std::uint32_t round_size() const { return (width_ - 1) / settings_.rounds_per_cost + 1; }

  void record_round(std::uint32_t taken, int cost_limit, std::uint64_t all_expansions) {
    swept_ += taken;
    swept_at_cost_ += taken;
    if (taken && swept_at_cost_ < width_) return;
    swept_at_cost_ = 0;
    if (++cost_ <= cost_limit) return;
    cost_ = 0;
    width_ = std::max<std::uint32_t>(kMinWidth, all_expansions / settings_.states_per_place);
  }

 private:
  static constexpr std::uint32_t kMinWidth = 8;

  SweepSettings settings_;
  std::uint64_t swept_ = 0;
  std::uint32_t swept_at_cost_ = 0;
  std::uint32_t width_ = kMinWidth;
  int cost_ = 0;
};

// Gives a state a penalty that grows with each doubling of the number of similar states seen, as
// those tend to win or lose together.
class Crowding {
 public:
  int penalty(std::uint64_t similarity_hash) {
    std::uint8_t& alike = seen_[similarity_hash >> (64 - kBits)];
    const unsigned before = alike;
    alike += alike < 255;
    return static_cast<int>(std::bit_width(before * before)) * 3 / 8;
  }

 private:
  static constexpr int kBits = 16;

  std::vector<std::uint8_t> seen_ = std::vector<std::uint8_t>(1 << kBits);
};

}  // namespace fewmoves
