// The FreeCell family under the `runs` metric, where a legal run moves as one.
//
// THE BOUND splits each column into its longest runs, and counts the fewest runs that hold all the
// doomed cards and break all circles. If 9H 8S lies on 4H and 4S, both cards are doomed, but one
// move takes them away, so they count once.
//
//   - It is admissible. The first detour that takes a card from a run starts at a card of that run,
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
// THE CACHE is asked about the doubtful cards outside the doomed runs. The count depends on what
// they block, and here also on which of them share a run. The question fixes every card under each
// of them (bound_cache.hpp), and that settles both: two cards share a run exactly if one lies under
// the other and the cards from one to the other are in sequence. Each model has its own cache, so
// the counts of the two metrics never mix.
//
// Tight safe moves, dead ends and the rules of history.hpp count single cards, and are not used.
#pragma once

#include <memory>

#include "freecell/bound_cache.hpp"
#include "freecell/circles.hpp"
#include "freecell/lattice.hpp"
#include "freecell/packer.hpp"
#include "freecell/promise.hpp"
#include "freecell/trace.hpp"
#include "search/dispatch.hpp"

namespace fewmoves::freecell {

class RunModel : public BeamTraits {
 public:
  using Packer = freecell::Packer;
  using Children = std::vector<Child<Key>>;

  RunModel(const Deal& deal, Allowance& allowance, int threads = 1)
      : reductions_(deal.reductions),
        use_avx2_(reductions_.vector_instructions && has_avx2()),
        at_(deal),
        child_(deal),
        cache_(std::make_shared<BoundCache>(allowance, threads)) {}

  Child<Key> root() { return {Key(at_.start), 0, bound_of(at_.start, kCardCount)}; }

  int bound(const Key& key) { return bound_of(key.position(), kCardCount); }

  bool is_won(const Key& key, int bound) const {
    return bound == 0 && (reductions_.lattice || key.position().home() == at_.deck);
  }

  void expand(const std::vector<Parent<Key>>& parents, int bound, int slack, Children& children) {
    for (const auto& parent : parents) add_children(parent, bound, slack, children);
  }

  void propose(const Parent<Key>& parent, int bound, int slack, Children& children) {
    add_children(parent, bound, std::min(slack, kMostWaste), children);
  }

  Appraisal appraise(const Key& key) {
    return dispatch(use_avx2_, [&] {
      const int bound = bound_of(key.position(), kCardCount);
      return Appraisal{bound, promise(child_, bound)};
    });
  }

  Plan moves(const std::vector<Key>& path) { return trace<true>(at_, reductions_, path); }

 private:
  void add_children(const Parent<Key>& parent, int bound, int slack, Children& children) {
    dispatch(use_avx2_, [&] {
      at_.load(parent.key.position());
      steps_.clear();
      Steps<true>(at_, reductions_, slack).for_each([&](Step step) { steps_.push_back(step); });
      for (const Step& step : steps_) {
        Successor next(at_, step);
        if (reductions_.safe_moves) next.play_safe_cards();
        const int limit = bound + slack - step.cost();
        const int found = bound_of(next.position, limit);
        if (found > limit) continue;
        children.push_back({.key = Key(next.position),
                            .cost = step.cost(),
                            .bound = found,
                            .promise = rough_promise(next.position, next.exposed, found),
                            .parent = parent.name});
      }
    });
  }

  // Exact if it is at most `limit`.
  int bound_of(const Position& position, int limit) {
    child_.load(position);
    int doomed_runs = 0;
    Cards doubtful = child_.doubtful;
    bool has_groups = false;
    for (int top : Each{child_.exposed}) {
      for (int card = top; card != kFloor; card = child_.under[card]) {
        Cards run = only(card);
        while (child_.continues_run(card)) run |= only(card = child_.under[card]);
        if (run & child_.doomed) {
          ++doomed_runs;
          doubtful &= ~run;
        }
        has_groups |= count(run & doubtful) > 1;
        for (int member : Each{run & doubtful}) runs_[member] = run;
      }
    }
    if (doomed_runs > limit || !reductions_.lattice) return doomed_runs;
    return doomed_runs + cache_->answer(BoundCache::ask(position, doubtful, child_.exposed), [&] {
      if (!has_groups) return count_circle_breakers(use_avx2_, child_.blocks, doubtful);
      // With one card of each run there are no groups, and no more circles than before.
      Cards leaders = 0;
      for (int card : Each{doubtful}) leaders |= only(lowest(runs_[card] & doubtful));
      const int least = count_circle_breakers(use_avx2_, child_.blocks, leaders);
      const int most = count_circle_breakers(use_avx2_, child_.blocks, doubtful);
      if (least == most) return least;
      return Circles(child_.blocks, doubtful, &runs_).count_breakers(least, most);
    });
  }

  Reductions reductions_;
  bool use_avx2_;
  Layout at_;
  Layout child_;
  std::shared_ptr<BoundCache> cache_;
  CardSets runs_{};
  std::vector<Step> steps_;
};

}  // namespace fewmoves::freecell
