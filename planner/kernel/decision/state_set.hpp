// A set of states that refuses any state whose positions it holds already.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "decision/moves.hpp"
#include "search/index.hpp"

namespace fewmoves::decision {

constexpr int kNeverJoin = std::numeric_limits<int>::max();

template <class Parents>
class StateSet {
 public:
  using Key = typename Parents::Key;

  struct Node {
    Key key;
    std::uint32_t origin;     // Where it came from, in the search's own terms.
    std::uint32_t next : 31;  // The next state with the same places that is not subsumed, or 0.
    std::uint32_t is_subsumed : 1;  // A later state has all its positions, and takes its place.
  };

  // States with the same places are relatives. See `join` for what happens beyond `max_relatives`.
  explicit StateSet(MemoryBudget& budget, int max_relatives = kNeverJoin)
      : budget_(budget), max_relatives_(max_relatives), index_(budget), chunks_(budget) {
    add_chunks();
  }

  // States are numbered from 1, in the order of their insertion.
  std::uint32_t size() const { return size_; }
  Node& node(std::uint32_t number) const {
    return chunks_[number / kChunkSize][number % kChunkSize];
  }

  // The two stages of loading what `insert` will read.
  void prefetch_slot(std::uint32_t hash) const { index_.prefetch(hash); }
  void prefetch_node(std::uint32_t hash) const { start_loading(&node(index_.peek(hash))); }

  // Stores the state, made as open as it can be, and returns its number. Returns 0 instead if it is
  // within a stored state: all its moves are then among those of that one.
  std::uint32_t insert(const Moves<Parents>& moves, Key key, std::uint32_t hash,
                       std::uint32_t origin) {
    index_.reserve(1 + index_.size() / 2);  // Half empty, since most probes find nothing.
    Index::Slot& slot = slot_for(key, hash);
    int length = 0;
    for (std::uint32_t number = slot.number; number;) {
      if (++length % kRelativesPerState == 0) [[unlikely]]
        ++extra_effort_;
      const Node& other = node(number);
      if (key.is_within(other.key)) return 0;
      number = other.next;
    }
    if (length >= max_relatives_) [[unlikely]]
      join(key, slot.number);
    moves.reopen(key);
    std::uint32_t relatives = slot.number;
    if (relatives) relatives = absorb(key, relatives, moves.reductions);
    if (++size_ / kChunkSize == chunks_.size()) add_chunks();
    node(size_) = {key, origin, relatives, false};
    index_.fill(slot, hash, size_);
    return size_;
  }

  // The time that long lists of relatives have taken, counted in expansions.
  std::uint64_t extra_effort() const { return extra_effort_; }

  // Whether it may hold positions that were never inserted.
  bool has_joined() const { return has_joined_; }

  bool has_places_of(const Key& key) const {
    return slot_for(key, static_cast<std::uint32_t>(key.hash())).number;
  }

  // Lists the subsumed states again, for `earliest_with`. Nothing may be inserted afterwards.
  void restore_subsumed() {
    for (std::uint32_t number = 1; number <= size_; ++number) {
      Node& state = node(number);
      if (!state.is_subsumed) continue;
      state.is_subsumed = false;
      const auto hash = static_cast<std::uint32_t>(state.key.hash());
      state.next = std::exchange(slot_for(state.key, hash).number, number);
    }
  }

  // The first state that was stored with this position among its own. There must be one.
  const Node& earliest_with(const Key& position) const {
    std::uint32_t earliest = size_;
    const Index::Slot& slot = slot_for(position, static_cast<std::uint32_t>(position.hash()));
    for (std::uint32_t number = slot.number; number; number = node(number).next) {
      if (position.is_within(node(number).key)) earliest = std::min(earliest, number);
    }
    return node(earliest);
  }

 private:
  // Passing so many relatives takes about as long as expanding a state.
  static constexpr int kRelativesPerState = 32;
  static constexpr std::size_t kChunkSize = 512;
  static constexpr std::size_t kMaxChunksAtOnce =
      (std::size_t{2} << 20) / sizeof(Node) / kChunkSize;

  // The slot that heads the list of the states with these places, or else a vacant one.
  Index::Slot& slot_for(const Key& key, std::uint32_t hash) const {
    return index_.find(hash,
                       [&](std::uint32_t number) { return key.has_places_of(node(number).key); });
  }

  // JOINING. Where the choices of several ranks depend on each other, one set of places can need
  // thousands of states. This makes the key allow each rank all that any of its relatives does, so
  // that it replaces them. It loses no position, and so a search that then runs out of states has
  // still proved a loss. But it adds some that may be out of reach, so a win proves nothing.
  void join(Key& key, std::uint32_t first) {
    for (std::uint32_t number = first; number; number = node(number).next) {
      key.join(node(number).key);
    }
    has_joined_ = true;
  }

  // Widens the key by merging, takes the states within it off the list that starts at `first`, and
  // returns the list's new start.
  //
  // MERGING. Say a stored state has the sevens on other parents, and otherwise allows all that the
  // new one does. Then it holds the new state's positions with the sevens changed so, and the new
  // state may allow them those parents too.
  std::uint32_t absorb(Key& key, std::uint32_t first, const Reductions& reductions) {
    const bool may_merge = reductions.merging && reductions.open_parents;
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      Node* previous = nullptr;
      for (std::uint32_t number = first; number;) {
        Node& other = node(number);
        number = other.next;
        if (may_merge && key.merge(other.key)) has_grown = true;
        if (!other.key.is_within(key)) {
          previous = &other;
          continue;
        }
        other.is_subsumed = true;
        if (previous) {
          previous->next = number;
        } else {
          first = number;
        }
      }
    }
    return first;
  }

  // Blocks are small at first, as most sets are, and later a huge page each.
  [[gnu::noinline]] void add_chunks() {
    if (size_ >= 1u << 31) throw std::bad_alloc();
    const std::size_t chunks = chunks_.size() < kMaxChunksAtOnce ? 1 : kMaxChunksAtOnce;
    const auto& block = blocks_.emplace_back(budget_, chunks * kChunkSize);
    for (std::size_t i = 0; i < chunks; ++i) chunks_.push_back(&block[i * kChunkSize]);
  }

  MemoryBudget& budget_;
  int max_relatives_;
  bool has_joined_ = false;
  std::uint64_t extra_effort_ = 0;
  Index index_;
  std::vector<Block<Node>> blocks_;
  ChargedVector<Node*> chunks_;
  std::uint32_t size_ = 0;
};

}  // namespace fewmoves::decision
