// Klondike as the searches see it. steps.hpp has its moves, and bound.hpp its bound.
#pragma once

#include "klondike/bound.hpp"
#include "klondike/packer.hpp"
#include "klondike/steps.hpp"

namespace fewmoves::klondike {

class Model {
 public:
  using Deal = klondike::Deal;
  using Key = klondike::Key;
  using Packer = klondike::Packer;
  using Children = std::vector<Child<Key>>;

  static constexpr bool kHasPenalties = true;
  static constexpr std::size_t kEvaluatedPerPlace = 2;
  static constexpr int kCrowding = 8;

  Model(const Deal& deal, MemoryBudget& budget, int threads = 1)
      : layout_(deal),
        reductions_(deal.reductions),
        bound_(layout_, reductions_, budget, threads),
        start_(Packer(deal).pack(piles_of(deal))) {}

  Child<Key> root() const { return {start_, 0, bound(start_)}; }

  int bound(const Key& key) const { return bound_.of(layout_, layout_.unpack(key)); }

  bool is_won(const Key& key, int bound) const {
    Plan unused;
    return bound == 0 && goes_home(layout_.unpack(key), unused);
  }

  // Each stage takes all the children, so that the memory for the next arrives meanwhile.
  void expand(const std::vector<Parent<Key>>& parents, int bound, int slack, const auto& stored,
              Children& children) {
    const int max_cost = bound + slack;
    candidates_.clear();
    for (const auto& parent : parents) gather(parent, max_cost);
    for (Candidate& child : candidates_) stored.start(child.itself);
    for (Candidate& child : candidates_) stored.follow(child.itself);
    for (const auto& [next, itself, parent] : candidates_) {
      if (stored.is_beaten(itself)) continue;
      const int cost = itself.max_cost, rest = bound_.of(layout_, next, max_cost - cost);
      if (rest == Bound::kLost || cost + rest > max_cost) continue;
      children.push_back({.key = itself.key,
                          .cost = cost,
                          .bound = rest,
                          .score = score(next, rest),
                          .penalty = score(next, 0) * kPenaltiesPerCost / kScorePerCost,
                          .parent = parent});
    }
  }

  void propose(const Parent<Key>& parent, int bound, int slack, Children& children) {
    expand({parent}, bound, std::min(slack, kMaxWaste), NothingStored{}, children);
  }

  Evaluation evaluate(const Key& key, int /*cost_limit*/) {
    const Position at = layout_.unpack(key);
    const int rest = bound_.of(layout_, at);
    return {rest, score(at, rest)};
  }

  // Positions are similar if the same cards have left their dealt places.
  static std::uint64_t similarity_hash(const Key& key) { return mix(key.not_as_dealt(), 0); }

  Plan moves(const std::vector<Key>& path) const {
    Plan plan;
    for (std::size_t i = 1; i < path.size(); ++i) {
      const std::size_t before = plan.size();
      int least = kNoCostLimit;
      for_each_step(path[i - 1], kNoCostLimit, [&](const Position& next, int cost, auto moves) {
        if (cost >= least || !(next.key() == path[i])) return;
        least = cost;
        plan.resize(before);
        for (auto [card, target] : moves) plan.emplace_back(card, target);
      });
      if (least == kNoCostLimit) throw std::logic_error("a stored step cannot be repeated");
    }
    goes_home(layout_.unpack(path.back()), plan);
    return plan;
  }

 private:
  struct Candidate {
    Position position;
    Rival<Key> itself;
    std::uint32_t parent;
  };

  static constexpr int kScorePerCost = 16;
  // Steps that waste more than this are hardly ever kept in a beam.
  static constexpr int kMaxWaste = 12;

  void for_each_step(const Key& key, int max_cost, auto visit) const {
    const Position at = layout_.unpack(key);
    Steps(layout_, reductions_, at, max_cost, visit).for_each();
  }

  void gather(const Parent<Key>& parent, int max_cost) {
    for_each_step(parent.key, max_cost, [&](const Position& next, int cost, auto) {
      candidates_.push_back({next, {next.key(), cost, 0, nullptr, 0}, parent.id});
      bound_.prefetch(next);
    });
  }

  // A guess at the cost still to come, which only orders the searches.
  int score(const Position& at, int bound) const {
    return kScorePerCost * bound + 10 * count(at.dealt ^ at.bases) + 7 * count(at.waste) +
           4 * count(at.stock);
  }

  // Whether all cards can go home at no cost. It appends their moves to the plan.
  bool goes_home(Position at, Plan& plan) const {
    while (const Cards due = (at.exposed | layout_.top_of(at.waste)) & next_in_suit(at.home)) {
      layout_.move(at, lowest(due), kHome);
      plan.emplace_back(lowest(due), kHome);
    }
    return at.home == layout_.deck;
  }

  Layout layout_;
  Reductions reductions_;
  Bound bound_;
  Key start_;
  std::vector<Candidate> candidates_;
};

}  // namespace fewmoves::klondike
