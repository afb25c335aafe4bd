// Lower bounds on single states, which one search of a deal leaves to the next.
//
// Say a search proves that no plan from its root costs under 30, and reached some state at cost 12.
// Then no plan from that state costs under 18, whichever reductions the search used. A search from
// a nearby root meets many of the same states, and need not expand those that it cannot afford.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "search/index.hpp"

namespace fewmoves {

template <class Key>
class KnownBounds {
 public:
  explicit KnownBounds(std::size_t memory_bytes) : budget_(memory_bytes) {}

  void prefetch(const Key& key) const {
    if (index_) index_->prefetch(hash_of(key));
  }

  // Returns the state's bound, or zero if none is known.
  int bound(const Key& key) const {
    const std::uint32_t number = index_ ? slot_of(key).number : 0;
    return number ? entry(number).bound : 0;
  }

  // Records a bound. If memory runs out the table is emptied, since the bounds of the latest
  // searches are the most useful to the next.
  void raise(const Key& key, int bound) {
    try {
      if (!index_) index_.emplace(budget_);
      index_->reserve(1);
      auto& slot = slot_of(key);
      if (!slot.number) {
        if ((count_ + 1) / kBlockSize == blocks_.size()) blocks_.emplace_back(budget_, kBlockSize);
        entry(++count_) = {key, 0};
        index_->fill(slot, hash_of(key), count_);
      }
      entry(slot.number).bound = std::max(entry(slot.number).bound, bound);
    } catch (const std::bad_alloc&) {
      index_.reset();
      blocks_.clear();
      count_ = 0;
    }
  }

 private:
  struct Entry {
    Key key;
    int bound;
  };
  static constexpr std::size_t kBlockSize = 1 << 14;

  static std::uint32_t hash_of(const Key& key) { return static_cast<std::uint32_t>(key.hash()); }
  Entry& entry(std::uint32_t number) const {
    return blocks_[number / kBlockSize][number % kBlockSize];
  }
  Index::Slot& slot_of(const Key& key) const {
    return index_->find(hash_of(key),
                        [&](std::uint32_t number) { return entry(number).key == key; });
  }

  MemoryBudget budget_;
  std::optional<Index> index_;
  std::vector<Block<Entry>> blocks_;
  std::uint32_t count_ = 0;
};

}  // namespace fewmoves
