// The games of open columns as the searches see them. A plan's cost is its number of detours.
//
// It also plays under greedy autoplay. Such a plan is a plan of the plain game too, so the bound
// and the dead ends hold as they are. steps.hpp and history.hpp argue the other reductions again.
#pragma once

#include <algorithm>
#include <memory>

#include "freecell/expansion.hpp"
#include "freecell/heuristic.hpp"
#include "freecell/packer.hpp"
#include "freecell/trace.hpp"
#include "search/dispatch.hpp"

namespace fewmoves::freecell {

template <class Metric>
class Model {
 public:
  using Deal = freecell::Deal;
  using Key = freecell::Key;
  using Packer = freecell::Packer;
  using Children = std::vector<Child<Key>>;

  static constexpr bool kHasPenalties = true;
  static constexpr std::size_t kEvaluatedPerPlace = 3;
  static constexpr int kCrowding = 16;
  // Runs give more positions that are alike, and sweeps find plans sooner if they avoid those.
  static constexpr bool kAlwaysVariesSweeps = Metric::kRuns;

  Model(const Deal& deal, MemoryBudget& budget, int threads = 1)
      : reductions_(deal.reductions),
        cells_(deal.rules.cells),
        use_avx2_(reductions_.vector_instructions && has_avx2()),
        expansions_(kGroupSize, Expansion<Metric>(deal)),
        cache_(std::make_shared<BoundCache>(budget, threads)),
        table_(deal, budget),
        network_(deal.network ? deal.network : &kFittedNetwork) {
    // Plain plans fill a cell in about every second detour. Below that, cell moves are scarce.
    if (const int cap = deal.constraints.max_cell_moves; cap >= 0) {
      cell_price_ = std::min(2 * kDetour, kDetour * root().bound / (3 * cap + 1));
    }
  }

  Child<Key> root() {
    const Key key(layout().start);
    return {key, 0, bound(key)};
  }

  int bound(const Key& key) {
    return expansions_[0].load_and_bound(key.position(), *cache_, table_);
  }

  bool is_won(const Key& key, int bound) {
    const bool is_enough = reductions_.lattice && !Metric::kHasManualMoves;
    return bound == 0 && (is_enough || key.position().home() == layout().deck);
  }

  // Expands the parents. A group of them goes through each stage together, so that the memory which
  // one of them needs for the next stage arrives while the others work.
  void expand(const std::vector<Parent<Key>>& parents, int bound, int slack, const auto& stored,
              Children& children) {
    const auto penalty_of = [&](const Successor& next) {
      const bool are_cells_full = count(next.position.in_cells()) == cells_;
      const int score = rough(next.position, next.exposed, 0) + kDetour / 2 * are_cells_full;
      return (score - kMinRoughScore) / kScorePerPenalty;
    };
    dispatch(use_avx2_, [&] {
      for (auto parent = parents.begin(); parent != parents.end();) {
        const std::span group(expansions_.data(),
                              std::min<std::size_t>(kGroupSize, parents.end() - parent));
        for (auto& expansion : group) {
          expansion.gather(*parent++, bound, slack, Purpose::kProof, table_);
          expansion.find_rivals(stored);
        }
        for (auto& expansion : group) expansion.follow_rivals(stored);
        for (auto& expansion : group) expansion.drop_beaten(stored, *cache_);
        for (auto& expansion : group) expansion.finish(*cache_, children, penalty_of);
      }
    });
  }

  // For the inspector: calls visit(child, cost, rival) for each step that any slack allows.
  void for_each_rival(const Key& key, auto visit) {
    expansions_[0].gather({key, 0, 0}, bound(key), kNoCostLimit, Purpose::kProof, table_);
    for (const Candidate& child : expansions_[0].find_rivals(NothingStored{})) {
      visit(Key(child.next.position), child.cost, child.rival);
    }
  }

  void propose(const Parent<Key>& parent, int bound, int slack, Children& children) {
    dispatch(use_avx2_, [&] {
      const auto& candidates =
          expansions_[0].gather(parent, bound, std::min(slack, kMaxWaste), Purpose::kBeam, table_);
      // Children inherit the network's correction of their parent, which mostly holds for them too.
      const int inherited = parent.score - rough(layout().position, layout().exposed, bound);
      for (const Candidate& child : candidates) {
        const Successor& next = child.next;
        const int least = child.certain + child.least;
        const int uncertainty = kDetour / 3 * (child.most - child.least);
        children.push_back(
            {.key = Key(next.position),
             .cost = child.cost,
             .bound = least,
             .score = rough(next.position, next.exposed, least) + uncertainty + inherited,
             .summary = expansions_[0].beam_summary(child),
             .parent = parent.id});
      }
    });
  }

  Evaluation evaluate(const Key& key, int cost_limit) {
    return dispatch(use_avx2_, [&] {
      const Estimate known = estimate(key);
      if (known.bound + known.sure_waste > cost_limit) return Evaluation{cost_limit + 1, 0};
      const Layout& at = layout();
      return Evaluation{known.bound, rough(at.position, at.exposed, known.bound) +
                                         network_->correction(at, known)};
    });
  }

  // Computes what the network needs to know of the bound, and leaves the position in layout().
  Estimate estimate(const Key& key) {
    return {bound(key), expansions_[0].sure_waste(), Metric::kRuns};
  }
  Layout& layout() { return expansions_[0].at; }

  // Positions are similar if the same cards have left their dealt places.
  static std::uint64_t similarity_hash(const Key& key) {
    return mix(key.position().not_as_dealt(), 0);
  }

  Plan moves(const std::vector<Key>& path) {
    return trace<Metric::kRuns>(layout(), reductions_, path);
  }

 private:
  static constexpr std::size_t kGroupSize = 8;
  // Steps that waste more detours than this are hardly ever kept in a beam.
  static constexpr int kMaxWaste = 2;
  static constexpr int kScorePerPenalty = 24;

  int rough(const Position& position, Cards exposed, int bound) const {
    return rough_score(position, exposed, bound) + cell_price_ * position.cell_moves;
  }

  Reductions reductions_;
  int cells_;
  bool use_avx2_;
  std::vector<Expansion<Metric>> expansions_;
  std::shared_ptr<BoundCache> cache_;
  typename Metric::Table table_;
  const Network* network_;
  int cell_price_ = 0;
};

}  // namespace fewmoves::freecell
