// Caches the sizes of feedback vertex sets, which many positions share. Threads can share it.
#pragma once

#include <algorithm>

#include "freecell/position.hpp"
#include "search/memory.hpp"

namespace fewmoves::freecell {

class BoundCache {
 public:
  // One thread's cache starts small and grows. A shared one cannot grow, so it starts at full size.
  BoundCache(MemoryBudget& budget, int threads)
      : budget_(budget),
        is_shared_(threads > 1),
        entries_(budget, is_shared_ ? shared_size(budget) : kFirstSize) {}

  // What `compute` returns if it finds that the answer is not needed after all.
  static constexpr int kNoAnswer = -1;

  struct Query {
    std::array<Cards, 3> words;
    std::uint64_t tag = 0;  // What does not fit in the words, at its place in an entry's stamp.
    std::uint64_t hash() const { return mix(mix(words[0], words[1]), words[2] + tag); }
  };

  // Builds the key of a position. The count depends only on the doubtful cards and the cards under
  // each. The query fixes those: it holds the place of every moved card that is doubtful or
  // covered, so on the way down from a doubtful card, one with no place in it lies as dealt.
  // Queries are compared whole.
  static Query make_query(const Position& position, Cards doubtful, Cards exposed) {
    return make_query_with(position, doubtful, position.moved() & (doubtful | ~exposed));
  }

  // The same, given moved cards that include those that are doubtful or lie under a doubtful one.
  static Query make_query_with(const Position& position, Cards doubtful, Cards relevant) {
    // A king has no parent, so its low bit alone says whether it has moved. That frees four bits.
    Query query{{doubtful, position.low & relevant, position.middle & relevant & ~kKings}};
    // Building by colour sets no high bit. Otherwise there are 48, for the cards below the kings:
    // 12, 12 and 16 fit at the tops of the three words, and the last 8 are the tag.
    if (const Cards high = position.high & relevant) [[unlikely]] {
      query.words[0] |= high << 52;
      query.words[1] |= high >> 12 << 52;
      query.words[2] |= high >> 24 << 48;
      query.tag = high >> 40 << 8;
    }
    return query;
  }

  void prefetch(std::uint64_t hash) const { start_loading(&entry_for(hash)); }

  // Returns the cached count, or else computes and stores it.
  template <class Compute>
  int get(const Query& query, Compute compute) {
    return get(query, query.hash(), compute);
  }

  template <class Compute>
  int get(const Query& query, std::uint64_t hash, Compute compute) {
    Entry& entry = entry_for(hash);
    std::uint64_t stamp = load(entry.stamp);
    Cards difference = (stamp ^ query.tag) & (kBeingWritten | kTag);
    for (int i = 0; i < 3; ++i) difference |= load(entry.words[i]) ^ query.words[i];
    if (!(difference | (load(entry.stamp) ^ stamp))) return stamp % kBeingWritten;

    const int count = compute();
    if (count == kNoAnswer) return count;
    if (!is_shared_) {
      // `compute` may have used the cache too, and made it grow.
      entry_for(hash) = {query.words, query.tag + count};
      if (++misses_ > entries_.size() / 2 && entries_.size() < kLargestSize) grow();
    } else if (!(stamp & kBeingWritten) && claim(entry, stamp)) {
      for (int i = 0; i < 3; ++i) store(entry.words[i], query.words[i]);
      store(entry.stamp, (stamp / kOneWrite + 1) * kOneWrite + query.tag + count);
    }
    return count;
  }

 private:
  // A sequence lock. The stamp holds the count, a flag, the query's tag and the number of writes. A
  // reader that finds the same stamp before and after the words, without the flag, has read no
  // mixture of two entries.
  struct Entry {
    std::array<Cards, 3> words;
    std::uint64_t stamp;
  };

  static constexpr std::uint64_t kBeingWritten = 128;
  static constexpr std::uint64_t kTag = 0xFF00;
  static constexpr std::uint64_t kOneWrite = 0x10000;
  static constexpr std::size_t kFirstSize = 1 << 12;
  static constexpr std::size_t kLargestSize = 1 << 18;

  static std::size_t shared_size(const MemoryBudget& budget) {
    const std::size_t affordable = std::bit_floor(budget.limit_bytes() / 8 / sizeof(Entry));
    return std::clamp(affordable, kFirstSize, kLargestSize);
  }

  // Builtins, since libc++ long lacked std::atomic_ref.
  static std::uint64_t load(std::uint64_t& word) {
    return __atomic_load_n(&word, __ATOMIC_ACQUIRE);
  }
  static void store(std::uint64_t& word, std::uint64_t value) {
    __atomic_store_n(&word, value, __ATOMIC_RELEASE);
  }
  static bool claim(Entry& entry, std::uint64_t stamp) {
    return __sync_bool_compare_and_swap(&entry.stamp, stamp, stamp | kBeingWritten);
  }

  Entry& entry_for(std::uint64_t hash) const { return entries_[hash & (entries_.size() - 1)]; }

  [[gnu::noinline]] void grow() {
    Block<Entry> old(budget_, 4 * entries_.size());
    std::swap(old, entries_);
    for (std::size_t i = 0; i < old.size(); ++i) {
      entry_for(Query{old[i].words, old[i].stamp & kTag}.hash()) = old[i];
    }
  }

  MemoryBudget& budget_;
  bool is_shared_;
  std::uint64_t misses_ = 0;
  // A zeroed entry is correct: with no doubtful cards, the count is zero.
  Block<Entry> entries_;
};

}  // namespace fewmoves::freecell
