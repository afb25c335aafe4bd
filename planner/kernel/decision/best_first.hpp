// The decision search that looks for a win: greedy best-first, with every state kept.
//
// The order affects only its speed. It drops no state but those within another, so if it runs out
// of states the position is lost.
#pragma once

#include <bit>

#include "decision/frontier.hpp"
#include "decision/trace.hpp"

namespace fewmoves::decision {

template <class Parents>
class BestFirst {
 public:
  using State = typename Moves<Parents>::State;
  using Key = typename Parents::Key;

  // If `layers` is given, only the layers whose hashes it holds are entered.
  BestFirst(const Moves<Parents>& moves, int threads, MemoryBudget& budget,
            const Index* layers = nullptr)
      : moves_(moves),
        threads_(threads),
        layers_(layers),
        frontier_(moves, threads, budget, kNeverJoin) {
    workers_.reserve(threads);
    for (int thread = 0; thread < threads; ++thread) workers_.emplace_back(budget);
    State start = moves.start;
    moves.play_safe_cards(start, [](int) {});
    frontier_.post(0, start, 0, kNoParent);
  }

  std::uint64_t expansions() const { return frontier_.expansions(); }
  std::uint64_t extra_effort() {
    std::uint64_t total = 0;
    for (int thread = 0; thread < threads_; ++thread) {
      if (const auto& states = frontier_.shard(thread).sets[0]) total += states->extra_effort();
    }
    return total;
  }

  Outcome run_round(std::uint64_t max_states) {
    // Small rounds follow a good line sooner; large ones wait less for memory and other threads.
    const auto round_size =
        std::clamp<std::uint64_t>(expansions() / 256, 1, threads_ > 1 ? 256 : 64);
    frontier_.run_round(
        0, std::min(round_size, (max_states - 1) / threads_ + 1),
        [&](int thread, std::uint32_t number, const State& state) {
          moves_.for_each_child(state, [&](const State& child) {
            if (layers_ && !layers_->has(child.layer_hash())) return;
            frontier_.post(thread, child, 0, number * threads_ + thread);
          });
        },
        [&](int thread, const auto&, std::uint32_t number) { enqueue(thread, number); });
    for (const Worker& worker : workers_) {
      if (worker.has_won) return Outcome::kFound;
    }
    return frontier_.waiting() ? Outcome::kRunning : Outcome::kExhausted;
  }

  // After kFound. The first state that was stored with a position did not get it by merging, and so
  // got it from its own parent. That is an earlier state, so the way back ends at the start.
  Plan plan() {
    for (int thread = 0; thread < threads_; ++thread) {
      if (const auto& states = frontier_.shard(thread).sets[0]) states->restore_subsumed();
    }
    Trace<Parents> trace(moves_);
    for (;;) {
      const Key position(trace.position);
      const auto& owner = states_of(frontier_.owner_of(position.hash()));
      const std::uint32_t parent = owner.earliest_with(position).origin;
      if (parent == kNoParent) return trace.finish();
      trace.step_back_to(states_of(parent % threads_).node(parent / threads_).key.state());
    }
  }

 private:
  static constexpr std::uint32_t kNoParent = 0;
  static constexpr std::uint32_t kRushedStates = 50000;

  struct alignas(64) Worker {
    explicit Worker(MemoryBudget& budget) : counts(budget) {}
    Index counts;  // For `priority`: by the hash of a trait, how many states have had it.
    bool has_won = false;
  };

  const StateSet<Parents>& states_of(int thread) { return *frontier_.shard(thread).sets[0]; }

  void enqueue(int thread, std::uint32_t number) {
    if (number >= ~std::uint32_t{0} / threads_) throw std::bad_alloc();  // Its id would not fit.
    Worker& worker = workers_[thread];
    const Key& key = states_of(thread).node(number).key;
    const State state = key.state();
    worker.has_won |= state.is_won();
    const int rushed_levels = number < kRushedStates ? state.level() : 0;
    frontier_.shard(thread).queue.push(
        number, priority(state, key.openness(), rushed_levels, worker.counts));
  }

  // Ranks a new state; the higher the sooner. Its likeness to earlier states counts against it,
  // which keeps the search out of the huge regions where cards only shuffle back and forth.
  int priority(const State& state, int openness, int rushed_levels, Index& counts) const {
    constexpr int kKeepsItPositive = 1500, kMeritPerBucket = 4;
    const Merits& merits = moves_.reductions.merits;
    const Cards floors = state.on_floors(), parked = floors | state.cells;
    int merit = merits[kNotAsDealt] * (kCardCount - count(state.dealt)) +
                merits[kAtHome] * count(state.home) + merits[kRushed] * rushed_levels +
                merits[kOpenness] * openness + merits[kInCell] * count(state.cells) +
                merits[kOnFloor] * count(floors) +
                merits[kKingOnFloor] * count(floors & moves_.kings) +
                merits[kNoEmptyColumn] * !moves_.has_empty_column(state) +
                merits[kOverLower] * count(state.dealt & moves_.dealt_over_lower) +
                merits[kOverOwnSuit] * count(state.dealt & moves_.dealt_over_own_suit);
    for (int card : Each{floors}) {
      merit += merits[kFloorRank] * ((highest(moves_.kings) - card) / 4);
    }
    const Cards due = freecell::next_in_suit(state.home) & kAll & ~state.home;
    for (int card : Each{due}) {
      merit += merits[kOverDue] * count(state.dealt & moves_.dealt_over[card]);
    }
    counts.reserve(3);
    // Counts this state among those that share a trait, and returns twice the logarithm of the sum.
    const auto repeats = [&](int trait, Cards value) {
      const auto hash = static_cast<std::uint32_t>(mix(state.dealt, value << 2 | trait));
      Index::Slot& slot = counts.find(hash, [](std::uint32_t) { return true; });
      counts.fill(slot, hash, slot.number + 1);
      return static_cast<int>(std::bit_width(std::uint64_t{slot.number} * slot.number));
    };
    merit += merits[kSameParked] * repeats(0, parked);
    merit += merits[kAsManyParked] * repeats(1, count(parked));
    merit += merits[kSameHome] * repeats(2, state.home);
    return std::max(0, kKeepsItPositive + merit / kMeritPerBucket);
  }

  const Moves<Parents>& moves_;
  int threads_;
  const Index* layers_;
  Frontier<Parents> frontier_;
  std::vector<Worker> workers_;
};

}  // namespace fewmoves::decision
