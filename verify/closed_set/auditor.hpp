// Builds a closed set: each position that the set fails to cover becomes a member.
//
// A layer is the positions with the same unmoved cards: those as dealt, and in Klondike's talon.
// Its level is the number of those cards. No card returns to such a place, so a move stays in its
// layer or leads to a lower level. The levels are closed from the highest down, and a finished
// layer is never needed again. So only the arrivals are kept: the results of moves, which wait for
// their layer's turn.
//
// The layers of a level do not touch each other. They are hashed into buckets, which threads take
// one at a time. A bucket is small enough for the processor's cache, and its members ask the bound
// much the same questions. Layers that differ only in doomed cards ask the very same. They share a
// bucket if shortcuts are taken. Without those, such a bucket would need too much memory.
//
// The order only saves work. The proof needs just that every arrival is either covered, by the
// checker's own test, or made a member and expanded.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <forward_list>
#include <functional>
#include <future>
#include <mutex>
#include <utility>

#include "checker.hpp"
#include "shortcuts.hpp"

namespace closed_set {

template <class Expander>
class Auditor {
 public:
  using Rules = typename Expander::Rules;

  // Shortcuts are for certificates, which will be checked. They give the same members.
  Auditor(const typename Rules::Board& board, Limit limit, bool keeps_records, int threads = 1,
          bool takes_shortcuts = false)
      : rules_(board),
        limit_(limit),
        keeps_records_(keeps_records),
        takes_shortcuts_(takes_shortcuts && limit) {
    if constexpr (kHasShortcuts) doomed_ = takes_shortcuts_ ? Bound(rules_).doomed_as_dealt() : 0;
    for (int i = 0; i < std::max(threads, 1); ++i) workers_.emplace_back(rules_, limit);
    // The start is member 0 and has no record.
    const Node start{rules_.start, 0};
    Worker& worker = workers_[0];
    level_ = level_of(start.position);
    worker.seen.add(start);
    if (expand(worker, start, 0)) has_found_a_win_ = start.is_won();
    post_children(worker, 0);
  }
  Auditor(const Auditor&) = delete;

  std::uint64_t members() const { return members_; }
  bool has_found_a_win() const { return has_found_a_win_; }
  // Every move from every member has been tried.
  bool is_closed() const { return level_ < 0; }
  std::string take_records() { return std::exchange(records_, {}); }

  std::size_t memory_bytes() const {
    std::ptrdiff_t bytes = 0;
    for (const Worker& worker : workers_) bytes += worker.memory_bytes();
    return bytes;
  }

  // Takes about so many arrivals. The calling thread first runs `meanwhile`, and then joins in.
  void advance(std::int64_t arrivals, const std::function<void()>& meanwhile = {}) {
    arrivals_left_ = arrivals;
    for (bool is_first = true; is_first || (arrivals_left_ > 0 && !is_closed()); is_first = false) {
      std::vector<std::future<void>> helpers;
      for (std::size_t i = 1; i < workers_.size() && is_level_large_; ++i) {
        helpers.push_back(std::async(std::launch::async, [this, i] { work(workers_[i]); }));
      }
      if (is_first && meanwhile) meanwhile();
      work(workers_[0]);
      for (auto& helper : helpers) helper.get();
      // A worker stops early only if it has finished its bucket, and there is no other.
      if (arrivals_left_ > 0 && !is_closed()) start_next_level();
    }
  }

 private:
  static constexpr bool kHasShortcuts = std::is_same_v<Expander, Shortcuts>;
  static constexpr int kLevels = 53;
  static constexpr int kBuckets = 256;
  // Members get their numbers in batches, so that threads seldom wait for the lock.
  static constexpr std::size_t kBatchSize = 256;
  // A smaller level takes less time than it does to start threads.
  static constexpr std::size_t kMinArrivalsForThreads = 1024;

  struct Arrival {
    Position position;
    std::uint32_t parent;
    std::uint32_t count : 15,
        card : Expander::kMoveBits, target : Expander::kMoveBits, source : 3, slack : 2;

    Node node() const { return {position, int(count)}; }
    Hint hint() const { return {int(card), int(source), int(slack)}; }
  };
  // Arrivals wait in small blocks, as a vector would hold up to twice the memory that it needs.
  struct Block {
    Block() {}  // Leaves the arrivals' memory untouched.
    int size = 0;
    union {
      Arrival arrivals[24];
    };
  };
  static constexpr std::ptrdiff_t kBytesPerBlock = sizeof(Block) + 24;  // With its link and header.
  using Bucket = std::forward_list<Block>;
  // So many blocks, and room for so many arrivals in a wave, are kept for use again. Allocating
  // them afresh would take a twentieth of the time.
  static constexpr int kMaxSpareBlocks = 256;
  static constexpr std::size_t kMaxSpareArrivals = 512;

  struct alignas(64) Worker {
    Worker(const Rules& rules, Limit limit) : expander(rules, limit) {}

    std::ptrdiff_t memory_bytes() const {
      std::size_t arrivals = wave.capacity();
      for (const auto& waiting : by_count) arrivals += waiting.capacity();
      return sizeof(Worker) + expander.memory_bytes() + seen.memory_bytes() +
             arrivals * sizeof(Arrival) + blocks * kBytesPerBlock;
    }

    void add_block(Bucket& bucket) {
      if (spare.empty()) {
        bucket.emplace_front();
        ++blocks;
        return;
      }
      bucket.splice_after(bucket.before_begin(), spare, spare.before_begin());
      bucket.front().size = 0;
      --spare_count;
    }

    void drop_block(Bucket& bucket) {
      if (spare_count == kMaxSpareBlocks) {
        bucket.pop_front();
        --blocks;
        return;
      }
      spare.splice_after(spare.before_begin(), bucket, bucket.before_begin());
      ++spare_count;
    }

    Expander expander;
    // What it has posted to lower levels.
    std::array<std::array<Bucket, kBuckets>, kLevels> posted;
    std::array<std::size_t, kLevels> posted_count{};
    std::ptrdiff_t blocks = 0;  // Those that it has allocated, less those that it has freed.
    Bucket spare;
    int spare_count = 0;

    // The bucket in hand. Its arrivals are taken by rising count, so that a position is first met
    // at its lowest. `seen` has the members, and the arrivals that were over the limit.
    std::vector<std::vector<Arrival>> by_count;
    std::size_t count = 0;
    std::vector<Arrival> wave;  // Some of that count, of which so many have been taken.
    std::size_t taken = 0;
    NodeSet seen;

    // The batch in hand. Until it is numbered, a child's parent is an index into `members`.
    std::vector<Arrival> members, children;
  };

  static int level_of(const Position& position) { return std::popcount(Rules::unmoved(position)); }
  int bucket_of(const Position& position) const {
    return hash({Rules::unmoved(position) & ~doomed_, 0, 0}) / (0x100000000 / kBuckets);
  }

  void start_next_level() {
    std::size_t arrivals = 0;
    while (!arrivals && --level_ >= 0) {
      for (const Worker& worker : workers_) arrivals += worker.posted_count[level_];
    }
    next_bucket_ = 0;
    is_level_large_ = arrivals >= kMinArrivalsForThreads;
  }

  void work(Worker& worker) {
    while (arrivals_left_ > 0) {
      if (worker.taken < worker.wave.size()) {
        take_batch(worker);
      } else if (worker.count == worker.by_count.size()) {
        if (!take_bucket(worker)) return;
      } else if (worker.by_count[worker.count].empty()) {
        ++worker.count;
      } else {
        worker.wave.clear();
        if (worker.wave.capacity() > kMaxSpareArrivals) worker.wave.shrink_to_fit();
        worker.wave.swap(worker.by_count[worker.count]);
        worker.taken = 0;
      }
    }
  }

  // Gathers the arrivals of the level's next bucket. Returns false if there is none.
  bool take_bucket(Worker& worker) {
    const int bucket = next_bucket_++;
    if (bucket >= kBuckets || is_closed()) return false;
    std::size_t arrivals = 0;
    for (Worker& sender : workers_) {
      Bucket& blocks = sender.posted[level_][bucket];
      for (blocks.reverse(); !blocks.empty(); worker.drop_block(blocks)) {
        const Block& block = blocks.front();
        for (int i = 0; i < block.size; ++i) keep(worker, block.arrivals[i]);
        arrivals += block.size;
      }
    }
    if (arrivals) {
      worker.count = 0;
      // Moves within the layers lead to about as many more.
      worker.seen.clear(2 * arrivals);
    }
    return true;
  }

  static void keep(Worker& worker, const Arrival& arrival) {
    if (arrival.count >= std::ssize(worker.by_count)) worker.by_count.resize(arrival.count + 1);
    worker.by_count[arrival.count].push_back(arrival);
  }

  void take_batch(Worker& worker) {
    const std::size_t end = std::min(worker.wave.size(), worker.taken + kBatchSize);
    arrivals_left_ -= end - worker.taken;
    worker.members.clear();
    while (worker.taken < end) {
      if (worker.taken + 4 < end) worker.seen.prefetch(worker.wave[worker.taken + 4].position);
      const Arrival& arrival = worker.wave[worker.taken++];
      const Node node = arrival.node();
      if (!worker.seen.add(node)) continue;
      const auto index = static_cast<std::uint32_t>(worker.members.size());
      if (!expand_with(arrival.hint(), worker, node, index)) continue;
      worker.members.push_back(arrival);
      if (node.is_won()) has_found_a_win_ = true;
    }
    post_children(worker, number(worker.members));
  }

  // Lists the node's children, unless it is over the limit. Says whether it did.
  bool expand(Worker& worker, const Node& node, std::uint32_t index) const {
    return worker.expander.expand(
        node, [&](Move move, const Node& child) { add_child(worker, child, index, move); });
  }

  // The same with any shortcuts. They are not for the start, whose safe cards have yet to go home.
  bool expand_with(Hint hint, Worker& worker, const Node& node, std::uint32_t index) const {
    if constexpr (kHasShortcuts) {
      if (takes_shortcuts_) {
        return worker.expander.expand_with(hint, node, [&](Move move, int slack) {
          Arrival& child = add_child(worker, child_of(rules_, limit_, node, move), index, move);
          const bool is_plain = (node.position.free >> move.card & 1) &
                                (child.position.at(kAtHome) == node.position.at(kAtHome));
          child.source = is_plain ? node.position.place_of(move.card) : kAtHome;
          child.slack = std::min(slack, Hint::kUnknown);
        });
      }
    }
    return expand(worker, node, index);
  }

  static Arrival& add_child(Worker& worker, const Node& child, std::uint32_t index, Move move) {
    return worker.children.emplace_back(Arrival{child.position, index, unsigned(child.count),
                                                unsigned(move.card), unsigned(move.target), kAtHome,
                                                Hint::kUnknown});
  }

  // Writes the records of new members, and returns the number of the first.
  std::uint32_t number(const std::vector<Arrival>& members) {
    const std::lock_guard lock(mutex_);
    const auto first = static_cast<std::uint32_t>(members_);
    members_ += members.size();
    if (!keeps_records_) return first;
    if (members_ > NodeSet::kMaxSize) throw std::bad_alloc();
    std::size_t end = records_.size();
    records_.resize(end + kRecordBytes * members.size());
    for (const Arrival& member : members) {
      const std::uint32_t step = member.parent - std::exchange(last_parent_, member.parent);
      for (int i = 0; i < 4; ++i) records_[end++] = static_cast<char>(step >> 8 * i);
      records_[end++] = static_cast<char>(member.card);
      records_[end++] = static_cast<char>(member.target);
    }
    return first;
  }

  void post_children(Worker& worker, std::uint32_t first_number) const {
    for (Arrival& child : worker.children) {
      child.parent += first_number;
      const int level = level_of(child.position);
      if (level == level_) {
        if (!worker.seen.covers(child.node())) keep(worker, child);
        continue;
      }
      Bucket& blocks = worker.posted[level][bucket_of(child.position)];
      if (blocks.empty() || blocks.front().size == std::ssize(blocks.front().arrivals)) {
        worker.add_block(blocks);
      }
      blocks.front().arrivals[blocks.front().size++] = child;
      ++worker.posted_count[level];
    }
    worker.children.clear();
  }

  const Rules rules_;
  const Limit limit_;
  const bool keeps_records_, takes_shortcuts_;
  Cards doomed_ = 0;  // As dealt, if shortcuts are taken.
  std::deque<Worker> workers_;
  int level_;
  bool is_level_large_ = false;
  std::atomic<bool> has_found_a_win_ = false;
  alignas(64) std::atomic<int> next_bucket_ = kBuckets;
  std::atomic<std::int64_t> arrivals_left_ = 0;

  std::mutex mutex_;  // Guards the rest.
  std::uint64_t members_ = 1;
  std::uint32_t last_parent_ = 0;
  std::string records_;
};

}  // namespace closed_set
