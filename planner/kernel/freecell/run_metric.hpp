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
//
// USEFUL CARDS are the open cards that some minimum feedback set moves. They are about a quarter,
// and are worth finding once the slack is at most one. The open runs in which a plan starts a move
// break all cycles, so they are a feedback set.
//
//   - With no slack it is a minimum one, so the only open cards that move are useful.
//   - With one detour to waste, either that holds too, or the set has one run more and nothing
//     else is wasted.
//   - A step that takes k runs out of the graph lowers the count by k only if they begin a minimum
//     set. Then they are useful here, and so is each useful card of the child.
#pragma once

#include "freecell/bound_cache.hpp"
#include "freecell/card_metric.hpp"
#include "freecell/feedback_set.hpp"
#include "freecell/runs.hpp"

namespace fewmoves::freecell {

class RunMetric {
 public:
  static constexpr bool kRuns = true;
  static constexpr bool kHasManualMoves = false;
  static constexpr Cards useful_manual = kAll;

  // With no slack, each detour is the move of one counted run, and the only one that starts in that
  // run. So it starts at a card that has not moved yet, and takes all the run's doomed cards, or in
  // another run some open card. In 9H 8S 7D, where 8S is doomed, it starts at 9H or 8S.
  //
  // A card that lands where it is doomed gets no move of its own again, so it must be carried off.
  // It can land on 7D above, but not on a card that no detour can take.
  class Movers {
   public:
    Movers(const Layout& layout, const Successor& at, Cards doomed, Cards open)
        : starters(doomed | open), layout_(layout), at_(at), runs_(layout, at.position) {
      const Step& step = at.step();
      mobile_moved_ = if_so((step.moved() | layout.run_to[step.target]) & starters, step.moved());
    }

    Cards takers(int card) const {
      const Cards mobile =
          (layout_.run_to[card] & starters & ~at_.step().moved()) | (mobile_moved_ & only(card));
      return mobile ? layout_.children_of[card] : at_.takers(card);
    }
    Cards takers_of_buried(int card) const { return takers(card); }
    Cards carried_by(Cards cards) const { return runs_.next_over(cards); }

    Cards starters;

   private:
    const Layout& layout_;
    const Successor& at_;
    Runs runs_;
    Cards mobile_moved_;  // The cards that the step moved, if a detour can take them again.
  };

  // The useful cards of earlier graphs, each under the same query as in the bound's cache.
  class Table {
   public:
    Table(const Deal&, MemoryBudget& budget) : entries_(budget) {}

    Cards get(const BoundCache::Query& query, auto compute) {
      if (entries_.empty()) entries_.resize(kSize);
      Entry& entry = entries_[query.hash() % kSize];
      if (entry.query.words != query.words || entry.query.tag != query.tag)
        entry = {query, compute()};
      return entry.useful;
    }

   private:
    // A zeroed entry is correct: with no open cards, none is useful.
    struct Entry {
      BoundCache::Query query;
      Cards useful;
    };
    static constexpr std::size_t kSize = 1 << 13;

    ChargedVector<Entry> entries_;
  };

  void load(Layout& at) { load_runs(at, at.doubtful); }

  void find_useful(const Layout& at, Table& table, int feedback_size, int slack) {
    if (slack > 1) return;
    cyclic_ = without_loose_ends(at.blocks, open);
    Cards relevant = 0;
    for (int card : Each{cyclic_ & at.position.moved()}) relevant |= at.run_to[card];
    const auto query =
        BoundCache::make_query_with(at.position, cyclic_, relevant & at.position.moved());
    set_useful(slack, table.get(query, [&] {
      group_by_run(Runs(at, at.position), cyclic_);
      return FeedbackSet(at.blocks, cyclic_, &groups_).useful_cards(feedback_size);
    }));
  }

  static int cost(const Step& step) { return step.cost(); }

  // Predicts the child's bound. The feedback set shrinks by at most one for each move that lifts
  // open cards, or that dooms their run.
  Forecast forecast(const Layout& at, const Step& step) const {
    const bool dooms = dooms_a_run(at, step);
    const Cards base = if_so(dooms, at.run_to[step.target]);
    const bool takes_moved = step.moved() & cyclic_, takes_base = base & cyclic_;
    const bool takes_others = any_holds((step.dug & cyclic_ & ~useful_) != 0,
                                        all_hold(takes_moved, !(step.moved() & useful_)),
                                        all_hold(takes_base, !(base & useful_)));
    return {certain_after(step, dooms),
            count(step.dug & cyclic_) + takes_moved + takes_base - takes_others,
            useful_ | if_so(takes_others, kAll)};
  }

  // The payers of the loaded position, for plans whose feedback set is a minimum one.
  Payers payers(const Layout& at) const {
    Cards starters = doomed_starters();
    for (int card : Each{useful_ & open & at.linked}) starters |= at.run_to[card];
    return {starters, useful_ & open};
  }
  // The same for any plan.
  Payers all_payers() const { return {doomed_starters() | (under_open_ & ~anchored_), open}; }

  // The child's payers. They may include a card that could carry an open card before the step, and
  // no longer can. That only makes the reductions weaker.
  Payers payers_after(const Layout& at, const Successor& next) const {
    const Step& step = next.step();
    const DoomedRuns doomed = doomed_runs_after(at, step);
    const Cards blocking = at.covering(step.target) ? step.moved() : step.carried;
    const Cards landed = step.moved() | at.run_to[step.target];
    const Cards under_open =
        ((under_open_ & ~step.lifted()) | landed) & ~next.exposed & ~next.position.gone();
    return {doomed.starters | (under_open & ~doomed.cards),
            ((at.doubtful & ~step.lifted()) | blocking) & ~doomed.cards};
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
    group_by_run(runs, open_cards);
    return FeedbackSet(at.blocks, open_cards, &groups_).min_size(least, most);
  }

  int certain = 0;
  Cards open = 0;
  Cards idle = 0;

 protected:
  // The open cards are those of `doubtful` in runs with no doomed card.
  void load_runs(Layout& at, Cards doubtful) {
    at.load_runs();
    anchors_ = at.doomed & ~at.linked;
    anchored_ = at.doomed;
    under_anchors_ = under_open_ = 0;
    for (int card : Each{at.linked}) {
      const Cards under = at.run_to[card] ^ only(card);
      const bool is_anchor = (at.run_to[card] & at.doomed) == only(card);
      anchors_ |= Cards{is_anchor} << card;
      anchored_ |= if_so(under & at.doomed, only(card));
      under_anchors_ |= if_so(is_anchor, under);
      under_open_ |= if_so(has(doubtful, card), under);
    }
    certain = count(anchors_);
    open = doubtful & ~(anchored_ | under_anchors_);
    idle = ~(anchors_ | open);
    cyclic_ = open;
    useful_ = kAll;
  }

  void set_useful(int slack, Cards cards) {
    useful_ = cards;
    if (slack == 0) idle |= open & ~useful_;
  }

  // The cards of the runs that hold a doomed card, and those that can take all of their run's.
  struct DoomedRuns {
    Cards cards;
    Cards starters;
  };

  Cards doomed_starters() const { return anchors_ | under_anchors_; }

  DoomedRuns doomed_runs_after(const Layout& at, const Step& step) const {
    // If an end of the move lay under its run's anchor, that has left, and the rest is not doomed.
    const int source = has(at.position.gone(), step.card) ? kCell : at.under[step.card];
    const Cards freed = if_so(has(under_anchors_, source), at.run_to[source]) |
                        if_so(has(under_anchors_, step.target), at.run_to[step.target]);
    const Cards left = ~(step.lifted() | freed);
    const Cards newly_doomed = at.covering(step.target) & step.moved();
    const bool joins = has(anchored_, step.target), dooms = all_hold(newly_doomed != 0, !joins);
    const Cards base = at.run_to[step.target];
    const Cards down_from_anchor = step.moved() & -only(highest(newly_doomed | 1));
    return {((anchored_ | under_anchors_) & left) | if_so(joins | dooms, step.moved() | base),
            (doomed_starters() & left) | if_so(dooms, down_from_anchor | base)};
  }

  bool dooms_a_run(const Layout& at, const Step& step) const {
    return all_hold((at.covering(step.target) & step.moved()) != 0, !has(anchored_, step.target));
  }

  int certain_after(const Step& step, bool dooms) const {
    return count(anchors_ & ~step.lifted()) + dooms;
  }

  Cards useful_ = 0;  // All cards, until they have been found.

 private:
  void group_by_run(const Runs& runs, Cards cards) {
    for (int leader : Each{deepest(runs, cards)}) {
      const Cards run = runs.and_over(only(leader));
      for (int card : Each{run}) groups_[card] = run;
    }
  }

  // Of the given cards, the deepest in each run.
  static Cards deepest(const Runs& runs, Cards cards) {
    return cards & ~runs.and_over(runs.next_over(cards));
  }

  Cards anchors_ = 0;   // The deepest doomed card of each run, which is doomed until that one goes.
  Cards anchored_ = 0;  // Those, and the cards over them in their runs.
  // The cards under an anchor in its run, and those under a doubtful card in its run.
  Cards under_anchors_ = 0;
  Cards under_open_ = 0;
  Cards cyclic_ = 0;  // The open cards, less any that are known to be on no cycle.
  CardSets groups_{};
};

}  // namespace fewmoves::freecell
