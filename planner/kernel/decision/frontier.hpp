// What the two decision searches share: states spread over threads, and rounds that expand them.
//
// Each thread owns the states whose places hash to it, so states that could be merged have one
// owner. In a round every thread first expands its best states and posts their children to the
// owners, and then stores its own post. So no set needs a lock, and runs can be repeated exactly.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>

#include "decision/state_set.hpp"
#include "search/dispatch.hpp"
#include "search/thread_pool.hpp"

namespace fewmoves::decision {

// A priority queue of states' numbers, with a stack for each priority.
class BucketQueue {
 public:
  explicit BucketQueue(MemoryBudget& budget) : budget_(budget) {}

  std::size_t size() const { return size_; }

  void push(std::uint32_t number, std::size_t priority) {
    while (priority >= buckets_.size()) buckets_.emplace_back(budget_);
    buckets_[priority].push_back(number);
    top_ = std::max(top_, priority);
    ++size_;
  }

  // Takes a number of the highest priority. The queue must not be empty.
  std::uint32_t pop() {
    while (buckets_[top_].empty()) --top_;
    const std::uint32_t number = buckets_[top_].back();
    buckets_[top_].pop_back();
    --size_;
    return number;
  }

 private:
  MemoryBudget& budget_;
  std::vector<ChargedVector<std::uint32_t>> buckets_;
  std::size_t top_ = 0;
  std::size_t size_ = 0;
};

template <class Parents>
class Frontier {
 public:
  using State = typename Moves<Parents>::State;
  using Key = typename Parents::Key;

  // A child on its way to its owner.
  struct Arrival {
    Key key;
    std::uint32_t hash;
    std::uint32_t origin;
    int set;  // Which of its owner's sets it belongs in.
  };
  struct alignas(64) Mailbox {
    [[gnu::noinline]] void grow() { arrivals.resize(capacity = 2 * capacity + 64); }

    std::vector<Arrival> arrivals;
    std::size_t size = 0;
    std::size_t capacity = 0;
  };
  struct alignas(64) Shard {
    Shard(MemoryBudget& budget, int threads) : queue(budget), outboxes(threads) {}

    std::array<std::unique_ptr<StateSet<Parents>>, kLevels> sets;
    BucketQueue queue;  // The states of one set that wait to be expanded.
    std::vector<std::uint32_t> taken;
    std::vector<Mailbox> outboxes;
    std::uint64_t expansions = 0;
  };

  Frontier(const Moves<Parents>& moves, int threads, MemoryBudget& budget, int max_relatives)
      : moves_(moves),
        budget_(budget),
        threads_(threads),
        max_relatives_(max_relatives),
        use_avx2_(moves.reductions.vector_instructions && has_avx2()) {
    shards_.reserve(threads);
    for (int thread = 0; thread < threads; ++thread) shards_.emplace_back(budget, threads);
  }

  Shard& shard(int thread) { return shards_[thread]; }
  int owner_of(std::uint64_t hash) const { return static_cast<int>((hash >> 32) * threads_ >> 32); }

  std::uint64_t expansions() const {
    std::uint64_t total = 0;
    for (const Shard& shard : shards_) total += shard.expansions;
    return total;
  }
  std::size_t waiting() const {
    std::size_t total = 0;
    for (const Shard& shard : shards_) total += shard.queue.size();
    return total;
  }

  // Sends a state to its owner, who stores it in the next round.
  void post(int thread, const State& state, int set, std::uint32_t origin) {
    const Key key(state);
    const std::uint64_t hash = key.hash();
    Mailbox& outbox = shards_[thread].outboxes[owner_of(hash)];
    if (outbox.size == outbox.capacity) [[unlikely]]
      outbox.grow();
    outbox.arrivals[outbox.size++] = {key, static_cast<std::uint32_t>(hash), origin, set};
  }

  // Each thread takes up to `max_states` of `set` from its queue, and calls expand(thread, number,
  // state), which posts children. Then it calls stored(thread, arrival, number) for each new state.
  template <class Expand, class Stored>
  void run_round(int set, std::size_t max_states, Expand expand, Stored stored) {
    const bool is_parallel = std::min(waiting(), max_states * threads_) >= kMinParallelRound;
    on_each_thread(is_parallel, [&](int thread) { expand_best(thread, set, max_states, expand); });
    on_each_thread(is_parallel, [&](int thread) { collect(thread, stored); });
  }

  // Calls job(thread) for each thread's share. Threads start when they are first needed.
  template <class Job>
  void on_each_thread(bool is_parallel, Job job) {
    const auto run = [&](int thread) { dispatch(use_avx2_, [&] { job(thread); }); };
    if (is_parallel && threads_ > 1) {
      if (!pool_) pool_.emplace(threads_);
      return pool_->run(run);
    }
    for (int thread = 0; thread < threads_; ++thread) run(thread);
  }

 private:
  // A smaller round runs on one thread, as waking the others would take longer.
  static constexpr std::size_t kMinParallelRound = 128;

  template <class Expand>
  void expand_best(int thread, int set, std::size_t max_states, Expand& expand) {
    Shard& shard = shards_[thread];
    shard.taken.resize(std::min(max_states, shard.queue.size()));
    for (std::uint32_t& number : shard.taken) {
      start_loading(&shard.sets[set]->node(number = shard.queue.pop()));
    }
    for (std::uint32_t number : shard.taken) {
      const auto& node = shard.sets[set]->node(number);
      if (node.is_subsumed) continue;
      ++shard.expansions;
      expand(thread, number, node.key.state());
    }
  }

  template <class Stored>
  void collect(int thread, Stored& stored) {
    // So many arrivals are loaded from memory together.
    constexpr std::size_t kBatch = 64;
    auto& sets = shards_[thread].sets;
    for (Shard& sender : shards_) {
      Mailbox& inbox = sender.outboxes[thread];
      const std::span arrivals(inbox.arrivals.data(), std::exchange(inbox.size, 0));
      for (std::size_t first = 0; first < arrivals.size(); first += kBatch) {
        const std::span batch(&arrivals[first], std::min(kBatch, arrivals.size() - first));
        for (const Arrival& arrival : batch) {
          auto& set = sets[arrival.set];
          if (!set) set = std::make_unique<StateSet<Parents>>(budget_, max_relatives_);
          set->prefetch_slot(arrival.hash);
        }
        for (const Arrival& arrival : batch) sets[arrival.set]->prefetch_node(arrival.hash);
        for (const Arrival& arrival : batch) {
          const std::uint32_t number =
              sets[arrival.set]->insert(moves_, arrival.key, arrival.hash, arrival.origin);
          if (number) stored(thread, arrival, number);
        }
      }
    }
  }

  const Moves<Parents>& moves_;
  MemoryBudget& budget_;
  int threads_;
  int max_relatives_;
  bool use_avx2_;
  std::vector<Shard> shards_;
  std::optional<ThreadPool> pool_;
};

}  // namespace fewmoves::decision
