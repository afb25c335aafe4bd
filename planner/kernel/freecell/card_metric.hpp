// The bound under the `cards` metric, and how a step changes it.
//
// A metric's bound has two parts. The *certain* detours are those of the doomed cards. The rest are
// the *breakers* of circles among the *open* cards, which take long to count.
#pragma once

#include "freecell/lattice.hpp"
#include "freecell/successor.hpp"

namespace fewmoves::freecell {

// What is known of a step's child before it is built.
struct Forecast {
  int certain;
  int most_saved;  // The breakers fall by no more.
};

class CardMetric {
 public:
  static constexpr bool kRuns = false;

  // With no slack, a detour moves a payer that has not moved yet, and not to where it is doomed.
  //
  // The cards that make detours in a plan include all doomed cards, and doubtful ones that break
  // all circles: at least as many payers as the bound says. With no slack there are no other
  // detours. So only payers make them, one each, and a card that lands doomed would need a second.
  class Movers {
   public:
    Movers(const Layout&, const Successor& at, Cards doomed, Cards open)
        : starters(doomed | open), at_(at) {}

    // The cards that a detour may put on this one.
    Cards takers(int card) const { return at_.takers(card); }
    // The cards that a detour of one of these would take along, if there were room for two.
    Cards carried_by(Cards) const { return 0; }

    // The cards at which a detour may start.
    Cards starters;

   private:
    const Successor& at_;
  };

  void load(const Layout& at) {
    certain = count(at.doomed);
    open = at.doubtful;
  }

  // Each open card that is lifted saves at most one breaker.
  Forecast forecast(const Layout& at, const Step& step) const {
    return {count(at.doomed_after(step.lifted(), only(step.card), step.target)),
            count(step.lifted() & open)};
  }

  static Cards open_in(const Layout&, const Successor&, Cards /*doomed*/, Cards doubtful) {
    return doubtful;
  }

  // `at.blocks` must be those of the position, and the count must lie from `least` to `most`.
  int count_breakers(bool use_avx2, const Layout& at, const Position&, Cards open_cards,
                     int /*least*/, int most) const {
    return count_circle_breakers(use_avx2, at.blocks, open_cards, most);
  }

  int certain = 0;
  Cards open = 0;
};

}  // namespace fewmoves::freecell
