// The bound under the `runs` metric, where a legal run moves as one, and how a step changes it.
// card_metric.hpp is the simpler twin of this file, and explains the members.
//
// THE BOUND splits each column into its longest runs, and counts the fewest runs that hold all the
// doomed cards and break all cycles. If 9H 8S lies on 4H and 4S, both cards are doomed, but one
// move takes them away, so they count once. The open cards are the doubtful ones in other runs.
//
//   - It is admissible. The first detour that takes a given card starts at a card of its run,
//     since the run does not continue below. So each counted run has a move of its own.
//   - It is consistent. Take the runs counted after a move, and add the one that the move took its
//     cards from. All other cards lie as they did, so these would do before the move.
//
// SAFE MOVES hold as in layout.hpp, where a plan is changed to send 7H, the black sixes and the red
// fives home instead of moving them. The new case is a run that carries some of them, as 9H 8S 7H
// 6C does. Only such cards can continue a run from one of them, so they are its uncovered end. Send
// them home first, which is no detour, and move what is left, if anything: here 9H 8S. That run has
// the same target, is shorter, and has no fewer free cells or empty columns to use.
//
// THE CACHE is asked about the open cards. The count depends on what they block, and here also on
// which of them share a run. The query fixes every card under each of them (bound_cache.hpp),
// and that settles both: two cards share a run exactly if one lies under the other and the cards
// from one to the other are in sequence. Each model has its own cache, so the counts of the two
// metrics never mix.
#pragma once

#include "freecell/card_metric.hpp"
#include "freecell/feedback_set.hpp"
#include "freecell/runs.hpp"

namespace fewmoves::freecell {

class RunMetric {
 public:
  static constexpr bool kRuns = true;

  // With no slack, each detour is the move of one counted run, and the only one that starts in that
  // run. So it starts at a card that has not moved yet, and takes all the run's doomed cards, or in
  // another run some open card. In 9H 8S 7D, where 8S is doomed, it starts at 9H or 8S.
  //
  // A card that lands where it is doomed gets no move of its own again, so it must be carried off.
  // It can land on 7D above, but not on a card that no detour can take.
  class Movers {
   public:
    Movers(const Layout& layout, const Successor& at, Cards doomed, Cards open)
        : layout_(layout), at_(at), runs_(layout, at.position) {
      starters = runs_.and_under(deepest(runs_, doomed) | open);
      mobile_ = runs_.and_over(starters);
    }

    Cards takers(int card) const {
      return has(mobile_, card) ? layout_.children_of[card] : at_.takers(card);
    }
    Cards takers_of_buried(int card) const { return takers(card); }
    Cards carried_by(Cards cards) const { return runs_.next_over(cards); }

    Cards starters;

   private:
    const Layout& layout_;
    const Successor& at_;
    Runs runs_;
    Cards mobile_;
  };

  void load(const Layout& at) {
    const Runs runs(at, at.position);
    anchors_ = deepest(runs, at.doomed);
    anchored_ = runs.and_over(anchors_);
    certain = count(anchors_);
    open = at.doubtful & ~(anchored_ | runs.and_under(anchors_));
    over_open_ = runs.and_over(open);
  }

  // Predicts the child's bound. The feedback set shrinks by at most one for each move that lifts
  // open cards, or that dooms their run.
  Forecast forecast(const Layout& at, const Step& step) const {
    const bool dooms_a_run =
        all_hold((at.covering(step.target) & step.moved()) != 0, !has(anchored_, step.target));
    return {count(anchors_ & ~step.lifted()) + dooms_a_run,
            count(step.dug & open) + ((step.moved() & open) != 0) +
                all_hold(dooms_a_run, has(over_open_, step.target))};
  }

  static Cards open_in(const Layout& layout, const Successor& at, Cards doomed, Cards doubtful) {
    return doubtful & ~Runs(layout, at.position).whole(doomed);
  }

  // The lattice ignores runs, so it gives an upper bound, and a lower bound if it is given one card
  // of each run. Branch and bound runs only if the two differ.
  int compute_feedback_size(bool use_avx2, const Layout& at, const Position& position,
                            Cards open_cards, int least, int most) {
    const Runs runs(at, position);
    const Cards leaders = deepest(runs, open_cards);
    most = lattice_feedback_size(use_avx2, at.blocks, open_cards, most);
    if (leaders == open_cards || least == most) return most;
    least = std::max(least, lattice_feedback_size(use_avx2, at.blocks, leaders, most));
    if (least == most) return most;
    for (int leader : Each{leaders}) {
      const Cards run = runs.and_over(only(leader));
      for (int card : Each{run}) groups_[card] = run;
    }
    return FeedbackSet(at.blocks, open_cards, &groups_).min_size(least, most);
  }

  int certain = 0;
  Cards open = 0;

 private:
  // Of the given cards, the deepest in each run.
  static Cards deepest(const Runs& runs, Cards cards) {
    return cards & ~runs.and_over(runs.next_over(cards));
  }

  Cards anchors_ = 0;   // The deepest doomed card of each run, which is doomed until that one goes.
  Cards anchored_ = 0;  // Those, and the cards over them in their runs.
  Cards over_open_ = 0;
  CardSets groups_{};
};

}  // namespace fewmoves::freecell
