// CYCLES, the part of the bound for runs that wait for each other. It needs a game with no stock
// and one copy of each card, as Simple Simon is.
//
// Cut the columns into their longest linked runs. The first card of a run cannot be carried, so the
// run stays until a move starts at that card, or it is removed. Call a run direct if it first
// leaves by a move onto the next higher card of its suit, or by its removal. The count of unlinked
// cards pays for one linking move of each run but the kings', so each other run costs a move more.
//
// A run leaves after the one that lies on it. A direct run also waits for the run that lies on its
// target, and a king's for all the other runs of its suit. The bound is the fewest runs that must
// be set aside, so that the rest can leave in some order. That is the least cost in an easier game,
// where a column's last run vanishes: for nothing if it need not wait, and else for one. There no
// step ever hinders another, so one that costs nothing may as well be made at once.
//
// A linking move or a removal is such a free step, and leaves the bound as it was. So does a move
// of part of a run, since that part can vanish for nothing. Any other move of a run is no better
// than to set it aside, which costs one, and it makes no link. So the sum with the unlinked cards
// is consistent.
//
// The runs to set aside are a minimum feedback vertex set. In its graph, a run has an edge to each
// run that it waits for if it is direct, and to all that lie above those.
#pragma once

#include <array>
#include <bit>

#include "spider/position.hpp"

namespace fewmoves::spider {

class Cycles {
 public:
  Cycles(const Position& position, int ranks) {
    // The runs above each card; and for each suit, its runs but the king's, with those above them.
    std::array<Runs, 52> above{};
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

  // The bound, which is known to be at least `least`; or `most` if that is less. It uses the graph
  // up.
  int bound(int least = 0, int most = 52) && {
    for (int aside = 0;;) {
      aside += simplify();
      if (!runs_ || aside + 1 >= most) return std::min(aside + (runs_ != 0), most);
      // The busiest run is either set aside, or else direct.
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

  // Settles the runs that need no search, and returns how many it has set aside: those that wait
  // for themselves. A run with only one edge in, or one out, may as well be direct, since its
  // neighbour is on all its cycles.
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
