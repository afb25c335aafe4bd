#include "clauses/game.hpp"

#include <span>

#include "freecell/game.hpp"
#include "search/beam.hpp"
#include "search/best_first.hpp"
#include "search/dispatch.hpp"

FEWMOVES_BEGIN_DISPATCHED
#include "clauses/model.hpp"
#include "freecell/run_metric.hpp"
FEWMOVES_END_DISPATCHED

namespace fewmoves::clauses {
namespace {

template <class Metric>
class GameUnderClauses : public Game {
 public:
  explicit GameUnderClauses(Deal deal) : deal_(std::move(deal)) {}

  int root_bound() const override {
    MemoryBudget budget(~std::size_t{0});
    return Model<Metric>(deal_, budget).root().bound;
  }
  std::unique_ptr<Search> exact_search(int threads, std::size_t memory_bytes) const override {
    return std::make_unique<BestFirst<Model<Metric>>>(deal_, threads, memory_bytes);
  }
  std::unique_ptr<Search> beam_search(std::size_t width, int threads,
                                      std::size_t memory_bytes) const override {
    return std::make_unique<Beam<Model<Metric>>>(deal_, width, threads, memory_bytes);
  }
  std::unique_ptr<Inspector> inspector() const override {
    throw std::invalid_argument("a game under clauses has no inspector");
  }

 private:
  Deal deal_;
};

}  // namespace

std::unique_ptr<Game> make_game(const Board& board, const freecell::Constraints& constraints,
                                const Reductions& reductions, std::vector<Clauses> phases,
                                int loop_start) {
  const bool moves_runs = !board.rules.runs_need_room;
  Deal deal{{board, reductions, constraints}, nullptr};
  // A position with no space may still move its unlimited runs.
  deal.plain.reductions.dead_ends &= !moves_runs;
  freecell::check(deal.plain);
  freecell::check_constraints(deal.plain, moves_runs);
  deal.timetable = std::make_shared<Timetable>(deal.plain, std::move(phases), loop_start,
                                               reductions.early_arrivals);
  if (moves_runs) return std::make_unique<GameUnderClauses<freecell::RunMetric>>(std::move(deal));
  return std::make_unique<GameUnderClauses<freecell::CardMetric>>(std::move(deal));
}

}  // namespace fewmoves::clauses
