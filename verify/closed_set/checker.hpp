// Checks the members that a certificate lists. Nothing in the list is believed: each position and
// count is worked out here, from the claim's own board. A fault throws std::invalid_argument.
#pragma once

#include <string>
#include <string_view>

#include "closed_set.hpp"

namespace closed_set {

// A record is its parent's number less that of the record before, in four bytes with the lowest
// first, and then a card and its target, or in Klondike the number of a step.
constexpr std::size_t kRecordBytes = 6;

[[noreturn]] inline void refuse(std::uint32_t member, const char* fault) {
  throw std::invalid_argument("member " + std::to_string(member) + " " + fault);
}

// The members of a certificate, as its records give them.
template <class Rules>
class Members {
 public:
  Members(const typename Rules::Board& board, Limit max_detours)
      : rules(board), limit(max_detours) {
    set_.add({rules.start, 0});
  }

  const NodeSet& set() const { return set_; }

  // Takes whole records.
  void read(std::string_view records) {
    for (; !records.empty(); records.remove_prefix(kRecordBytes)) {
      if (records.size() < kRecordBytes) refuse(set_.size(), "is cut off");
      const auto byte = [&](int i) { return static_cast<std::uint8_t>(records[i]); };
      for (int i = 0; i < 4; ++i) parent_ += std::uint32_t{byte(i)} << 8 * i;
      const auto member = parent_ < set_.size()
                              ? follow(rules, limit, set_[parent_], {byte(4), byte(5)})
                              : std::nullopt;
      if (!member) refuse(set_.size(), "is not a legal move from an earlier member");
      set_.append(*member);
    }
    set_.index();
  }

  const Rules rules;
  const Limit limit;

 private:
  NodeSet set_;
  std::uint32_t parent_ = 0;
};

// Checks members, once all have been read. Threads can share the work, with a checker each.
template <class Expander>
class Checker {
 public:
  using Members = closed_set::Members<typename Expander::Rules>;

  explicit Checker(const Members& members)
      : members_(members), expander_(members.rules, members.limit) {}

  // Checks the members from `first` to before `end`. The claim is proved once all have passed.
  void check(std::uint32_t first, std::uint32_t end) {
    const NodeSet& set = members_.set();
    end = std::min(end, set.size());
    for (std::uint32_t number = first; number < end; ++number) {
      const Node& member = set[number];
      const bool is_within_limit = expander_.expand(member, [&](Move, const Node& child) {
        children_.push_back({child, number});
        set.prefetch(child.position);
      });
      if (is_within_limit && member.is_won()) refuse(number, "is won within the limit");
      // Children wait in batches, which gives their slots time to arrive from memory.
      if (children_.size() < 32 && number + 1 < end) continue;
      for (const auto& [child, parent] : children_) {
        if (!set.covers(child) && !expander_.is_over_limit(child)) {
          refuse(parent, "has a move that neither the set nor the bound covers");
        }
      }
      children_.clear();
    }
  }

 private:
  struct Child {
    Node node;
    std::uint32_t parent;
  };

  const Members& members_;
  Expander expander_;
  std::vector<Child> children_;
};

}  // namespace closed_set
