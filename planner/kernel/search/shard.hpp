// One thread's share of the states of a best-first search.
//
// States lie in chunks, and a chunk holds states of one cost so far and one estimate of the whole
// cost. So neither number is stored with a state, and the chunks are the open list too.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "search/index.hpp"
#include "search/model.hpp"

namespace fewmoves {

template <class Key>
class alignas(64) Shard {
 public:
  static constexpr std::uint32_t kChunkSize = 64;
  static constexpr std::uint32_t kNoParent = 0;
  // In place of a parent: the state has since been stored again at a lower cost.
  static constexpr std::uint32_t kSuperseded = ~std::uint32_t{0};

  struct Node {
    Key key;
    Note note;
    std::uint32_t parent;
  };
  struct Arrival {
    Node node;
    std::uint32_t hash;
    std::int16_t cost;
    std::int16_t estimate;
  };
  // Consecutive open states of one chunk.
  struct Batch {
    std::uint32_t first;
    std::uint32_t count;
    int cost;
  };

  Shard(Allowance& allowance, std::uint32_t most_states)
      : allowance_(allowance), index_(allowance), most_chunks_(most_states / kChunkSize) {
    add_chunk(0);  // Never filled, so that no state has the number 0.
  }

  Node& node(std::uint32_t number) const {
    return chunks_[number / kChunkSize].nodes[number % kChunkSize];
  }

  void store(const std::vector<Arrival>& arrivals) {
    constexpr std::size_t kAhead = 10;
    index_.reserve(arrivals.size());
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
      if (i + 2 * kAhead < arrivals.size()) index_.prefetch(arrivals[i + 2 * kAhead].hash);
      if (i + kAhead < arrivals.size()) {
        const Node& rival = node(index_.guess(arrivals[i + kAhead].hash));
        __builtin_prefetch(&rival.key);
        __builtin_prefetch(&rival.parent);
      }
      const Arrival& arrival = arrivals[i];
      auto& slot = index_.find(
          arrival.hash, [&](std::uint32_t number) { return node(number).key == arrival.node.key; });
      if (slot.number) {
        if (chunks_[slot.number / kChunkSize].cost <= arrival.cost) continue;
        node(slot.number).parent = kSuperseded;
      }
      index_.fill(slot, arrival.hash, append(arrival));
    }
  }

  // Takes about `most` open states of this estimate, the nearest to a win first.
  void take(int estimate, std::uint32_t most, std::vector<Batch>& batches) {
    batches.clear();
    if (estimate >= static_cast<int>(open_.size())) return;
    std::uint32_t taken = 0;
    for (int cost = static_cast<int>(open_[estimate].size()) - 1; cost >= 0; --cost) {
      auto& stack = open_[estimate][cost];
      for (std::size_t i = stack.size(); i-- > 0 && taken < most;) {
        Chunk& chunk = chunks_[stack[i]];
        const std::uint32_t count = chunk.size - chunk.closed;
        if (count) batches.push_back({stack[i] * kChunkSize + chunk.closed, count, cost});
        taken += count;
        chunk.closed = chunk.size;
        if (chunk.size == kChunkSize) stack.erase(stack.begin() + i);
      }
    }
  }

  // Calls visit(states, cost) for the states that have been taken, a chunk at a time.
  template <class Visit>
  void for_each_taken(Visit visit) const {
    for (const Chunk& chunk : chunks_) visit(std::span(chunk.nodes, chunk.closed), chunk.cost);
  }

  // No state of this estimate or above has been stored.
  int estimate_end() const { return static_cast<int>(open_.size()); }

 private:
  struct Chunk {
    Node* nodes;
    std::int16_t cost;
    std::uint16_t size = 0;
    std::uint16_t closed = 0;
  };

  std::uint32_t append(const Arrival& arrival) {
    if (arrival.estimate >= estimate_end()) open_.resize(arrival.estimate + 1);
    auto& by_cost = open_[arrival.estimate];
    if (arrival.cost >= static_cast<int>(by_cost.size())) by_cost.resize(arrival.cost + 1);
    auto& stack = by_cost[arrival.cost];
    if (stack.empty() || chunks_[stack.back()].size == kChunkSize) {
      stack.push_back(add_chunk(arrival.cost));
    }
    Chunk& chunk = chunks_[stack.back()];
    chunk.nodes[chunk.size] = arrival.node;
    return stack.back() * kChunkSize + chunk.size++;
  }

  std::uint32_t add_chunk(std::int16_t cost) {
    if (chunks_.size() >= most_chunks_) throw std::bad_alloc();
    if (blocks_.empty() || block_used_ == blocks_.back().size()) {
      // Small at first, as most searches are; later a few huge pages at a time.
      constexpr std::size_t kMostChunks = (std::size_t{6} << 20) / sizeof(Node) / kChunkSize;
      const std::size_t chunks = blocks_.size() < 8 ? 128 : kMostChunks;
      allowance_.take(chunks * 2 * sizeof(Chunk));
      blocks_.emplace_back(allowance_, chunks * kChunkSize);
      block_used_ = 0;
    }
    chunks_.push_back({&blocks_.back()[block_used_], cost});
    block_used_ += kChunkSize;
    return static_cast<std::uint32_t>(chunks_.size() - 1);
  }

  Allowance& allowance_;
  Index index_;
  std::size_t most_chunks_;
  std::vector<Block<Node>> blocks_;
  std::size_t block_used_ = 0;
  std::vector<Chunk> chunks_;
  std::vector<std::vector<std::vector<std::uint32_t>>> open_;  // Chunks by estimate, then cost.
};

}  // namespace fewmoves
