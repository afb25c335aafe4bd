// Shortens a plan by plan neighbourhood graph search.
//
// A pass first grows a neighbourhood around each position of the plan, and then finds a shortest
// plan that stays within them. A shorter plan starts the next pass; otherwise the neighbourhood
// doubles. States leave their parents open, and only their places need be in the neighbourhood, so
// a shortcut can rejoin the plan with some cards on other parents.
#pragma once

#include <optional>
#include <stdexcept>

#include "decision/state_set.hpp"
#include "decision/trace.hpp"
#include "search/dispatch.hpp"

namespace fewmoves::decision {

template <class Parents>
class Shortening : public Search {
 public:
  using State = typename Moves<Parents>::State;
  using Key = typename Parents::Key;

  // Throws std::invalid_argument unless the plan wins, and moves runs only if they are unlimited.
  Shortening(const freecell::Deal& deal, const Reductions& reductions, Plan plan,
             std::size_t memory_bytes)
      : Search(memory_bytes),
        moves_(deal, without_reopening(reductions)),
        use_avx2_(reductions.vector_instructions && has_avx2()) {
    adopt(std::move(plan));
  }

  int lower_bound() const override { return 0; }
  std::uint64_t expansions() const override { return expansions_; }
  bool has_plan() const override { return detours_ <= cost_limit_; }
  Plan plan() override { return plan_; }

 private:
  // The states near one position of the plan, in breadth-first order.
  struct Region {
    ChargedVector<std::uint32_t> states;
    std::size_t expanded = 0;
  };

  // Reopening makes moves that would not be counted.
  static Reductions without_reopening(Reductions reductions) {
    reductions.reopening = false;
    return reductions;
  }

  void work(std::uint64_t max_states) override {
    if (detours_ == 0) return end_with_optimum();
    if (!near_) start_neighbourhood();
    dispatch(use_avx2_, [&] {
      const std::uint64_t end = expansions_ + std::clamp<std::uint64_t>(max_states, 1, 2048);
      while (expansions_ < end && near_ && outcome_ == Outcome::kRunning) {
        reached_ ? search_on() : grow();
      }
    });
  }

  [[gnu::noinline]] void adopt(Plan plan) {
    plan_ = std::move(plan);
    positions_ = {moves_.start};
    detours_ = 0;
    for (auto [card, place] : plan_) {
      const std::optional<State> next = moves_.after_placing(positions_.back(), card, place);
      if (!next) {
        throw std::invalid_argument("move " + std::to_string(positions_.size()) + " is not legal");
      }
      positions_.push_back(*next);
      detours_ += place != kHome;
    }
    if (!positions_.back().is_won()) throw std::invalid_argument("the plan does not win");
    for (State& position : positions_) moves_.play_safe_cards(position, [](int) {});
    near_.reset();
    reached_.reset();
  }

  std::uint32_t insert(StateSet<Parents>& set, const State& state, std::uint32_t parent) const {
    const Key key(state);
    return set.insert(moves_, key, static_cast<std::uint32_t>(key.hash()), parent);
  }

  void start_neighbourhood() {
    near_.emplace(budget_);
    regions_.clear();
    for (const State& position : positions_) {
      if (const std::uint32_t number = insert(*near_, position, 0)) {
        regions_.push_back({ChargedVector<std::uint32_t>(1, number, budget_)});
      }
    }
    next_region_ = 0;
  }

  // Expands one more state of the neighbourhood. Regions take turns, until each has had its quota.
  void grow() {
    if (next_region_ == quota_ * regions_.size()) return start_search();
    Region& region = regions_[next_region_++ % regions_.size()];
    if (region.expanded == region.states.size()) return;
    ++expansions_;
    const auto& node = near_->node(region.states[region.expanded++]);
    if (node.is_subsumed) return;
    moves_.for_each_child(node.key.state(), [&](const State& child) {
      if (const std::uint32_t number = insert(*near_, child, 0)) region.states.push_back(number);
    });
  }

  [[gnu::noinline]] void start_search() {
    reached_.emplace(budget_);
    insert(*reached_, positions_.front(), 0);
    done_[0] = done_[1] = depth_end_ = 0;
    depth_ = 0;
  }

  // Expands one more state of a breadth-first search within the neighbourhood. Foundation moves are
  // free, so all states of one depth make theirs before any makes a detour.
  void search_on() {
    if (done_[1] == depth_end_ && done_[0] == reached_->size()) {
      depth_end_ = reached_->size();
      if (++depth_ >= detours_ || done_[1] == depth_end_) return widen();
    }
    const bool by_detours = done_[1] < depth_end_;
    const std::uint32_t number = ++done_[by_detours];
    const State state = reached_->node(number).key.state();
    if (state.is_won()) return finish_pass();
    expansions_ += by_detours;
    moves_.for_each_move(state, [&](int, int destination, State& child) {
      if ((destination != kHome) != by_detours) return;
      moves_.play_safe_cards(child, [](int) {});
      if (near_->has_places_of(Key(child))) insert(*reached_, child, number);
    });
  }

  [[gnu::noinline]] void finish_pass() {
    reached_->restore_subsumed();
    Trace<Parents> trace(moves_);
    while (const std::uint32_t parent = reached_->earliest_with(Key(trace.position)).origin) {
      trace.step_back_to(reached_->node(parent).key.state());
    }
    adopt(trace.finish());
  }

  // After a search that found nothing shorter. If no region can grow, no plan is shorter.
  [[gnu::noinline]] void widen() {
    reached_.reset();
    quota_ *= 2;
    const auto is_closed = [](const Region& region) {
      return region.expanded == region.states.size();
    };
    if (std::all_of(regions_.begin(), regions_.end(), is_closed)) end_with_optimum();
  }

  void end_with_optimum() { outcome_ = has_plan() ? Outcome::kFound : Outcome::kExhausted; }

  Moves<Parents> moves_;
  bool use_avx2_;
  Plan plan_;
  int detours_ = 0;
  std::vector<State> positions_;  // Along the plan, after their safe moves.
  std::uint64_t expansions_ = 0;

  std::optional<StateSet<Parents>> near_;
  std::vector<Region> regions_;
  std::size_t quota_ = 16;  // Of turns for each region.
  std::size_t next_region_ = 0;

  std::optional<StateSet<Parents>> reached_;
  // How many of those have made their foundation moves, and how many their detours.
  std::uint32_t done_[2] = {};
  std::uint32_t depth_end_ = 0;
  int depth_ = 0;  // The detours of the states that are being added.
};

}  // namespace fewmoves::decision
