// The children of one position. They are gathered, compared with the stored positions, and given
// their bounds, in separate calls. Between those, the memory that the next one reads can arrive.
#pragma once

#include <algorithm>
#include <span>

#include "freecell/bound_cache.hpp"
#include "freecell/card_metric.hpp"
#include "freecell/dead_end.hpp"
#include "freecell/history.hpp"
#include "freecell/needless_digs.hpp"

namespace fewmoves::freecell {

// A child whose feedback set has a size that is known to lie in [least, most]. It is wanted only if
// that size is at most `limit`.
struct Candidate {
  Candidate(const Layout& parent, const Step& step) : next(parent, step) {}

  Successor next;
  Cards doomed;
  Cards open;
  Cards useful;  // No other open card moves in a plan within the cost limit.
  int cost;
  int certain;
  int least;
  int most;
  int limit;
  Rival<Key> rival;
  BoundCache::Query query;
  std::uint64_t hash;
};

// A beam caps the slack, so it keeps dead ends, which might be won with more. It makes tight safe
// moves whatever the slack, since positions that differ only by those would crowd its layers.
enum class Purpose { kProof, kBeam };

template <class Metric>
class Expansion {
 public:
  using Table = typename Metric::Table;

  explicit Expansion(const Deal& deal)
      : at(deal),
        reductions_(deal.reductions),
        use_avx2_(reductions_.vector_instructions && has_avx2()),
        steps_(max_steps(deal)) {}

  // Unpacks the position into `at`, and works out its bound afresh.
  int load_and_bound(const Position& position, BoundCache& cache, Table& table) {
    load(position);
    if (!reductions_.lattice) return metric_.certain;
    if constexpr (Metric::kHasManualMoves) {
      return metric_.certain + metric_.find_useful(at, table, kNoCostLimit, kNoCostLimit);
    } else {
      return metric_.certain + look_up(cache, position, metric_.open, 0, kCardCount);
    }
  }

  // How many detours the loaded position must waste, as far as dead ends show.
  int sure_waste() const {
    int waste = 0;
    while (is_dead_end(waste)) ++waste;
    return waste;
  }

  // Finds the children that may be worth their cost.
  std::vector<Candidate>& gather(const Parent<Key>& parent, int bound, int slack, Purpose purpose,
                                 Table& table) {
    load(parent.key.position());
    candidates_.clear();
    const int feedback_size = bound - metric_.certain;
    const bool is_proof = purpose == Purpose::kProof;
    if (reductions_.lattice && reductions_.useful_cards)
      metric_.find_useful(at, table, feedback_size, is_proof ? slack : kNoCostLimit);
    // Under `runs` the position's own useful cards were not known when it was stored.
    const bool knows_more =
        parent.has_lost_slack || (Metric::kRuns && !Metric::kHasManualMoves && is_proof);
    if (knows_more && reductions_.dead_ends && is_dead_end(slack)) return candidates_;
    history_ = History<Metric::kRuns>(at, reductions_, parent.summary);
    parent_id_ = parent.id;
    const auto least_after = [&](Forecast child) {
      return std::max(0, feedback_size - child.max_saved);
    };
    const auto limit_after = [&](const Step& step, Forecast child) {
      return bound + slack - metric_.cost(step) - child.certain;
    };
    // Which steps pass cannot be predicted, so they are filtered without a branch.
    int passed = 0;
    Steps<Metric::kRuns>(at, reductions_, slack, metric_.idle).for_each([&](const Step& step) {
      const Forecast forecast = metric_.forecast(at, step);
      steps_[passed] = step;
      passed += all_hold(least_after(forecast) <= limit_after(step, forecast),
                         !history_.rules_out(at, step));
    });
    const Cards safe = at.safe_cards(at.position.home());
    for (const Step& step : std::span(steps_.data(), passed)) {
      const Forecast forecast = metric_.forecast(at, step);
      Candidate& child = candidates_.emplace_back(at, step);
      child.cost = metric_.cost(step);
      child.certain = forecast.certain;
      child.least = least_after(forecast);
      child.limit = limit_after(step, forecast);
      child.useful = child.least == child.limit ? forecast.useful : kAll;
      const Payers payers = metric_.payers_after(at, child.next);
      child.doomed = payers.doomed;
      child.open = payers.open;
      const Cards moved = Metric::kRuns ? step.moved() : only(step.card);
      // Each card that lands, or that is open again, adds at most one to the feedback set.
      child.most =
          reductions_.lattice ? feedback_size + count(child.open & (moved | ~metric_.open)) : 0;
      if (reductions_.safe_moves &&
          any_holds(step.target == kHome,
                    (safe & (child.next.exposed | child.next.position.in_cells())) != 0)) {
        child.next.play_safe_cards();
      }
      if constexpr (Metric::kHasManualMoves) {
        if (!settle(child, purpose, table)) candidates_.pop_back();
      } else {
        if (purpose == Purpose::kBeam) play_tight_safe_moves(child);
        child.open &= ~at.due(child.next.position.home());
      }
    }
    return candidates_;
  }

  // Starts to look for each child's rival among the stored positions.
  const std::vector<Candidate>& find_rivals(const auto& stored) {
    const NeedlessDigs digs(at, reductions_);
    for (Candidate& child : candidates_) {
      digs.find_rival(child.next, child.cost, child.rival);
      if (looks_for_rival(child)) stored.start(child.rival);
    }
    return candidates_;
  }

  void follow_rivals(const auto& stored) {
    for (Candidate& child : candidates_) {
      if (looks_for_rival(child)) stored.follow(child.rival);
    }
  }

  // Drops the children that their rivals beat. For the others it starts to load the cache's entry.
  void drop_beaten(const auto& stored, const BoundCache& cache) {
    if (unbeaten_.size() < candidates_.size()) unbeaten_.resize(candidates_.size());
    unbeaten_count_ = 0;
    for (Candidate& child : candidates_) {
      unbeaten_[unbeaten_count_] = &child;
      unbeaten_count_ += !(looks_for_rival(child) && stored.is_beaten(child.rival));
    }
    if constexpr (!Metric::kHasManualMoves) {
      for (Candidate* unbeaten : std::span(unbeaten_.data(), unbeaten_count_)) {
        Candidate& child = *unbeaten;
        child.query = BoundCache::make_query(child.next.position, child.open, child.next.exposed);
        cache.prefetch(child.hash = child.query.hash());
      }
    }
  }

  // Computes the bounds of the other children, and appends those that are within the limit.
  template <class PenaltyOf>
  void finish(BoundCache& cache, std::vector<Child<Key>>& children, PenaltyOf penalty_of) {
    for (Candidate* unbeaten : std::span(unbeaten_.data(), unbeaten_count_)) {
      Candidate& child = *unbeaten;
      // A dead end costs less to find than a count that the cache lacks, but more than one it has.
      int feedback_size = child.least, survives_with = BoundCache::kNoAnswer;
      if constexpr (!Metric::kHasManualMoves) {
        if (child.least < child.most) {
          feedback_size = cache.get(child.query, child.hash, [&] {
            if (!survives(child, child.limit - child.least)) return BoundCache::kNoAnswer;
            survives_with = child.least;
            return compute_feedback_size(cache, child);
          });
          if (feedback_size == BoundCache::kNoAnswer || feedback_size > child.limit) continue;
        }
        if (feedback_size != survives_with && !survives(child, child.limit - feedback_size))
          continue;
      }
      // It is built in place, as copying what was just written in small parts stalls the processor.
      Child<Key>& added = children.emplace_back();
      std::construct_at(&added.key, child.next.position);
      added.cost = child.cost;
      added.bound = child.certain + feedback_size;
      added.penalty = penalty_of(child.next);
      added.summary = history_.after(at, child.next);
      added.parent = parent_id_;
    }
  }

  // The path summary for a beam. It allows no lazy moves, which rely on paths that a beam may drop.
  PathSummary beam_summary(const Candidate& child) const {
    return history_.without_lazy_moves(history_.after(at, child.next));
  }

  Layout at;

 private:
  using Movers = typename Metric::Movers;

  // An upper limit on a position's steps. A card may go home or into a cell. It may go onto a
  // parent or an empty column, and so may each of the 12 longer runs that can end in it. With
  // cells, it may also go to the floor of any column that is first dug clear.
  static std::size_t max_steps(const Deal& deal) {
    const int targets = (deal.rules.build == Build::kRank ? 4 : 2) + 1;
    const int floors = deal.rules.cells ? static_cast<int>(deal.columns.size()) : 0;
    return kCardCount * (2 + floors + targets * (Metric::kRuns ? 13 : 1)) + 1;
  }

  void load(const Position& position) {
    at.load(position);
    metric_.load(at);
  }

  // Under `player` a child has its bound by now, so nothing is saved if it is its own rival.
  static bool looks_for_rival(const Candidate& child) {
    return !Metric::kHasManualMoves || child.rival.max_cost < child.cost;
  }

  // The child's open cards that a plan within the cost limit may move.
  static Cards moving(const Candidate& child) {
    return Metric::kRuns ? child.open & child.useful : child.open;
  }

  bool is_dead_end(int slack) const {
    const auto stalls = [&](Payers payers, int waste) {
      return DeadEnd<Metric>::is_reached(at, Successor(at), payers.doomed, payers.open, waste,
                                         metric_.useful_manual);
    };
    if (!stalls(metric_.payers(at), slack)) return false;
    // The detour may be wasted on a larger feedback set instead (run_metric.hpp).
    if constexpr (Metric::kRuns) return slack == 0 || stalls(metric_.all_payers(), slack - 1);
    return true;
  }

  int compute_feedback_size(BoundCache& cache, const Candidate& child) {
    const Step& step = child.next.step();
    return at.with_run_on(step.moved(), step.target, [&] {
      return look_up(cache, child.next.position, child.open, child.least, child.most);
    });
  }

  // Returns the size of the feedback set, which must lie from `least` to `most`. `at.blocks` must
  // be those of the position.
  //
  // Without the cards that are on no cycle, and the places that matter only to them, the cache
  // often has an answer that it lacked.
  int look_up(BoundCache& cache, const Position& position, Cards open, int least, int most) {
    open = without_loose_ends(at.blocks, open);
    Cards relevant = 0;
    for (Cards more = open; (more &= position.moved() & ~relevant);) {
      relevant |= more;
      const Cards upper = std::exchange(more, 0);
      at.for_each_parent([&](Code code) { more |= at.parents(upper & position.with(code), code); });
    }
    return cache.get(BoundCache::make_query_with(position, open, relevant), [&] {
      return metric_.compute_feedback_size(use_avx2_, at, position, open, least, most);
    });
  }

  // Under `player`, finds the child's bound, and says whether it may yet be won within the cost
  // limit. That drops most children, and for less than it costs to look for their rivals.
  bool settle(Candidate& child, Purpose purpose, Table& easier_game) const {
    const Cards home = child.next.position.home();
    child.open &= ~home;
    typename Table::Solution solution{0, child.open, kAll};
    if (reductions_.lattice) {
      solution = easier_game.solve(at, home, child.open, std::min(child.most, child.limit));
    }
    child.least = child.most = solution.cost;
    const int slack = child.limit - solution.cost;
    if (slack != 0 || !reductions_.dead_ends || purpose == Purpose::kBeam) return slack >= 0;
    return !DeadEnd<Metric>::is_reached(at, child.next, child.doomed, child.open & solution.lifted,
                                        0, solution.manual);
  }

  // Makes the child's tight safe moves, and says whether it may yet be won within the cost limit.
  // `slack` may be more than the child's true slack, but never less.
  bool survives(Candidate& child, int slack) const {
    if (slack == 0) play_tight_safe_moves(child);
    return !reductions_.dead_ends ||
           !DeadEnd<Metric>::is_reached(at, child.next, child.doomed, moving(child), slack);
  }

  // TIGHT SAFE MOVES. With no slack few detours are left, and each metric's Movers say which. Say
  // 7H can go home. No detour starts at it, so its only use is to take a black six. If it is in a
  // cell, or no detour can put a black six on it, then no plan within the cost limit uses it. It
  // goes home now, which leaves every move as much room, and the bound stays the same.
  void play_tight_safe_moves(Candidate& child) const {
    if (!reductions_.tight_safe_moves) return;
    Successor& next = child.next;
    next.play([&](Cards ready) {
      const Movers movers(at, next, child.doomed, moving(child) & ~at.due(next.position.home()));
      Cards useless = ready;
      for (int card : Each{ready & next.exposed}) {
        if (movers.takers(card) & movers.starters) useless ^= only(card);
      }
      return useless;
    });
    child.open &= ~at.due(next.position.home());
  }

  Reductions reductions_;
  bool use_avx2_;
  Metric metric_;
  History<Metric::kRuns> history_;
  std::uint32_t parent_id_ = 0;
  std::vector<Step> steps_;
  std::vector<Candidate> candidates_;
  std::vector<Candidate*> unbeaten_;
  std::size_t unbeaten_count_ = 0;
};

}  // namespace fewmoves::freecell
