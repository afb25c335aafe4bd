// A set of positions, each with a count of detours, and the test that makes it a proof.
//
// THE PROOF. The start is a member with count 0. Call a position at some count covered if it is a
// member with no larger count, or if that count plus its bound is over the limit. Suppose that no
// member within the limit is won, and that every move from every member leads to a covered
// position. If a plan within the limit existed, some member could be won within it, counting from
// its own count. Take the one with the shortest such plan, and make that plan's first move. The
// bound cannot rule the result out, so it is such a member too, with a shorter plan. That cannot
// be, so there is no plan.
#pragma once

#include <deque>
#include <optional>

#include "bound.hpp"

namespace closed_set {

class ClosedSet {
 public:
  // A position one move on from a member.
  struct Child {
    Position position;
    int count;
    std::uint32_t parent;
    Move move;
    bool is_within_limit = false;  // If that is known already.
  };

  // With no limit, detours are not counted, and the set proves that there is no plan at all.
  ClosedSet(const Board& board, std::optional<int> max_detours)
      : rules_(board), bound_(rules_), limit_(max_detours) {
    add({rules_.start, 0, 0, {}});
  }
  ClosedSet(const ClosedSet&) = delete;

  std::uint32_t size() const { return static_cast<std::uint32_t>(members_.size()); }
  // Whether a member within the limit is won.
  bool has_a_win() const { return has_a_win_; }

  // The position after the move, or nothing if there is no such member or the move is illegal.
  std::optional<Child> child_of(std::uint32_t parent, Move move) const {
    if (parent >= size() || !rules_.is_legal(members_[parent].position, move)) return std::nullopt;
    return make(parent, move);
  }

  void add(const Child& child) {
    if (size() == 1u << 31) throw std::bad_alloc();
    has_a_win_ |= !child.position.free && child.count <= limit_.value_or(0);
    Slot& slot = slot_for(child.position);
    const bool is_best = !slot.number || child.count < members_[slot.number - 1].count;
    members_.push_back({child.position, child.count});
    if (is_best) slot = {hash(child.position.bits), size()};
    if (4 * members_.size() > 3 * slots_.size()) grow();
  }

  // Calls on_gap(child) for each foundation move, or each detour, that leads from one of the
  // members `first` to before `end` to a position that is not covered.
  template <class OnGap>
  void find_gaps(std::uint32_t first, std::uint32_t end, bool by_detours, OnGap on_gap) {
    for (std::uint32_t number = first; number < end; ++number) {
      by_detours ? list_detours(number) : list_foundation_moves(number);
      // Children wait in batches, which gives their slots time to arrive from memory.
      if (children_.size() < 32 && number + 1 < end) continue;
      for (const Child& child : children_) {
        if (!is_covered(child)) on_gap(child);
      }
      children_.clear();
    }
  }

 private:
  Child make(std::uint32_t parent, Move move) const {
    const auto& [position, count] = members_[parent];
    return {rules_.after(position, move), count + (limit_ && move.target != kHome), parent, move};
  }

  void list(std::uint32_t parent, Move move, bool is_within_limit) {
    Child& child = children_.emplace_back(make(parent, move));
    child.is_within_limit = is_within_limit || !limit_;
    __builtin_prefetch(&slots_[hash(child.position.bits) & (slots_.size() - 1)]);
  }

  void list_foundation_moves(std::uint32_t number) {
    for (int card : Each{members_[number].position.ready()}) list(number, {card, kHome}, false);
  }

  // Lists the member's detours, except those that the bound covers for certain.
  void list_detours(std::uint32_t number) {
    const auto& [position, count] = members_[number];
    const int highest_bound = limit_ ? *limit_ - (count + 1) : 0;
    // A detour raises the bound by one at most, so unless it is tight no child is over the limit.
    const bool is_tight = limit_ && bound_.of(position) >= highest_bound;
    for (int card : Each{rules_.movable(position)}) {
      const Cards targets = rules_.detour_targets(position, card);
      const int slack = is_tight && targets ? highest_bound - bound_.without(card) : 1;
      if (slack < 0) continue;
      for (int target : Each{targets}) list(number, {card, target}, slack > 0 || target >= kFloor);
    }
  }

  bool is_covered(const Child& child) {
    const std::uint32_t number = slot_for(child.position).number;
    if (number && members_[number - 1].count <= child.count) return true;
    return !child.is_within_limit && child.count + bound_.of(child.position) > *limit_;
  }

  // A hash index of the members, which it numbers from 1.
  struct Slot {
    std::uint32_t hash, number;
  };

  Slot& slot_for(const Position& position) {
    const std::uint32_t wanted = hash(position.bits);
    for (std::size_t i = wanted;; ++i) {
      Slot& slot = slots_[i & (slots_.size() - 1)];
      if (!slot.number) return slot;
      if (slot.hash == wanted && members_[slot.number - 1].position == position) return slot;
    }
  }

  void grow() {
    std::vector<Slot> larger(2 * slots_.size());
    for (const Slot& slot : slots_) {
      std::size_t i = slot.hash;
      while (slot.number && larger[i & (larger.size() - 1)].number) ++i;
      if (slot.number) larger[i & (larger.size() - 1)] = slot;
    }
    slots_.swap(larger);
    bound_.make_room_for(slots_.size() / 2);
  }

  struct Member {
    Position position;
    int count;
  };

  Rules rules_;
  Bound bound_;
  std::optional<int> limit_;
  std::deque<Member> members_;
  std::vector<Slot> slots_{1024};
  std::vector<Child> children_;
  bool has_a_win_ = false;
};

}  // namespace closed_set
