// A game that the general searches play through its model.
#pragma once

#include "search/beam.hpp"
#include "search/best_first.hpp"

namespace fewmoves {

template <class Model>
class ModelInspector : public Inspector {
 public:
  explicit ModelInspector(const typename Model::Deal& deal)
      : model_(deal, budget_), packer_(deal) {}

  int bound(const Piles& position) override { return model_.bound(packer_.pack(position)); }

  std::vector<Child<Piles>> children(const Piles& position, PathSummary summary,
                                     int slack) override {
    const auto key = packer_.pack(position);
    std::vector<Child<typename Model::Key>> packed;
    model_.expand({{key, summary, 0}}, model_.bound(key), std::clamp(slack, 0, kNoCostLimit),
                  NothingStored{}, packed);
    std::vector<Child<Piles>> children;
    for (const auto& child : packed) {
      children.push_back({.key = packer_.unpack(child.key),
                          .cost = child.cost,
                          .bound = child.bound,
                          .summary = child.summary});
    }
    return children;
  }

  std::vector<Rivalry> rivals(const Piles& position) override {
    std::vector<Rivalry> found;
    const auto add = [&](const auto& child, int cost, const auto& rival) {
      found.emplace_back(packer_.unpack(child), cost, packer_.unpack(rival.key), rival.max_cost);
    };
    if constexpr (requires { model_.for_each_rival(packer_.pack(position), add); }) {
      model_.for_each_rival(packer_.pack(position), add);
    }
    return found;
  }

 private:
  MemoryBudget budget_{~std::size_t{0}};
  Model model_;
  typename Model::Packer packer_;
};

template <class Model>
class ModelSeries : public Series {
 public:
  ModelSeries(const typename Model::Deal& deal, std::size_t memory_bytes)
      : deal_(deal), known_(std::make_shared<KnownBounds<typename Model::Key>>(memory_bytes)) {}

  std::unique_ptr<Search> exact_search(const Piles& root, int threads,
                                       std::size_t memory_bytes) override {
    const auto key = typename Model::Packer(deal_).pack(root);
    return std::make_unique<BestFirst<Model>>(deal_, threads, memory_bytes, key, known_);
  }

 private:
  typename Model::Deal deal_;
  std::shared_ptr<KnownBounds<typename Model::Key>> known_;
};

template <class Model, class Heuristic = Beam<Model>>
class ModelGame : public Game {
 public:
  explicit ModelGame(typename Model::Deal deal) : deal_(std::move(deal)) {}

  int root_bound() const override {
    MemoryBudget budget(~std::size_t{0});
    return Model(deal_, budget).root().bound;
  }
  std::unique_ptr<Search> exact_search(int threads, std::size_t memory_bytes) const override {
    return std::make_unique<BestFirst<Model>>(deal_, threads, memory_bytes);
  }
  std::unique_ptr<Search> beam_search(std::size_t width, int threads,
                                      std::size_t memory_bytes) const override {
    return std::make_unique<Heuristic>(deal_, width, threads, memory_bytes);
  }
  std::unique_ptr<Inspector> inspector() const override {
    return std::make_unique<ModelInspector<Model>>(deal_);
  }
  std::unique_ptr<Series> series(std::size_t memory_bytes) const override {
    return std::make_unique<ModelSeries<Model>>(deal_, memory_bytes);
  }

 private:
  typename Model::Deal deal_;
};

}  // namespace fewmoves
