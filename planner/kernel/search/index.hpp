// A hash index from states to the numbers under which their owner stores them.
#pragma once

#include <algorithm>
#include <cstdint>

#include "search/memory.hpp"

namespace fewmoves {

class Index {
 public:
  // Number 0 marks a vacant slot.
  struct Slot {
    std::uint32_t hash;
    std::uint32_t number;
  };

  explicit Index(MemoryBudget& budget) : budget_(budget), slots_(budget, 1024) {}

  std::size_t size() const { return count_; }

  // Makes room for more entries. Slots found earlier are no longer valid.
  void reserve(std::size_t more) {
    std::size_t size = slots_.size();
    while ((count_ + more) * 4 > size * 3) size *= 2;
    if (size == slots_.size()) return;
    if (size > std::uint64_t{1} << 32) throw std::bad_alloc();
    Block<Slot> old(budget_, size);
    std::swap(old, slots_);
    for (std::size_t i = 0; i < old.size(); ++i) {
      if (old[i].number) find(old[i].hash, [](std::uint32_t) { return false; }) = old[i];
    }
  }

  void prefetch(std::uint32_t hash) const { start_loading(&slots_[start(hash)]); }

  // The number in the first slot that `find` would look at, whatever its hash, or 0.
  std::uint32_t peek(std::uint32_t hash) const { return slots_[start(hash)].number; }

  bool has(std::uint32_t hash) const {
    return find(hash, [](std::uint32_t) { return true; }).number;
  }

  // A number with this hash from the first few slots that `find` would look at, or 0. It has no
  // branch to mispredict, but it can miss an entry.
  std::uint32_t guess(std::uint32_t hash) const {
    const std::size_t first = std::min(start(hash), slots_.size() - 4);
    std::uint32_t number = 0;
    for (std::size_t i = first; i < first + 4; ++i) {
      number = std::max(number, slots_[i].number & -std::uint32_t{slots_[i].hash == hash});
    }
    return number;
  }

  // The state's slot, or else the vacant slot for it. The hash only narrows the choice:
  // `is_same` compares whole states, since a collision would forge a proof.
  template <class IsSame>
  Slot& find(std::uint32_t hash, IsSame is_same) const {
    for (std::size_t i = start(hash);; i = (i + 1) & (slots_.size() - 1)) {
      Slot& slot = slots_[i];
      if (!slot.number || (slot.hash == hash && is_same(slot.number))) return slot;
    }
  }

  void fill(Slot& slot, std::uint32_t hash, std::uint32_t number) {
    count_ += !slot.number;
    slot = {hash, number};
  }

 private:
  std::size_t start(std::uint32_t hash) const { return std::uint64_t{hash} * slots_.size() >> 32; }

  MemoryBudget& budget_;
  Block<Slot> slots_;
  std::size_t count_ = 0;
};

}  // namespace fewmoves
