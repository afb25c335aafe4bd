// The FreeCell family under the `runs` metric, where a legal run moves as one.
//
// The bound charges once for each present run that holds a paying card. The first move to take
// any card from a run's place starts at a card of that run, as the run does not continue below;
// so no move is charged twice. Paying for the run that a move leaves undoes what the move did to
// the bound, so the bound is consistent too.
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
