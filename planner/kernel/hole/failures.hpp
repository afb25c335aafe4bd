// A transposition table of the positions known to be lost, each with the most uses of the cell that
// did not help. An entry is one word: the whole position in 58 bits, and that number.
#pragma once

#include "search/memory.hpp"
#include "search/model.hpp"

namespace fewmoves::hole {

class Failures {
 public:
  explicit Failures(MemoryBudget& budget) : budget_(budget), entries_(budget, 4096) {}

  // The most uses with which the position is known to be lost, or -1.
  int uses_tried(std::uint64_t position) const { return static_cast<int>(slot(position) % 64) - 1; }

  void record(std::uint64_t position, int uses) {
    std::uint64_t& entry = slot(position);
    count_ += !entry;
    entry = position << 6 | (uses + 1);
    if (3 * count_ < 2 * entries_.size()) return;
    Block<std::uint64_t> old(budget_, 2 * entries_.size());
    std::swap(old, entries_);
    for (std::size_t i = 0; i < old.size(); ++i) {
      if (old[i]) slot(old[i] >> 6) = old[i];
    }
  }

 private:
  std::uint64_t& slot(std::uint64_t position) const {
    for (std::size_t i = mix(position, 0);; ++i) {
      std::uint64_t& entry = entries_[i & (entries_.size() - 1)];
      if (!entry || entry >> 6 == position) return entry;
    }
  }

  MemoryBudget& budget_;
  Block<std::uint64_t> entries_;
  std::size_t count_ = 0;
};

}  // namespace fewmoves::hole
