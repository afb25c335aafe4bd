// Greedy best-first search over steps, with every state kept. The order affects only its speed, so
// if it runs out of states the position is lost.
#pragma once

#include <algorithm>
#include <deque>

#include "decision/frontier.hpp"
#include "klondike_decision/dead_end.hpp"
#include "klondike_decision/steps.hpp"
#include "search/index.hpp"

namespace fewmoves::klondike_decision {

class BestFirst {
 public:
  // `Deal` says what `ordered` means.
  BestFirst(const Board& board, int ordered, const Reductions& reductions, MemoryBudget& budget)
      : deal_(board, ordered),
        steps_(deal_, reductions),
        reductions_(reductions),
        nodes_(1, budget),
        index_(budget),
        counts_(budget),
        queue_(budget) {
    insert(steps_.settled(deal_.start, [](Move) {}), 0);
  }
  BestFirst(const BestFirst&) = delete;

  std::uint64_t expansions() const { return expansions_; }

  // Expands at most so many states.
  Outcome run(std::uint64_t max_states) {
    for (; max_states && !win_ && queue_.size(); --max_states) {
      const std::uint32_t number = queue_.pop();
      const State state = state_of(number);
      ++expansions_;
      if (reductions_.dead_ends && is_dead_end(deal_, state)) continue;
      steps_.for_each_step(
          state, [&](Step step) { insert(steps_.after(state, step, [](Move) {}), number); });
    }
    return win_ ? Outcome::kFound : queue_.size() ? Outcome::kRunning : Outcome::kExhausted;
  }

  // After kFound, the moves that send every card home.
  std::vector<Move> winning_moves() const {
    std::vector<std::uint32_t> path;
    for (std::uint32_t number = win_; number; number = nodes_[number].parent) {
      path.push_back(number);
    }
    std::vector<Move> moves;
    const auto note = [&](Move move) { moves.push_back(move); };
    State state = steps_.settled(deal_.start, note);
    for (path.pop_back(); !path.empty(); path.pop_back()) {
      const State next = state_of(path.back());
      Step taken{};
      steps_.for_each_step(state, [&](Step step) {
        if (steps_.after(state, step, [](Move) {}) == next) taken = step;
      });
      state = steps_.after(state, taken, note);
    }
    for (int card : Each{deal_.deck & ~state.home}) note({card, true});
    return moves;
  }

 private:
  struct Node {
    Cards unmoved;
    Cards home;
    Places reach;  // Its own, and that of the earlier states that it is pooled with.
    std::uint32_t parent;
    int waste;
  };

  State state_of(std::uint32_t number) const {
    const Node& node = nodes_[number];
    return deal_.state_with(node.unmoved, node.home, node.waste);
  }

  // POOLED DRAWS. The size of the waste only decides which card can leave the talon next, and after
  // that move it depends only on the card. So of states that differ in nothing else, a new one is
  // dropped if each place in its reach is in the reach of an earlier one: any win of its own is a
  // win of one of those.
  void insert(const State& state, std::uint32_t parent) {
    const Cards unmoved = state.unmoved();
    Places reach = deal_.reach(state);
    const bool pools = reductions_.pooled_draws;
    const auto hash = static_cast<std::uint32_t>(mix(unmoved, state.home));
    index_.reserve(1);
    Index::Slot& slot = index_.find(hash, [&](std::uint32_t number) {
      const Node& other = nodes_[number];
      return other.unmoved == unmoved && other.home == state.home &&
             (pools || other.reach == reach);
    });
    if (slot.number) {
      if (!(reach & ~nodes_[slot.number].reach)) return;
      reach |= nodes_[slot.number].reach;
    }
    if (nodes_.size() >= 1u << 31) throw std::bad_alloc();
    const auto number = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back({unmoved, state.home, reach, parent, state.waste});
    index_.fill(slot, hash, number);
    if (steps_.is_won(state)) win_ = number;
    queue_.push(number, priority(state));
  }

  // Ranks a new state; the higher the sooner. Its likeness to earlier states counts against it,
  // which keeps the search out of the huge lost regions that one early mistake opens.
  int priority(const State& state) {
    constexpr int kKeepsItPositive = 4000, kMeritPerBucket = 4, kFirstTen = 36;
    const int face_down = count(state.face_down), talon = count(state.talon);
    int merit = 21 * count(state.home) - 18 * face_down - 2 * talon + 4 * count(deal_.reach(state));
    counts_.reserve(5);
    merit -= 24 * repeats(0, state.face_down | state.bases);
    merit -= 24 * repeats(1, state.talon);
    merit -= 18 * repeats(2, state.home);
    merit -= 34 * repeats(3, 64 * face_down + talon);
    merit -= 8 * repeats(4, state.stacked >> kFirstTen);
    return std::max(0, (kKeepsItPositive + merit) / kMeritPerBucket);
  }

  // Counts a state among those that share a trait, and returns twice the logarithm of the sum.
  int repeats(int trait, std::uint64_t value) {
    const auto hash = static_cast<std::uint32_t>(mix(value, trait));
    Index::Slot& slot = counts_.find(hash, [](std::uint32_t) { return true; });
    counts_.fill(slot, hash, slot.number + 1);
    return static_cast<int>(std::bit_width(std::uint64_t{slot.number} * slot.number));
  }

  Deal deal_;
  Steps steps_;
  Reductions reductions_;
  std::deque<Node, ChargedAllocator<Node>> nodes_;  // Numbered from 1.
  Index index_;
  Index counts_;  // For `priority`: by the hash of a trait, how many states have had it.
  decision::BucketQueue queue_;
  std::uint64_t expansions_ = 0;
  std::uint32_t win_ = 0;
};

}  // namespace fewmoves::klondike_decision
