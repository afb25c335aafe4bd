// The children of one position under the `cards` metric. They are gathered first and get their
// bounds later, which gives the cache's entries time to arrive.
#pragma once

#include <algorithm>
#include <span>
#include <utility>

#include "freecell/bound_cache.hpp"
#include "freecell/dead_end.hpp"
#include "freecell/history.hpp"
#include "freecell/lattice.hpp"

namespace fewmoves::freecell {

// A child whose count of circle breakers is known to lie in [least, most]. It is wanted only if
// that count is at most `limit`.
struct Candidate {
  Candidate(const Layout& parent, const Step& step) : next(parent, step) {}

  Successor next;
  Cards doomed;
  Cards doubtful;
  int least;
  int most;
  int limit;
  BoundCache::Question question;
  std::uint64_t hash;
};

class Expansion {
 public:
  enum class DeadEnds { kDrop, kKeep };

  Expansion(const Deal& deal, const Reductions& reductions)
      : at(deal),
        reductions_(reductions),
        use_avx2_(reductions_.vector_instructions && has_avx2()) {}

  // Finds the children that may be worth their cost.
  std::vector<Candidate>& gather(const Parent<Key>& parent, int bound, int slack,
                                 DeadEnds dead_ends) {
    at.load(parent.key.position());
    drops_dead_ends_ = reductions_.dead_ends && dead_ends == DeadEnds::kDrop;
    history_ = History(at, reductions_, parent.note);
    parent_name_ = parent.name;
    const int breakers = bound - count(at.doomed);
    const auto doomed_after = [&](const Step& step) {
      return (at.doomed & ~step.lifted()) | (at.covering(step.target) & only(step.card));
    };
    const auto limit_after = [&](const Step& step) {
      return bound + slack - step.cost() - count(doomed_after(step));
    };
    // Each doubtful card that is lifted saves at most one circle breaker, and one that lands adds
    // at most one.
    const auto least_after = [&](const Step& step) {
      return std::max(0, breakers - count(step.lifted() & at.doubtful));
    };
    // Which steps pass cannot be predicted, so they are sifted without a branch.
    int passed = 0;
    Steps<false>(at, reductions_, slack).for_each([&](const Step& step) {
      steps_[passed] = step;
      passed += all_hold(least_after(step) <= limit_after(step), !history_.rules_out(at, step));
    });
    candidates_.clear();
    for (const Step& step : std::span(steps_.data(), passed)) {
      const Cards blocks = at.covering(step.target);
      const Cards added = blocks ? only(step.card) & ~blocks : 0;
      Candidate& child = candidates_.emplace_back(at, step);
      child.doomed = doomed_after(step);
      child.doubtful = (at.doubtful & ~step.lifted()) | added;
      child.least = least_after(step);
      child.most = reductions_.lattice ? breakers + count(added) : 0;
      child.limit = limit_after(step);
      if (reductions_.safe_moves) child.next.play_safe_cards();
      if (!survives(child, child.limit - child.least)) candidates_.pop_back();
    }
    return candidates_;
  }

  void ask(const BoundCache& cache) {
    for (Candidate& child : candidates_) {
      child.question = BoundCache::ask(child.next.position, child.doubtful, child.next.exposed);
      cache.prefetch(child.hash = child.question.hash());
    }
  }

  void finish(BoundCache& cache, std::vector<Child<Key>>& children) {
    for (Candidate& child : candidates_) {
      const Step& step = child.next.step();
      int breakers = child.least;
      if (child.least < child.most) {
        breakers = cache.answer(child.question, child.hash, [&] { return count_breakers(child); });
        if (breakers > child.limit) continue;
        if (breakers > child.least && !survives(child, child.limit - breakers)) continue;
      }
      children.push_back({.key = Key(child.next.position),
                          .cost = step.cost(),
                          .bound = count(child.doomed) + breakers,
                          .note = history_.after(at, child.next),
                          .parent = parent_name_});
    }
  }

  Layout at;

 private:
  // A card may go home, into a cell, onto two parents or onto any floor.
  static constexpr int kMostSteps = kCardCount * (4 + kMostColumns) + 1;

  int count_breakers(const Candidate& child) {
    const int card = child.next.step().card;
    const Cards before = std::exchange(at.blocks[card], child.next.blocks(card));
    const int found = count_circle_breakers(use_avx2_, at.blocks, child.doubtful, child.most);
    at.blocks[card] = before;
    return found;
  }

  // Makes the child's tight safe moves, and says whether it may yet be won within the cost limit.
  // `slack` may be more than the child's true slack, but never less.
  //
  // TIGHT SAFE MOVES. The cards that make detours in a plan include all doomed cards, and doubtful
  // ones that break all circles: at least as many payers as the bound says. With no slack there are
  // no other detours. So only payers make them, one each, and none lands where it is doomed.
  //
  // Say 7H can go home. It is no payer, so it stays where it is until it does, and its only use is
  // to take a black six. If it is in a cell, or each black six is no payer or would be doomed on
  // it, then no plan within the cost limit uses it. It goes home now, and the bound stays the same.
  bool survives(Candidate& child, int slack) const {
    Successor& next = child.next;
    if (slack == 0 && reductions_.tight_safe_moves) {
      next.play([&](Cards ready) {
        const Cards payers = (child.doomed | child.doubtful) & ~due(next.position.home());
        Cards useless = ready;
        for (int card : Each{ready & next.exposed}) {
          if (next.takers(card) & payers) useless ^= only(card);
        }
        return useless;
      });
    }
    child.doubtful &= ~due(next.position.home());
    return !drops_dead_ends_ ||
           !DeadEnd::is_reached(at, next, child.doomed | child.doubtful, slack);
  }

  Reductions reductions_;
  bool use_avx2_;
  bool drops_dead_ends_ = false;
  History history_;
  std::uint32_t parent_name_ = 0;
  std::vector<Step> steps_ = std::vector<Step>(kMostSteps);
  std::vector<Candidate> candidates_;
};

}  // namespace fewmoves::freecell
