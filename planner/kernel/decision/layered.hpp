// The decision search that proves losses: it finishes each level of progress before the next.
//
// No move leads to a lower level, so a finished level is never looked at again, and is freed. All
// the ways into a layer are known before it is expanded, and its most open states go first. So few
// states are expanded only to be subsumed later. Those that are never subsumed are the members of
// the certificate: each was expanded, and each of its children is within one of them.
//
// Freed levels cannot give a plan. So the search remembers which layers gave new states to which,
// and a win is found again by a best-first search of only the layers that led to it.
#pragma once

#include "decision/frontier.hpp"
#include "decision/records.hpp"

namespace fewmoves::decision {

template <class Parents>
class Layered {
 public:
  using State = typename Moves<Parents>::State;
  using Key = typename Parents::Key;

  // `records` is null if no certificate is wanted.
  Layered(const Moves<Parents>& moves, int threads, MemoryBudget& budget, int max_relatives,
          RecordStream<Key>* records)
      : moves_(moves),
        threads_(threads),
        budget_(budget),
        records_(records),
        frontier_(moves, threads, budget, max_relatives),
        links_(budget) {
    workers_.reserve(threads);
    for (int thread = 0; thread < threads; ++thread) workers_.emplace_back(budget);
    State start = moves.start;
    moves.play_safe_cards(start, [](int) {});
    level_ = start.level();
    frontier_.post(0, start, level_, start.layer_hash());
    expand(1);
  }

  std::uint64_t expansions() const { return frontier_.expansions(); }

  Outcome run_round(std::uint64_t max_states) {
    if (has_states(kLevels - 1)) return Outcome::kFound;
    if (frontier_.waiting()) {
      // A round takes a small part of the queue, so that the most open states still come first.
      const auto round_size =
          std::clamp<std::uint64_t>(frontier_.waiting() / 32 / threads_, 16, 256);
      expand(std::min(round_size, (max_states - 1) / threads_ + 1));
    } else if (!records_ || record_members()) {
      return start_next_level() ? Outcome::kRunning : Outcome::kExhausted;
    }
    return Outcome::kRunning;
  }

  // After kFound: whether the win is certain, since no states were joined on the way.
  bool is_exact() {
    for (int level = level_; level < kLevels; ++level) note_joins(level);
    return !has_joined_;
  }

  // After kFound: the hashes of the layers that led to the win. A collision only adds a layer.
  Index layers_before_win() {
    gather_links();
    Index layers(budget_);
    const auto add = [&](std::uint32_t layer) {
      layers.reserve(1);
      layers.fill(layers.find(layer, [](std::uint32_t) { return true; }), layer, 1);
    };
    add(State{.home = kAll}.layer_hash());
    // The links out of a layer come after those into it.
    for (auto link = links_.rbegin(); link != links_.rend(); ++link) {
      if (layers.has(link->second)) add(link->first);
    }
    return layers;
  }

 private:
  // The hashes of a layer, and of a later one to which it gave a new state.
  using Link = std::pair<std::uint32_t, std::uint32_t>;

  struct alignas(64) Worker {
    explicit Worker(MemoryBudget& budget) : links(budget) {}

    ChargedVector<Link> links;  // From the present level.
    std::array<Link, 256> recent_links{};
    std::optional<LevelRecords<Key>> records;
    std::uint32_t recorded = 0;  // How many states of the present level.
  };

  bool has_states(int level) {
    for (int thread = 0; thread < threads_; ++thread) {
      if (frontier_.shard(thread).sets[level]) return true;
    }
    return false;
  }

  void note_joins(int level) {
    for (int thread = 0; thread < threads_; ++thread) {
      const auto& states = frontier_.shard(thread).sets[level];
      has_joined_ |= states && states->has_joined();
    }
  }

  void expand(std::size_t max_states) {
    frontier_.run_round(
        level_, max_states,
        [&](int thread, std::uint32_t, const State& state) {
          const std::uint32_t layer = state.layer_hash();
          moves_.for_each_child(state, [&](const State& child) {
            frontier_.post(thread, child, child.level(), layer);
          });
        },
        [&](int thread, const auto& arrival, std::uint32_t number) {
          if (arrival.set == level_) return enqueue(thread, number);
          Worker& worker = workers_[thread];
          const Link link(arrival.origin, arrival.key.state().layer_hash());
          Link& recent =
              worker.recent_links[(link.first ^ link.second) % worker.recent_links.size()];
          if (std::exchange(recent, link) != link) worker.links.push_back(link);
        });
  }

  void enqueue(int thread, std::uint32_t number) {
    auto& shard = frontier_.shard(thread);
    const auto& node = shard.sets[level_]->node(number);
    if (!node.is_subsumed) shard.queue.push(number, node.key.openness());
  }

  // Records some members of the finished level, and returns true once all are in the stream.
  bool record_members() {
    constexpr std::uint32_t kAtOnce = 1 << 14, kMinParallel = 1 << 10;
    const auto left = [&](int thread) {
      const auto& states = frontier_.shard(thread).sets[level_];
      return states ? states->size() - workers_[thread].recorded : 0;
    };
    frontier_.on_each_thread(left(0) >= kMinParallel, [&](int thread) {
      Worker& worker = workers_[thread];
      if (!worker.records) worker.records.emplace(budget_);
      for (std::uint32_t todo = std::min(left(thread), kAtOnce); todo; --todo) {
        const auto& node = frontier_.shard(thread).sets[level_]->node(++worker.recorded);
        if (!node.is_subsumed) worker.records->add(node.key);
      }
    });
    std::vector<const typename LevelRecords<Key>::Piece*> pieces;
    for (int thread = 0; thread < threads_; ++thread) {
      if (left(thread)) return false;
    }
    for (const Worker& worker : workers_) {
      for (const auto& piece : worker.records->pieces) pieces.push_back(&piece);
    }
    records_->append(std::move(pieces));
    return true;
  }

  // Frees the finished level and queues the next that has states. Returns false if there is none.
  bool start_next_level() {
    note_joins(level_);
    gather_links();
    for (int thread = 0; thread < threads_; ++thread) {
      frontier_.shard(thread).sets[level_].reset();
      workers_[thread].records.reset();
      workers_[thread].recorded = 0;
    }
    while (level_ < kLevels && !has_states(level_)) ++level_;
    if (level_ == kLevels) return false;
    frontier_.on_each_thread(false, [&](int thread) {
      const auto& states = frontier_.shard(thread).sets[level_];
      for (std::uint32_t number = states ? states->size() : 0; number; --number) {
        enqueue(thread, number);
      }
    });
    return true;
  }

  void gather_links() {
    const std::size_t first = links_.size();
    for (Worker& worker : workers_) {
      links_.insert(links_.end(), worker.links.begin(), worker.links.end());
      worker.links.clear();
    }
    std::sort(links_.begin() + first, links_.end());
    links_.erase(std::unique(links_.begin() + first, links_.end()), links_.end());
  }

  const Moves<Parents>& moves_;
  int threads_;
  MemoryBudget& budget_;
  RecordStream<Key>* records_;
  Frontier<Parents> frontier_;
  std::vector<Worker> workers_;
  ChargedVector<Link> links_;
  int level_;
  bool has_joined_ = false;
};

}  // namespace fewmoves::decision
