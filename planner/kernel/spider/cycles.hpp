// CYCLES, the part of the bound for runs that wait for each other. It needs a game with no stock
// and one copy of each card, as Simple Simon is.
//
// Cut the columns into their longest runs of one suit. Each stays where it is until a move starts
// at its first card, or it is removed. Call a run direct if it first leaves by a linking move, onto
// the next higher card of its suit, or by its removal. The count of unlinked cards (position.hpp)
// charges only for linking moves. A run that is not direct is first set aside somewhere else, and
// that is one move more.
//
// Every run waits for those that lie on it. A direct run also waits for those that cover its
// target, or, if a king starts it, for all the other runs of its suit. Runs that wait for each
// other in a cycle cannot all be direct. The bound is the fewest runs to set aside so that no cycle
// is left: a minimum feedback vertex set. In its graph, a run has an edge to each run that it waits
// for only if it is direct, and to all that lie on those.
//
// To see that it is consistent, take an easier game, in which a step takes a column's last run off
// the table. The step is free if that run need not wait to be direct, and else costs one. The bound
// is the least cost of that game. No step blocks another, so a free one may always be made first.
//
//   - A linking move or a removal is a free step, and leaves the bound as it was.
//   - So does a move of part of a run, since that part can then leave by a free step.
//   - Any other move achieves no more than a step that costs one, and it links no card.
//
// So no move lowers the sum of this bound and the unlinked cards by more than one.
#pragma once

#include <array>
#include <bit>

#include "spider/position.hpp"

namespace fewmoves::spider {

class Cycles {
 public:
  Cycles(const Position& position, int ranks) {
    // For each card, the runs that lie on it.
    std::array<Runs, 52> above{};
    // For each suit, the runs that must leave before it can be removed.
    std::array<Runs, 4> before_removal{};
    for (int column = 0; column < kMaxColumns; ++column) {
      const Card* pile = position.cards(column);
      Runs passed = 0;
      for (int i = position.height(column) - 1; i >= 0; --i) {
        above[pile[i]] = passed;
        if (i && is_linked(pile[i], pile[i - 1])) continue;
        passed |= only(pile[i]);
        if (rank_of(pile[i]) + 1 != ranks) before_removal[pile[i] % 4] |= passed;
      }
      runs_ |= passed;
    }
    for_each(runs_, [&](int run) {
      awaited_[run] = run / 4 + 1 == ranks ? before_removal[run % 4] : above[run + 4];
      for_each(awaited_[run], [&](int other) { waiting_[other] |= only(run); });
    });
  }

  // Returns the bound, or `most` if that is less. The caller knows that the bound is at least
  // `least`, so the search stops once it has a set of that size. It destroys the graph.
  int bound(int least = 0, int most = 52) && {
    for (int aside = 0;;) {
      aside += simplify();
      if (!runs_ || aside + 1 >= most) return std::min(aside + (runs_ != 0), most);
      // Branch on one run: first set it aside, and then go on with it as a direct run.
      const int run = busiest();
      Cycles without = *this;
      without.runs_ ^= only(run);
      most = aside + 1 + std::move(without).bound(least - aside - 1, most - aside - 1);
      if (most <= least) return most;
      bypass(run);
    }
  }

 private:
  // A set of runs, each known by its first card.
  using Runs = std::uint64_t;

  static constexpr Runs only(int run) { return Runs{1} << run; }
  static void for_each(Runs runs, auto visit) {
    for (; runs; runs &= runs - 1) visit(std::countr_zero(runs));
  }

  // Takes a direct run out of the graph. Those that wait for it then wait for what it does.
  void bypass(int run) {
    runs_ ^= only(run);
    const Runs awaited = awaited_[run] & runs_, waiting = waiting_[run] & runs_;
    for_each(waiting, [&](int other) { awaited_[other] |= awaited; });
    for_each(awaited, [&](int other) { waiting_[other] |= waiting; });
  }

  // Takes out the runs that need no branching, and returns how many of them it has set aside.
  // A run that waits for itself must be set aside. One with no edge in, or none out, is on no
  // cycle. One with a single edge in, or out, may as well be direct: the run at the other end of
  // that edge is on all its cycles, and can be set aside in its place.
  int simplify() {
    int aside = 0;
    for (Runs before = 0; before != runs_;) {
      for_each(before = runs_, [&](int run) {
        const Runs awaited = awaited_[run] & runs_, waiting = waiting_[run] & runs_;
        if (!awaited || !waiting || awaited & only(run)) {
          aside += awaited >> run & 1;
          runs_ ^= only(run);
        } else if (!(awaited & (awaited - 1)) || !(waiting & (waiting - 1))) {
          bypass(run);
        }
      });
    }
    return aside;
  }

  // The run with the most pairs of an edge in and an edge out.
  int busiest() const {
    int best = 0, most_paths = 0;
    for_each(runs_, [&](int run) {
      const int paths = std::popcount(awaited_[run] & runs_) * std::popcount(waiting_[run] & runs_);
      if (paths > most_paths) best = run, most_paths = paths;
    });
    return best;
  }

  Runs runs_ = 0;
  // The edges out of each run, and into it. They may still name runs that are gone.
  std::array<Runs, 52> awaited_{};
  std::array<Runs, 52> waiting_{};
};

}  // namespace fewmoves::spider
