// Checks the members that a certificate lists. Nothing in the list is believed: each position and
// count is worked out here, from the claim's own board.
#pragma once

#include <string>
#include <string_view>

#include "closed_set.hpp"

namespace closed_set {

// A record is its parent's number less that of the record before, in four bytes with the lowest
// first, and then a card and its target.
constexpr std::size_t kRecordBytes = 6;

class Checker {
 public:
  Checker(const Board& board, std::optional<int> max_detours) : set_(board, max_detours) {}

  std::uint32_t members() const { return set_.size(); }

  // Takes whole records. This and `check` throw std::invalid_argument at the first fault.
  void read(std::string_view records) {
    for (; !records.empty(); records.remove_prefix(kRecordBytes)) {
      if (records.size() < kRecordBytes) refuse(members(), "is cut off");
      const auto byte = [&](int i) { return static_cast<std::uint8_t>(records[i]); };
      for (int i = 0; i < 4; ++i) parent_ += std::uint32_t{byte(i)} << 8 * i;
      const auto child = set_.child_of(parent_, {byte(4), byte(5)});
      if (!child) refuse(members(), "is not a legal move from an earlier member");
      set_.add(*child);
    }
  }

  // Checks the members from `first` to before `end`, after the last record. The claim is proved
  // once every member has passed.
  void check(std::uint32_t first, std::uint32_t end) {
    if (set_.has_a_win()) throw std::invalid_argument("a member is won within the limit");
    for (bool by_detours : {false, true}) {
      set_.find_gaps(first, std::min(end, members()), by_detours, [](const auto& child) {
        refuse(child.parent, "has a move that neither the set nor the bound covers");
      });
    }
  }

 private:
  [[noreturn]] static void refuse(std::uint32_t member, const char* fault) {
    throw std::invalid_argument("member " + std::to_string(member) + " " + fault);
  }

  ClosedSet set_;
  std::uint32_t parent_ = 0;
};

}  // namespace closed_set
