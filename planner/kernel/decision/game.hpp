// Searches that decide whether a game of open columns can be won. They move one card at a time,
// unless runs are unlimited, and ignore costs, cost limits and side constraints. A plan's move is a
// card and its place.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "freecell/position.hpp"
#include "search/search.hpp"

namespace fewmoves::decision {

// What counts towards a state's turn in the best-first search. No verdict depends on it.
enum Merit {
  kNotAsDealt,  // Each card that has moved, or lies on a parent or a floor.
  kAtHome,
  kRushed,    // Each of either kind again, among the first states. That wins easy deals soonest.
  kOpenness,  // Each doubling of the positions that the state stands for.
  kInCell,
  kOnFloor,
  kKingOnFloor,
  kFloorRank,  // Each rank by which a card on a floor is under a king.
  kNoEmptyColumn,
  // Each card that is as dealt, above a due card, one of a lower rank, or a lower one of its suit.
  kOverDue,
  kOverLower,
  kOverOwnSuit,
  // Twice the logarithm of the number of states so far with the same cards as dealt, and with the
  // same cards in cells or on floors, as many of those, or the same cards home.
  kSameParked,
  kAsManyParked,
  kSameHome,
  kMeritCount
};
using Merits = std::array<int, kMeritCount>;

// Every reduction can be switched off, so that tests can show that it changes no verdict.
struct Reductions {
  bool safe_moves = true;
  bool open_parents = true;
  bool reopening = true;
  bool merging = true;
  bool joining = true;
  bool floors_kept = true;
  bool vector_instructions = true;
  // The layered search at first joins states once there are more than so many with one set of
  // places.
  int max_relatives = 16;
  // From experiments/training/fit_best_first.py, for few cells.
  Merits merits = {-2, 34, 32, 22, -30, -59, 101, -21, -84, -2, 30, 35, -67, -11, -10};
};

// Its outcome is kFound for a win, and kExhausted for a loss.
class DecisionSearch : public Search {
 public:
  using Search::Search;
  int lower_bound() const override { return 0; }
  // Returns the bytes of members.bin that have become ready since the last call.
  virtual std::string take_records() = 0;
  // Its expansions, and more where they were slow. Unlike a time, it is the same in every run.
  virtual std::uint64_t effort() = 0;
  // How often the search has started again. The records taken before that are void.
  virtual int restarts() const = 0;
};

class Decider {
 public:
  // Throws std::invalid_argument unless the deal is a position of an open game.
  Decider(freecell::Deal deal, Reductions reductions);

  // Finishes each level of progress before the next, and frees it. It is the quicker on losses.
  std::unique_ptr<DecisionSearch> layered_search(int threads, std::size_t memory_bytes,
                                                 bool keeps_records) const;
  // Takes the states that look best first, and keeps them all. It is the quicker on wins.
  std::unique_ptr<DecisionSearch> best_first_search(int threads, std::size_t memory_bytes) const;
  // Looks for ever shorter plans near the given one, which must win by such moves. A
  // plan's cost is its detours. It ends only if it has tried every position, or runs out of memory.
  // Columns must not build by rank.
  std::unique_ptr<Search> shortening(Plan plan, std::size_t memory_bytes) const;

 private:
  freecell::Deal deal_;
  Reductions reductions_;
};

}  // namespace fewmoves::decision
