// A set of positions, each with a count of detours, and the test that makes it a proof.
//
// THE PROOF. The start is a member with count 0. Call a position at some count covered if it is a
// member with no larger count, or if that count plus its bound is over the limit. Suppose that no
// member within the limit is won, and that every move from such a member leads to a covered
// position. If a plan within the limit existed, some member could be won within it, counting from
// its own count. Take the one with the shortest such plan, and make that plan's first move. The
// bound cannot rule the result out, so it is such a member too, with a shorter plan. That cannot
// be, so there is no plan.
#pragma once

#include <optional>

#include "bound.hpp"

namespace closed_set {

// A position, and the number of detours that led to it.
struct Node {
  Position position;
  int count;

  bool is_won() const { return position.at(kAtHome) == kDeck; }
};

// The most detours of a plan that would break the claim. With no limit, detours are not counted,
// and the claim is that there is no plan at all.
using Limit = std::optional<int>;

inline Node child_of(const Rules& rules, Limit limit, const Node& parent, Move move) {
  return {rules.after(parent.position, move), parent.count + (limit && move.target != kHome)};
}

// Returns the member that a record stands for, or nothing if its move is not legal.
inline std::optional<Node> follow(const Rules& rules, Limit limit, const Node& parent, Move move) {
  if (!rules.is_legal(parent.position, move)) return {};
  return child_of(rules, limit, parent, move);
}

// Finds the moves whose results must be covered. Each thread has its own.
//
// The checker and the auditor take the game from their expander: this one, or Klondike's.
class Expander {
 public:
  using Rules = closed_set::Rules;
  static constexpr int kMoveBits = 6;  // For each field of a `Move`.

  Expander(const Rules& rules, Limit limit) : rules_(rules), limit_(limit), bound_(rules) {}

  std::size_t memory_bytes() const { return bound_.memory_bytes(); }

  bool is_over_limit(const Node& node) {
    return limit_ && node.count + bound_.of(node.position) > *limit_;
  }

  // Returns false if the node is over the limit. Otherwise it calls visit(move, child) for each
  // legal move, except some that lead over the limit.
  template <class Visit>
  bool expand(const Node& node, Visit visit) {
    const auto& [position, count] = node;
    const int slack = limit_ ? *limit_ - count - bound_.of(position) : kAmpleSlack;
    if (slack < 0) return false;
    const auto make = [&](Move move) { visit(move, child_of(rules_, limit_, node, move)); };
    for (int card : Each{position.ready()}) make({card, kHome});
    // A detour takes one from the slack, unless its card is a payer. It takes one more if the card
    // must pay again where it lands.
    const Cards payers = bound_.payers();
    for (int card : Each{rules_.movable(position) & (slack ? kDeck : payers)}) {
      const bool may_pay_again = slack > !(payers & only(card));
      for (int target : Each{rules_.detour_targets(position, card)}) {
        if (may_pay_again || !bound_.is_doomed_on(card, target)) make({card, target});
      }
    }
    return true;
  }

 protected:
  // This much allows every detour.
  static constexpr int kAmpleSlack = 2;

  const Rules& rules_;
  Limit limit_;
  Bound bound_;
};

// A list of nodes, with a hash index.
class NodeSet {
 public:
  std::uint32_t size() const { return size_; }
  const Node& operator[](std::uint32_t number) const {
    return blocks_[number / kBlockSize][number % kBlockSize];
  }

  // Allows for the larger index that may soon be needed.
  std::size_t memory_bytes() const {
    return blocks_.size() * kBlockSize * sizeof(Node) + 24 * slots_.size();
  }

  // Whether it has the node's position, with no larger count.
  bool covers(const Node& node) const {
    return is_covered_by(slots_[find(node.position, hash(node.position.bits))], node);
  }

  // Adds the node unless it is covered, and says whether it did.
  bool add(const Node& node) {
    if (!enter(node, size_)) return false;
    append(node);
    indexed_ = size_;
    return true;
  }

  // Adds a node to the list. `covers` knows of it after the next call of `index`.
  void append(const Node& node) {
    if (size_ == kMaxSize) throw std::bad_alloc();
    if (size_ == blocks_.size() * kBlockSize) blocks_.emplace_back().reserve(kBlockSize);
    blocks_[size_++ / kBlockSize].push_back(node);
  }

  void index() {
    for (; indexed_ < size_; ++indexed_) {
      if (indexed_ + 16 < size_) prefetch((*this)[indexed_ + 16].position);
      enter((*this)[indexed_], indexed_);
    }
  }

  // Empties the set, and makes room for about so many nodes.
  void clear(std::size_t expected) {
    for (auto& block : blocks_) block.clear();
    slots_.assign(std::bit_ceil(2 * expected + 16), {});
    size_ = indexed_ = 0;
  }

  // Starts to load the position's slot from memory. Unless it is inlined, GCC drops the call.
  [[gnu::always_inline]] void prefetch(const Position& position) const {
    __builtin_prefetch(&slots_[hash(position.bits) & (slots_.size() - 1)]);
  }

  static constexpr std::uint32_t kMaxSize = 1u << 31;

 private:
  static constexpr std::size_t kBlockSize = 1024;

  // Numbers start from 1, and 0 marks a vacant slot.
  struct Slot {
    std::uint32_t hash, number;
  };

  bool is_covered_by(Slot slot, const Node& node) const {
    return slot.number && (*this)[slot.number - 1].count <= node.count;
  }

  // Gives the node a slot in the index, unless it is covered. Says whether it did.
  bool enter(const Node& node, std::uint32_t number) {
    if (std::size_t{4} * number >= 3 * slots_.size()) grow();
    const std::uint32_t its_hash = hash(node.position.bits);
    Slot& slot = slots_[find(node.position, its_hash)];
    if (is_covered_by(slot, node)) return false;
    slot = {its_hash, number + 1};
    return true;
  }

  // Returns the position's slot, or else the vacant one for it.
  std::size_t find(const Position& position, std::uint32_t its_hash) const {
    for (std::size_t i = its_hash;; ++i) {
      const Slot& slot = slots_[i &= slots_.size() - 1];
      if (!slot.number) return i;
      if (slot.hash == its_hash && (*this)[slot.number - 1].position == position) return i;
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
  }

  // One vector would need twice the memory while it grows.
  std::vector<std::vector<Node>> blocks_;
  std::vector<Slot> slots_{256};
  std::uint32_t size_ = 0, indexed_ = 0;
};

}  // namespace closed_set
