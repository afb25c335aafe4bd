// The FreeCell family under the `cards` metric. A plan's cost is its number of detours.
#pragma once

#include <algorithm>
#include <memory>

#include "freecell/expansion.hpp"
#include "freecell/packer.hpp"
#include "freecell/promise.hpp"
#include "freecell/trace.hpp"
#include "search/dispatch.hpp"

namespace fewmoves::freecell {

class CardModel : public BeamTraits {
 public:
  using Packer = freecell::Packer;
  using Children = std::vector<Child<Key>>;

  CardModel(const Deal& deal, Allowance& allowance, int threads = 1)
      : reductions_(deal.reductions),
        use_avx2_(reductions_.vector_instructions && has_avx2()),
        expansions_{Expansion(deal, reductions_), Expansion(deal, reductions_)},
        cache_(std::make_shared<BoundCache>(allowance, threads)) {}

  Child<Key> root() {
    const Key key(layout().start);
    return {key, 0, bound(key)};
  }

  int bound(const Key& key) { return appraise(key).bound; }

  bool is_won(const Key& key, int bound) {
    return bound == 0 && (reductions_.lattice || key.position().home() == layout().deck);
  }

  // The two expansions take turns: one gathers while the cache's entries for the other arrive.
  void expand(const std::vector<Parent<Key>>& parents, int bound, int slack, Children& children) {
    dispatch(use_avx2_, [&] {
      for (std::size_t i = 0; i <= parents.size(); ++i) {
        if (i < parents.size()) {
          expansions_[i % 2].gather(parents[i], bound, slack, DeadEnds::kDrop);
          expansions_[i % 2].ask(*cache_);
        }
        if (i > 0) expansions_[(i - 1) % 2].finish(*cache_, children);
      }
    });
  }

  // The slack is capped here, so a position that is a dead end within it may yet be won.
  void propose(const Parent<Key>& parent, int bound, int slack, Children& children) {
    dispatch(use_avx2_, [&] {
      const int waste = std::min(slack, kMostWaste);
      for (const Candidate& child : expansions_[0].gather(parent, bound, waste, DeadEnds::kKeep)) {
        const Successor& next = child.next;
        const int least = count(child.doomed) + child.least;
        const int doubt = kDetour * (child.most - child.least) / 3;
        children.push_back({.key = Key(next.position),
                            .cost = next.step().cost(),
                            .bound = least,
                            .promise = rough_promise(next.position, next.exposed, least) + doubt,
                            .parent = parent.name});
      }
    });
  }

  Appraisal appraise(const Key& key) {
    return dispatch(use_avx2_, [&] {
      Layout& at = layout();
      at.load(key.position());
      int bound = count(at.doomed);
      if (reductions_.lattice) {
        bound += cache_->answer(BoundCache::ask(at.position, at.doubtful, at.exposed), [&] {
          return count_circle_breakers(use_avx2_, at.blocks, at.doubtful);
        });
      }
      return Appraisal{bound, promise(at, bound)};
    });
  }

  Plan moves(const std::vector<Key>& path) { return trace<false>(layout(), reductions_, path); }

 private:
  using DeadEnds = Expansion::DeadEnds;

  Layout& layout() { return expansions_[0].at; }

  Reductions reductions_;
  bool use_avx2_;
  Expansion expansions_[2];
  std::shared_ptr<BoundCache> cache_;
};

}  // namespace fewmoves::freecell
