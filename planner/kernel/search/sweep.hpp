// The pace of the sweeps, by which the exact search finds short plans long before it proves them.
//
// A sweep goes through the costs from 0 up, and expands the few best-looking open states of each,
// as a beam would. But it starts from all that the search has stored, and most of what it expands
// the proof needs anyway. Each sweep is wider than the last.
#pragma once

#include <algorithm>
#include <cstdint>

namespace fewmoves {

class Sweep {
 public:
  bool is_due(std::uint64_t all_expansions) const { return 2 * swept_ < all_expansions; }
  int cost() const { return cost_; }
  std::uint32_t round_size() const { return (width_ + kRoundsPerCost - 1) / kRoundsPerCost; }

  void note_round(std::uint32_t taken, int cost_limit, std::uint64_t all_expansions) {
    swept_ += taken;
    swept_at_cost_ += taken;
    if (taken && swept_at_cost_ < width_) return;
    swept_at_cost_ = 0;
    if (++cost_ <= cost_limit) return;
    cost_ = 0;
    width_ = std::max<std::uint32_t>(kLeastWidth, all_expansions / kStatesPerPlace);
  }

 private:
  static constexpr std::uint32_t kLeastWidth = 8;
  // A sweep has one place at each cost for this many states expanded so far.
  static constexpr int kStatesPerPlace = 100;
  // A step that costs nothing leads to the same cost, so a cost takes several rounds.
  static constexpr int kRoundsPerCost = 3;

  std::uint64_t swept_ = 0;
  std::uint32_t swept_at_cost_ = 0;
  std::uint32_t width_ = kLeastWidth;
  int cost_ = 0;
};

}  // namespace fewmoves
