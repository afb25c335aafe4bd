// The beam's view of a game with side constraints. It has no exact search: the bound and the safe
// moves are those of the plain game, and serve only as a guide.
#pragma once

#include "freecell/card_model.hpp"

namespace fewmoves::freecell {

class ConstrainedModel : public BeamTraits {
 public:
  struct Key {
    freecell::Key position;
    int cell_moves;  // Counted only if they are capped.

    bool operator==(const Key&) const = default;
    std::uint64_t hash() const { return mix(position.hash(), cell_moves); }
  };

  ConstrainedModel(const Deal& deal, Allowance& allowance, int threads)
      : deal_(deal), plain_(deal, allowance, threads), at_(deal) {
    const int cap = deal.constraints.most_cell_moves;
    // Plain plans fill a cell in about every second detour. Below that, cell moves are scarce.
    if (cap >= 0) price_ = std::min(2 * kDetour, kDetour * plain_.root().bound / (3 * cap + 1));
  }

  static std::uint64_t kind(const Key& key) { return BeamTraits::kind(key.position); }

  Child<Key> root() {
    const auto root = plain_.root();
    return {{root.key, 0}, 0, root.bound};
  }

  bool is_won(const Key& key, int bound) {
    Plan ending;
    return bound == 0 && play_out(at_, key.position.position(), ending);
  }

  void propose(const Parent<Key>& parent, int, int, std::vector<Child<Key>>& children) {
    const Key& key = parent.key;
    const Constraints& constraints = deal_.constraints;
    at_.load(key.position.position());
    Steps<false>(at_, deal_.reductions, kMostWaste).for_each([&](const Step& step) {
      const bool is_capped = constraints.most_cell_moves >= 0;
      const int cell_moves = is_capped ? key.cell_moves + count(step.dug) : 0;
      if (step.dug & constraints.never_in_cell) return;
      if (is_capped && cell_moves > constraints.most_cell_moves) return;
      Successor next(at_, step);
      next.play([&](Cards ready) {
        const Cards home = next.position.home();
        return ready & at_.safe_cards(home) & ~at_.held_back(home);
      });
      const Key child{freecell::Key(next.position), cell_moves};
      const Appraisal appraisal = appraise(child);
      children.push_back({.key = child,
                          .cost = step.cost(),
                          .bound = appraisal.bound,
                          .promise = appraisal.promise,
                          .parent = parent.name});
    });
  }

  Appraisal appraise(const Key& key) {
    Appraisal appraisal = plain_.appraise(key.position);
    appraisal.promise += price_ * key.cell_moves;
    return appraisal;
  }

  Plan moves(const std::vector<Key>& path) {
    std::vector<freecell::Key> positions;
    for (const Key& key : path) positions.push_back(key.position);
    return plain_.moves(positions);
  }

 private:
  Deal deal_;
  CardModel plain_;
  Layout at_;
  int price_ = 0;
};

}  // namespace fewmoves::freecell
