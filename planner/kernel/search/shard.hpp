// One thread's share of the states of a best-first search.
//
// States lie in chunks, and a chunk holds states of one cost so far, one estimate of the whole cost
// and one penalty. So none of the three is stored with a state, and the chunks are the open list.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "search/index.hpp"
#include "search/model.hpp"

namespace fewmoves {

template <class Key>
class alignas(64) Shard {
 public:
  static constexpr std::uint32_t kChunkSize = 32;
  static constexpr std::uint32_t kNoParent = 0;

  struct Node {
    Key key;
    PathSummary summary : 31;
    PathSummary is_superseded : 1;  // The state has since been stored again at a lower cost.
    std::uint32_t parent;
  };
  struct Arrival {
    Node node;
    std::uint32_t hash;
    std::int16_t cost;
    std::int16_t estimate;
    int penalty;
  };
  // Consecutive open states of one chunk.
  struct Batch {
    std::uint32_t first;
    std::uint32_t count;
    int cost;
    int estimate;
  };

  Shard(MemoryBudget& budget, std::uint32_t max_states)
      : budget_(budget), index_(budget), max_chunks_(max_states / kChunkSize) {
    // Never filled, so that no state has the number 0. Its cost keeps it from beating any.
    add_chunk(INT16_MAX);
  }

  Node& node(std::uint32_t number) const {
    return chunks_[number / kChunkSize].nodes[number % kChunkSize];
  }

  // Every state so far has a lower number.
  std::uint32_t next_chunk_start() const {
    return static_cast<std::uint32_t>(chunks_.size() * kChunkSize);
  }

  void prefetch(const Rival<Key>& rival) const {
    index_.prefetch(static_cast<std::uint32_t>(rival.hash));
  }

  // Notes a stored state that is nearly always the rival if that is stored, and starts to load it.
  void guess(Rival<Key>& rival) const {
    const std::uint32_t number = index_.guess(static_cast<std::uint32_t>(rival.hash));
    prefetch_node(number);
    rival.found = &node(number).key;
    rival.found_cost = chunks_[number / kChunkSize].cost;
  }

  void store(const std::vector<Arrival>& arrivals) {
    constexpr std::size_t kAhead = 10;
    index_.reserve(arrivals.size());
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
      if (i + 2 * kAhead < arrivals.size()) index_.prefetch(arrivals[i + 2 * kAhead].hash);
      if (i + kAhead < arrivals.size()) prefetch_node(index_.guess(arrivals[i + kAhead].hash));
      const Arrival& arrival = arrivals[i];
      auto& slot = index_.find(
          arrival.hash, [&](std::uint32_t number) { return node(number).key == arrival.node.key; });
      if (slot.number) {
        if (chunks_[slot.number / kChunkSize].cost <= arrival.cost) continue;
        node(slot.number).is_superseded = true;
      }
      index_.fill(slot, arrival.hash, append(arrival));
    }
  }

  // Takes up to `max_states` open states of this estimate, the nearest to a win first.
  std::uint32_t take_by_estimate(int estimate, std::uint32_t max_states,
                                 std::vector<Batch>& batches) {
    std::uint32_t taken = 0;
    if (estimate >= estimate_end()) return taken;
    for (int cost = static_cast<int>(open_[estimate].size()) - 1; cost >= 0; --cost) {
      while (taken < max_states && open_[estimate][cost].waiting) {
        taken += take_from(estimate, cost, max_states - taken, batches);
      }
    }
    return taken;
  }

  // Takes up to `max_states` open states of this cost within the cost limit, the best first.
  std::uint32_t take_by_cost(int cost, int cost_limit, std::uint32_t max_states,
                             std::vector<Batch>& batches) {
    std::uint32_t taken = 0;
    while (taken < max_states) {
      int best = -1, best_priority = 0;
      for (int estimate = std::min(cost_limit, estimate_end() - 1); estimate >= cost; --estimate) {
        if (cost >= std::ssize(open_[estimate]) || !open_[estimate][cost].waiting) continue;
        const int priority = kPenaltiesPerCost * estimate + open_[estimate][cost].least_penalty();
        if (best < 0 || priority <= best_priority) best = estimate, best_priority = priority;
      }
      if (best < 0) break;
      taken += take_from(best, cost, max_states - taken, batches);
    }
    return taken;
  }

  // Calls visit(states, cost) for the states that have been taken, a chunk at a time.
  template <class Visit>
  void for_each_taken(Visit visit) const {
    for (const Chunk& chunk : chunks_) visit(std::span(chunk.nodes, chunk.closed), chunk.cost);
  }

  // One more than the highest estimate of any stored state.
  int estimate_end() const { return static_cast<int>(open_.size()); }

 private:
  struct Chunk {
    Node* nodes;
    std::int16_t cost;
    std::uint8_t size = 0;
    std::uint8_t closed = 0;
    std::uint32_t next = 0;
  };
  // A list of chunks. States are taken from the first and added to the last.
  struct Queue {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
  };
  // The open states of one estimate and one cost.
  struct Bucket {
    std::vector<Queue> by_penalty;
    std::uint64_t waiting = 0;  // The penalties whose queues hold any.

    int least_penalty() const { return std::countr_zero(waiting); }
  };

  template <class T>
  static T& grown_to(std::vector<T>& items, std::size_t index) {
    if (index >= items.size()) items.resize(index + 1);
    return items[index];
  }

  // A node may straddle two cache lines.
  void prefetch_node(std::uint32_t number) const {
    start_loading(&node(number).key);
    start_loading(&node(number).parent);
  }

  std::uint32_t append(const Arrival& arrival) {
    Bucket& bucket = grown_to(grown_to(open_, arrival.estimate), arrival.cost);
    Queue& queue = grown_to(bucket.by_penalty, arrival.penalty);
    if (!queue.last) {
      queue.first = queue.last = add_chunk(arrival.cost);
    } else if (chunks_[queue.last].size == kChunkSize) {
      const std::uint32_t added = add_chunk(arrival.cost);
      queue.last = chunks_[queue.last].next = added;
    }
    bucket.waiting |= std::uint64_t{1} << arrival.penalty;
    Chunk& chunk = chunks_[queue.last];
    chunk.nodes[chunk.size] = arrival.node;
    return queue.last * kChunkSize + chunk.size++;
  }

  // Takes one batch of the bucket's least penalty.
  std::uint32_t take_from(int estimate, int cost, std::uint32_t max_states,
                          std::vector<Batch>& batches) {
    Bucket& bucket = open_[estimate][cost];
    Queue& queue = bucket.by_penalty[bucket.least_penalty()];
    if (chunks_[queue.first].closed == kChunkSize) queue.first = chunks_[queue.first].next;
    Chunk& chunk = chunks_[queue.first];
    const auto count = std::min<std::uint32_t>(max_states, chunk.size - chunk.closed);
    batches.push_back({queue.first * kChunkSize + chunk.closed, count, cost, estimate});
    chunk.closed += count;
    if (chunk.closed == chunk.size && !chunk.next) bucket.waiting &= bucket.waiting - 1;
    return count;
  }

  std::uint32_t add_chunk(std::int16_t cost) {
    if (chunks_.size() >= max_chunks_) throw std::bad_alloc();
    if (blocks_.empty() || block_used_ == blocks_.back().size()) {
      // Small at first, as most searches are; later a few huge pages at a time.
      constexpr std::size_t kMaxChunks = (std::size_t{6} << 20) / sizeof(Node) / kChunkSize;
      const std::size_t chunks = blocks_.size() < 8 ? 256 : kMaxChunks;
      budget_.charge(chunks * 2 * sizeof(Chunk));
      blocks_.emplace_back(budget_, chunks * kChunkSize);
      block_used_ = 0;
    }
    chunks_.push_back({&blocks_.back()[block_used_], cost});
    block_used_ += kChunkSize;
    return static_cast<std::uint32_t>(chunks_.size() - 1);
  }

  MemoryBudget& budget_;
  Index index_;
  std::size_t max_chunks_;
  std::vector<Block<Node>> blocks_;
  std::size_t block_used_ = 0;
  std::vector<Chunk> chunks_;
  std::vector<std::vector<Bucket>> open_;  // By estimate, then cost.
};

}  // namespace fewmoves
