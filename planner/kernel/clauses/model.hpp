// A game of open columns under a timetable of clauses, as the searches see it.
//
// It allows exactly the plans of the plain model that satisfy the clauses. So a card may move from
// cell to cell or from floor to floor, and a plan may come back to a position, to pass the time.
// The bound, the dead ends and the beam's scores are the plain game's. timetable.hpp says which of
// its other reductions hold, and when.
#pragma once

#include <memory>
#include <optional>

#include "clauses/timetable.hpp"
#include "freecell/model.hpp"

namespace fewmoves::clauses {

using freecell::Step;
using freecell::Successor;

struct Deal {
  freecell::Deal plain;
  std::shared_ptr<const Timetable> timetable;
};

// A position and the phase of the time at which it was reached. Keys of one era are equal, and the
// search keeps the cheapest, which is the earliest.
struct Key {
  freecell::Key position;
  std::uint16_t phase;
  std::uint16_t era;

  bool operator==(const Key& other) const { return position == other.position && era == other.era; }
  std::uint64_t hash() const { return mix(position.hash(), era); }
};

template <class Metric>
class Model {
 public:
  using Deal = clauses::Deal;
  using Key = clauses::Key;
  using Children = std::vector<Child<Key>>;
  using Plain = freecell::Model<Metric>;

  static constexpr bool kHasPenalties = true;
  static constexpr std::size_t kEvaluatedPerPlace = Plain::kEvaluatedPerPlace;
  static constexpr int kCrowding = Plain::kCrowding;

  Model(const Deal& deal, MemoryBudget& budget, int threads = 1)
      : timetable_(deal.timetable), reductions_(deal.plain.reductions) {
    stages_.emplace_back(deal.plain, budget, threads);
    if (timetable_->steady_cells() < deal.plain.rules.cells) {
      freecell::Deal cramped = deal.plain;
      cramped.rules.cells = timetable_->steady_cells();
      stages_.emplace_back(cramped, budget, threads);
    }
  }

  Child<Key> root() {
    const Position start = stages_[0].at.start;
    const Key key = key_of(start, 0);
    const bool is_allowed = timetable_->allows(0, start, freecell::kHome, start);
    return {key, 0, is_allowed ? bound(key) : kNoCostLimit + 1};
  }

  int bound(const Key& key) { return stage(key.phase).plain.bound(key.position); }

  bool is_won(const Key& key, int bound) {
    return bound == 0 && play_out(key, [](int) {});
  }

  void expand(const std::vector<Parent<Key>>& parents, int bound, int slack, const auto& /*stored*/,
              Children& children) {
    dispatch(reductions_.vector_instructions && has_avx2(), [&] {
      for (const Parent<Key>& parent : parents) {
        for_each_step(parent.key, bound, slack, [&](const Step& step, const Key& landed) {
          const int child_bound = this->bound(landed);
          const int child_slack = bound + slack - step.cost() - child_bound;
          if (child_slack < 0) return;
          const Layout& at = stage(landed.phase).plain.layout();
          Successor next(at);
          const int phase =
              settle(at, next, landed.phase, child_slack ? kSafe : kTight, [](int) {});
          if (is_dead_end(at, next, child_slack)) return;
          const int score = freecell::rough_score(next.position, next.exposed, 0);
          children.push_back({.key = key_of(next.position, phase),
                              .cost = step.cost(),
                              .bound = child_bound,
                              .penalty = (score - freecell::kMinRoughScore) / kScorePerPenalty,
                              .parent = parent.id});
        });
      }
    });
  }

  // A beam gets far only if it sends cards home eagerly, but the clauses may need one of them
  // later. So a step gives both children, where they differ.
  void propose(const Parent<Key>& parent, int bound, int slack, Children& children) {
    slack = std::min(slack, kMaxWaste);
    Layout& from = stage(parent.key.phase).at;
    from.load(parent.key.position.position());
    const int inherited = parent.score - freecell::rough_score(from.position, from.exposed, bound);
    for_each_step(parent.key, bound, slack, [&](const Step& step, const Key& landed) {
      const int child_bound = this->bound(landed);
      if (step.cost() + child_bound > bound + slack) return;
      const Layout& at = stage(landed.phase).plain.layout();
      for (Haste haste : {kEager, kTight}) {
        Successor next(at);
        const int phase = settle(at, next, landed.phase, haste, [](int) {});
        const Key key = key_of(next.position, phase);
        if (haste == kTight && key == children.back().key) return;
        children.push_back(
            {.key = key,
             .cost = step.cost(),
             .bound = child_bound,
             .score = freecell::rough_score(next.position, next.exposed, child_bound) + inherited,
             .parent = parent.id});
      }
    });
  }

  Evaluation evaluate(const Key& key, int cost_limit) {
    return stage(key.phase).plain.evaluate(key.position, cost_limit);
  }

  static std::uint64_t similarity_hash(const Key& key) {
    return Plain::similarity_hash(key.position);
  }

  Plan moves(const std::vector<Key>& path) {
    Plan plan;
    for (std::size_t i = 1; i < path.size(); ++i) {
      const Plan moves = trace(path[i - 1], path[i]);
      plan.insert(plan.end(), moves.begin(), moves.end());
    }
    play_out(path.back(), [&](int card) { plan.emplace_back(card, freecell::kHome); });
    return plan;
  }

 private:
  // Which cards go home after a step: the safe ones; also those that are safe with no slack; or,
  // for a beam, all that would in the plain game, whatever the clauses may need them for.
  enum Haste { kSafe, kTight, kEager };

  static constexpr int kMaxWaste = 2;
  static constexpr int kScorePerPenalty = 24;

  // The plain game that the clauses restrict. If they cap the cells in the steady phase, that has a
  // game of its own with so many, in which far more positions are dead ends.
  struct Stage {
    Stage(const freecell::Deal& deal, MemoryBudget& budget, int threads)
        : at(deal), plain(deal, budget, threads) {}

    Layout at;  // Holds a parent, while the layout of `plain` holds its children.
    Plain plain;
  };

  Stage& stage(int phase) { return timetable_->is_steady(phase) ? stages_.back() : stages_[0]; }

  Key key_of(const Position& position, int phase) const {
    return {freecell::Key(position), static_cast<std::uint16_t>(phase),
            static_cast<std::uint16_t>(timetable_->era(phase))};
  }

  // Calls visit(step, child) for each step that the clauses allow, except some that need more
  // slack.
  void for_each_step(const Key& from, int bound, int slack, auto visit) {
    using namespace freecell;
    Layout& at = stage(from.phase).at;
    at.load(from.position.position());
    Metric metric;
    metric.load(at);
    const auto try_step = [&](const Step& step) {
      if constexpr (!Metric::kRuns) {
        const Forecast forecast = metric.forecast(at, step);
        const int least = std::max(0, bound - metric.certain - forecast.max_saved);
        if (step.cost() + forecast.certain + least > bound + slack) return;
      }
      Position before = at.position;
      int phase = from.phase;
      // Under clauses that allow lazy cells, the earlier digs are allowed if the last one is.
      if (step.dug) {
        before.put_in_cells(step.dug);
        for (int i = 0; i < count(step.dug); ++i) phase = timetable_->next(phase);
        if (!timetable_->allows(phase, before, kHome, before)) return;
      }
      phase = timetable_->next(phase);
      const Position after = Successor(at, step).position;
      if (timetable_->allows(phase, before, step.card, after)) visit(step, key_of(after, phase));
    };
    const freecell::Reductions of_steps{.safe_moves = false,
                                        .lazy_cells = reductions_.lazy_cells && !Metric::kRuns &&
                                                      timetable_->has_lazy_cells(from.phase)};
    Steps<Metric::kRuns>(at, of_steps, slack, Metric::kRuns ? 0 : metric.idle).for_each(try_step);
    if (timetable_->era(timetable_->next(from.phase)) != from.era) for_each_idle_step(at, try_step);
  }

  // Visits the moves that change nothing but the time: from cell to cell, and from floor to floor.
  static void for_each_idle_step(const Layout& at, auto& visit) {
    using namespace freecell;
    if (at.usable_cells) {
      for (int card : Each{at.position.in_cells() & ~at.never_in_cell}) visit(Step{0, card, kCell});
    }
    if (!at.empty_columns) return;
    for (int card : Each{at.exposed}) {
      Cards carried = 0;
      for (; Metric::kRuns && at.continues_run(card); card = at.under[card]) carried |= only(card);
      if (at.under[card] == kFloor && has(at.floor_takes(), card)) {
        visit(Step{0, card, kFloor, carried});
      }
    }
  }

  // Sends home the ready cards that choose(ready, phase) picks and the clauses allow, until there
  // are none. Calls record(card) for each, and returns the phase that it ends in.
  int send_home(Successor& next, int phase, auto choose, auto record) const {
    for (Cards cards = next.ready(); cards && (cards = choose(cards, phase));) {
      const int card = freecell::lowest(cards);
      Position after = next.position;
      after.send_home(freecell::only(card));
      if (timetable_->allows(timetable_->next(phase), next.position, card, after)) {
        next.send_home(freecell::only(card));
        record(card);
        phase = timetable_->next(phase);
        cards = next.ready();
      } else {
        cards ^= freecell::only(card);
      }
    }
    return phase;
  }

  // Makes the safe moves that follow a step, whose position `at` holds. They keep its bound.
  int settle(const Layout& at, Successor& next, int phase, Haste haste, auto record) const {
    using namespace freecell;
    const auto choose = [&](Cards ready, int now) -> Cards {
      // An unlimited run may carry a safe card, which would then need a move that no clause saw.
      if (haste != kEager && (Metric::kRuns || !timetable_->is_steady(now))) return 0;
      const Cards home = next.position.home();
      const Cards guarded = haste == kEager ? 0 : timetable_->guarded() & ~home;
      ready &= ~guarded;
      // A safe move also sends home the cards that could lie on its card, and those on them.
      const Cards above_guarded = at.parents(guarded | at.parents(guarded));
      const Cards chosen =
          reductions_.safe_moves ? ready & at.safe_cards(home) & ~above_guarded : 0;
      if (ready == chosen || haste == kSafe || !reductions_.tight_safe_moves) return chosen;
      const typename Metric::Movers movers(at, next, at.doomed, at.doubtful & ~at.due(home));
      for (int card : Each{ready & next.exposed & ~chosen}) {
        if (movers.takers(card) & movers.starters) ready ^= only(card);
      }
      return ready;
    };
    return send_home(next, phase, choose, record);
  }

  bool is_dead_end(const Layout& at, const Successor& next, int slack) const {
    if constexpr (Metric::kRuns) {
      return false;
    } else {
      const Cards open = at.doubtful & ~at.due(next.position.home());
      return reductions_.dead_ends &&
             freecell::DeadEnd<Metric>::is_reached(at, next, at.doomed, open, slack);
    }
  }

  // Sends cards home, the lowest first, and says whether that wins. If the clauses need another
  // order, the search goes on from this state, and finds it.
  bool play_out(const Key& key, auto record) {
    Layout& at = stage(key.phase).at;
    at.load(key.position.position());
    Successor next(at);
    send_home(next, key.phase, [](Cards ready, int) { return ready; }, record);
    return next.position.home() == at.deck;
  }

  // Returns the fewest moves by which a step leads from one state to the other.
  Plan trace(const Key& from, const Key& to) {
    std::optional<Plan> shortest;
    for_each_step(from, bound(from), kNoCostLimit, [&](const Step& step, const Key& landed) {
      Layout& at = stage(landed.phase).plain.layout();
      at.load(landed.position.position());
      for (Haste haste : {kSafe, kTight, kEager}) {
        Plan plan;
        freecell::trace_cell_moves(stage(from.phase).at, step.dug, plan);
        plan.emplace_back(step.card, step.target);
        Successor next(at);
        const auto record = [&](int card) { plan.emplace_back(card, freecell::kHome); };
        const int phase = settle(at, next, landed.phase, haste, record);
        const bool arrives = phase == to.phase && freecell::Key(next.position) == to.position;
        if (arrives && (!shortest || plan.size() < shortest->size())) shortest = plan;
      }
    });
    if (!shortest) throw std::logic_error("the search stored a step that it cannot repeat");
    return *shortest;
  }

  std::shared_ptr<const Timetable> timetable_;
  freecell::Reductions reductions_;
  std::vector<Stage> stages_;
};

}  // namespace fewmoves::clauses
