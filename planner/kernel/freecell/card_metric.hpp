// The bound under the `cards` metric, and how a step changes it.
//
// A metric's bound has two parts. The *certain* detours are those of the doomed cards. The rest are
// those of a minimum feedback vertex set of the *open* cards: the fewest that break all their
// cycles. Its size is slow to compute.
#pragma once

#include "freecell/lattice.hpp"
#include "freecell/successor.hpp"
#include "search/memory.hpp"

namespace fewmoves::freecell {

// What is known of a step's child before it is built.
struct Forecast {
  int certain;
  int max_saved;        // The feedback set shrinks by at most this.
  Cards useful = kAll;  // If it shrinks by that much, these include the child's useful cards.
};

// The payers of a position: the cards at which a detour that the bound has counted may start.
struct Payers {
  Cards doomed;  // Under `runs`, also those that could carry a doomed or an open card.
  Cards open;
};

// An open card that blocks no other, or that no other blocks, is on no cycle. Returns the rest.
inline Cards without_loose_ends(const CardSets& blocks, Cards open) {
  Cards blocked = 0, blocking = 0;
  for (int card : Each{open}) {
    blocked |= blocks[card];
    blocking |= Cards{(blocks[card] & open) != 0} << card;
  }
  return blocked & blocking;
}

class CardMetric {
 public:
  static constexpr bool kRuns = false;
  static constexpr bool kHasManualMoves = false;
  static constexpr Cards useful_manual = kAll;

  // With no slack, a detour moves a payer that has not moved yet, and not to where it is doomed.
  //
  // The cards that make detours in a plan include all doomed cards, and doubtful ones that break
  // all cycles: at least as many payers as the bound says. With no slack there are no other
  // detours. So only payers make them, one each, and a card that lands doomed would need a second.
  class Movers {
   public:
    Movers(const Layout& layout, const Successor& at, Cards doomed, Cards open)
        : starters(doomed | open), layout_(layout), at_(at) {}

    // The cards that a detour may put on this one.
    Cards takers(int card) const { return at_.takers(card); }
    // The same for a card that has another on it, and so has not just moved.
    Cards takers_of_buried(int card) const {
      return layout_.children_of[card] & ~layout_.blocks[card];
    }
    // The cards that a detour of one of these would take along, if there were room for two.
    Cards carried_by(Cards) const { return 0; }

    // The cards at which a detour may start.
    Cards starters;

   private:
    const Layout& layout_;
    const Successor& at_;
  };

  // What a thread remembers beside the bound's cache.
  struct Table {
    Table(const Deal&, MemoryBudget&) {}
  };

  void load(const Layout& at) {
    certain = count(at.doomed);
    open = at.doubtful;
    idle = ~(at.doomed | at.doubtful);
  }

  // Only the other metrics look for the useful cards (run_metric.hpp).
  void find_useful(const Layout&, Table&, int /*feedback_size*/, int /*slack*/) {}

  static int cost(const Step& step) { return step.cost(); }

  // Predicts the child's bound. Lifting an open card shrinks the feedback set by at most one.
  Forecast forecast(const Layout& at, const Step& step) const {
    return {count(at.doomed_after(step.lifted(), only(step.card), step.target)),
            count(step.lifted() & open)};
  }

  Payers payers(const Layout& at) const { return {at.doomed, open}; }

  static Payers payers_after(const Layout& at, const Successor& next) {
    const Step& step = next.step();
    const Cards doomed = at.doomed_after(step.lifted(), only(step.card), step.target);
    const Cards blocking = at.covering(step.target) ? only(step.card) : 0;
    return {doomed, (at.doubtful & ~step.lifted()) | (blocking & ~doomed)};
  }

  // Returns the size of the feedback set, which must lie from `least` to `most`. `at.blocks` must
  // be those of the position.
  int compute_feedback_size(bool use_avx2, const Layout& at, const Position&, Cards open_cards,
                            int /*least*/, int most) const {
    return lattice_feedback_size(use_avx2, at.blocks, open_cards, most);
  }

  int certain = 0;
  Cards open = 0;
  Cards idle = 0;  // To dig one of these up cannot lower the bound.
};

}  // namespace fewmoves::freecell
