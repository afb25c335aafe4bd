// A game that the general searches play through its model.
#pragma once

#include "search/beam.hpp"
#include "search/best_first.hpp"

namespace fewmoves {

template <class Model, class Heuristic = Beam<Model>>
class ModelGame : public Game {
 public:
  explicit ModelGame(typename Model::Deal deal) : deal_(std::move(deal)) {}

  int root_bound() const override {
    Allowance allowance(~std::size_t{0});
    return Model(deal_, allowance).root().bound;
  }
  std::unique_ptr<Search> exact_search(int threads, std::size_t memory_bytes) const override {
    return std::make_unique<BestFirst<Model>>(deal_, threads, memory_bytes);
  }
  std::unique_ptr<Search> beam_search(std::size_t width, int threads,
                                      std::size_t memory_bytes) const override {
    return std::make_unique<Heuristic>(deal_, width, threads, memory_bytes);
  }

 private:
  typename Model::Deal deal_;
};

}  // namespace fewmoves
