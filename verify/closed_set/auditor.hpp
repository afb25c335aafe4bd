// Builds a closed set: each position that the set fails to cover becomes a member.
#pragma once

#include <utility>

#include "checker.hpp"

namespace closed_set {

class Auditor {
 public:
  Auditor(const Board& board, std::optional<int> max_detours, bool keeps_records)
      : set_(board, max_detours), keeps_records_(keeps_records) {}

  std::uint32_t members() const { return set_.size(); }
  bool has_found_a_win() const { return set_.has_a_win(); }
  // Every move from every member has been tried.
  bool is_closed() const { return done_[0] == members() && done_[1] == members(); }
  std::string take_records() { return std::exchange(records_, {}); }

  // Tries the moves of about so many members. All those of one count try their foundation moves
  // before any tries a detour, so a position is first met at its lowest count.
  void advance(std::uint32_t max_members) {
    while (max_members && !is_closed()) {
      if (done_[1] == layer_end_ && done_[0] == members()) layer_end_ = members();
      const bool by_detours = done_[1] < layer_end_;
      const std::uint32_t first = done_[by_detours];
      const std::uint32_t count =
          std::min(max_members, (by_detours ? layer_end_ : members()) - first);
      set_.find_gaps(first, first + count, by_detours, [&](const auto& child) { add(child); });
      done_[by_detours] += count;
      max_members -= count;
    }
  }

 private:
  void add(const ClosedSet::Child& child) {
    set_.add(child);
    if (!keeps_records_) return;
    const std::uint32_t step = child.parent - std::exchange(last_parent_, child.parent);
    for (int i = 0; i < 4; ++i) records_ += static_cast<char>(step >> 8 * i);
    records_ += {static_cast<char>(child.move.card), static_cast<char>(child.move.target)};
  }

  ClosedSet set_;
  bool keeps_records_;
  // How many members have tried their foundation moves, and how many their detours.
  std::uint32_t done_[2] = {};
  std::uint32_t layer_end_ = 0, last_parent_ = 0;
  std::string records_;
};

}  // namespace closed_set
