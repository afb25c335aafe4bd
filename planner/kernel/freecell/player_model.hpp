// The games of open columns under the `player` metric, with Horne's or Raymond's rule. A plan's
// cost is the player's moves: its detours, and the foundation moves that the rule does not make.
//
// Lazy cells (steps.hpp), shortcuts and lazy moves (history.hpp) hold. Their arguments change a
// plan, and the rule may then take a card sooner than it did. That never costs a move. Say 7H is
// gone, and the plan puts 6S on it. Then 6S is due, and goes home for that one move instead. If 5D
// lies on it, or is put on it later, the rule takes 5D as soon as it is uncovered.
//
// Safe moves and tight safe moves are off, since they are no longer free. So are dead ends, which
// rest on the other metrics' bounds.
#pragma once

#include "freecell/heuristic.hpp"
#include "freecell/history.hpp"
#include "freecell/packer.hpp"
#include "freecell/player_bound.hpp"
#include "freecell/trace.hpp"
#include "search/dispatch.hpp"

namespace fewmoves::freecell {

class PlayerModel {
 public:
  using Deal = freecell::Deal;
  using Key = freecell::Key;
  using Packer = freecell::Packer;
  using Children = std::vector<Child<Key>>;

  static constexpr bool kHasPenalties = true;
  static constexpr std::size_t kEvaluatedPerPlace = 2;
  static constexpr int kCrowding = 16;

  PlayerModel(const Deal& deal, MemoryBudget& budget, int /*threads*/ = 1)
      : reductions_(deal.reductions),
        use_avx2_(reductions_.vector_instructions && has_avx2()),
        at_(deal),
        bound_(deal, budget) {}

  Child<Key> root() {
    const Key key(at_.start);
    return {key, 0, bound(key)};
  }

  int bound(const Key& key) {
    at_.load(key.position());
    return bound_.of(at_, at_.position, at_.doomed);
  }

  bool is_won(const Key& key, int bound) const {
    return bound == 0 && key.position().home() == at_.deck;
  }

  void expand(const std::vector<Parent<Key>>& parents, int bound, int slack, const auto& /*stored*/,
              Children& children) {
    dispatch(use_avx2_, [&] {
      for (const Parent<Key>& parent : parents) add_children(parent, bound + slack, children);
    });
  }

  void propose(const Parent<Key>& parent, int bound, int slack, Children& children) {
    const std::size_t first = children.size();
    expand({parent}, bound, slack, NothingStored{}, children);
    for (std::size_t i = first; i < children.size(); ++i) {
      children[i].summary = History<true>::without_lazy_moves(children[i].summary);
    }
  }

  Evaluation evaluate(const Key& key, int /*cost_limit*/) {
    const int known = bound(key);
    return {known, kDetour * known + crampedness(at_.position, at_.exposed)};
  }

  // Positions are similar if the same cards have left their dealt places.
  static std::uint64_t similarity_hash(const Key& key) {
    return mix(key.position().not_as_dealt(), 0);
  }

  Plan moves(const std::vector<Key>& path) { return trace<true>(at_, reductions_, path); }

 private:
  static constexpr int kScorePerPenalty = 24;

  // What lack of space adds to the heuristic score.
  static int crampedness(const Position& position, Cards exposed) {
    return rough_score(position, exposed, 0) - kMinRoughScore;
  }

  // Appends the children that can be won for at most `limit`, counting their step.
  void add_children(const Parent<Key>& parent, int limit, Children& children) {
    at_.load(parent.key.position());
    const History<true> history(at_, reductions_, parent.summary);
    const Cards manual = at_.manual_cards(at_.position.home());
    Steps<true>(at_, reductions_, limit).for_each([&](const Step& step) {
      const int cost = step.cost_with(manual);
      if (cost > limit || history.rules_out(at_, step)) return;
      Successor next(at_, step);
      next.play_safe_cards();
      const Cards doomed = at_.doomed_after(step.lifted(), step.moved(), step.target);
      const int bound = bound_.of(at_, next.position, doomed, limit - cost);
      if (cost + bound > limit) return;
      const int score = crampedness(next.position, next.exposed);
      children.push_back({.key = Key(next.position),
                          .cost = cost,
                          .bound = bound,
                          .score = kDetour * bound + score,
                          .penalty = score / kScorePerPenalty,
                          .summary = history.after(at_, next),
                          .parent = parent.id});
    });
  }

  Reductions reductions_;
  bool use_avx2_;
  Layout at_;
  PlayerBound bound_;
};

}  // namespace fewmoves::freecell
