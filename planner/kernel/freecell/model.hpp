// The FreeCell family as the searches see it. A plan's cost is its number of detours.
#pragma once

#include <algorithm>
#include <memory>

#include "freecell/expansion.hpp"
#include "freecell/packer.hpp"
#include "freecell/promise.hpp"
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

  static constexpr bool kHasHandicaps = true;
  static constexpr std::size_t kAppraisedPerPlace = 3;
  static constexpr int kCrowding = 16;

  Model(const Deal& deal, Allowance& allowance, int threads = 1)
      : reductions_(deal.reductions),
        cells_(deal.cells),
        use_avx2_(reductions_.vector_instructions && has_avx2()),
        expansions_{Expansion<Metric>(deal), Expansion<Metric>(deal)},
        cache_(std::make_shared<BoundCache>(allowance, threads)),
        network_(deal.network ? deal.network : &kFittedNetwork) {
    // Plain plans fill a cell in about every second detour. Below that, cell moves are scarce.
    if (const int cap = deal.constraints.most_cell_moves; cap >= 0) {
      cell_price_ = std::min(2 * kDetour, kDetour * root().bound / (3 * cap + 1));
    }
  }

  Child<Key> root() {
    const Key key(layout().start);
    return {key, 0, bound(key)};
  }

  int bound(const Key& key) { return expansions_[0].load_and_bound(key.position(), *cache_); }

  bool is_won(const Key& key, int bound) {
    return bound == 0 && (reductions_.lattice || key.position().home() == layout().deck);
  }

  // The two expansions take turns: one gathers while the cache's entries for the other arrive.
  void expand(const std::vector<Parent<Key>>& parents, int bound, int slack, Children& children) {
    const auto handicap_of = [&](const Successor& next) {
      const bool are_cells_full = count(next.position.in_cells()) == cells_;
      const int look = rough(next.position, next.exposed, 0) + kDetour / 2 * are_cells_full;
      return (look - kLeastRoughPromise) / kPromisePerHandicap;
    };
    dispatch(use_avx2_, [&] {
      for (std::size_t i = 0; i <= parents.size(); ++i) {
        if (i < parents.size()) {
          expansions_[i % 2].gather(parents[i], bound, slack, Purpose::kProof);
          expansions_[i % 2].ask(*cache_);
        }
        if (i > 0) expansions_[(i - 1) % 2].finish(*cache_, children, handicap_of);
      }
    });
  }

  void propose(const Parent<Key>& parent, int bound, int slack, Children& children) {
    dispatch(use_avx2_, [&] {
      const auto& candidates =
          expansions_[0].gather(parent, bound, std::min(slack, kMostWaste), Purpose::kBeam);
      // What the network thinks of a position mostly holds for its children too.
      const int inherited = parent.promise - rough(layout().position, layout().exposed, bound);
      for (const Candidate& child : candidates) {
        const Successor& next = child.next;
        const int least = child.certain + child.least;
        const int doubt = kDetour / 3 * (child.most - child.least);
        children.push_back(
            {.key = Key(next.position),
             .cost = next.step().cost(),
             .bound = least,
             .promise = rough(next.position, next.exposed, least) + doubt + inherited,
             .note = expansions_[0].beam_note(child),
             .parent = parent.name});
      }
    });
  }

  Appraisal appraise(const Key& key, int cost_limit) {
    return dispatch(use_avx2_, [&] {
      const Estimate known = estimate(key);
      if (known.bound + known.sure_waste > cost_limit) return Appraisal{cost_limit + 1, 0};
      const Layout& at = layout();
      return Appraisal{known.bound, rough(at.position, at.exposed, known.bound) +
                                        network_->correction(at, known)};
    });
  }

  // Leaves the position in the layout.
  Estimate estimate(const Key& key) {
    return {bound(key), expansions_[0].sure_waste(), Metric::kRuns};
  }
  Layout& layout() { return expansions_[0].at; }

  // Positions with the same cards out of their dealt places are of one kind.
  static std::uint64_t kind(const Key& key) {
    const Position position = key.position();
    return mix(position.gone | position.moved(), 0);
  }

  Plan moves(const std::vector<Key>& path) {
    return trace<Metric::kRuns>(layout(), reductions_, path);
  }

 private:
  // Steps that waste more detours than this are hardly ever kept in a beam.
  static constexpr int kMostWaste = 2;
  static constexpr int kPromisePerHandicap = 24;

  int rough(const Position& position, Cards exposed, int bound) const {
    return rough_promise(position, exposed, bound) + cell_price_ * position.cell_moves;
  }

  Reductions reductions_;
  int cells_;
  bool use_avx2_;
  Expansion<Metric> expansions_[2];
  std::shared_ptr<BoundCache> cache_;
  const Network* network_;
  int cell_price_ = 0;
};

}  // namespace fewmoves::freecell
