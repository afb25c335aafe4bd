// The only file of the kernel that knows about Python.
#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <map>
#include <stdexcept>

#include "clauses/game.hpp"
#include "decision/game.hpp"
#include "freecell/distances.hpp"
#include "freecell/game.hpp"
#include "hole/game.hpp"
#include "klondike/game.hpp"
#include "klondike_decision/game.hpp"
#include "quick/game.hpp"
#include "spider/game.hpp"
#include "spider/training.hpp"

namespace nb = nanobind;
using namespace fewmoves;
using namespace nb::literals;

namespace {

using Names = std::vector<std::string>;

template <class Reductions>
using Switches = std::map<std::string, bool Reductions::*>;

template <class Reductions>
Reductions all_but(const Switches<Reductions>& switches, const Names& without) {
  Reductions reductions;
  for (const auto& name : without) {
    if (!switches.contains(name)) throw std::invalid_argument("no reduction is named " + name);
    reductions.*switches.at(name) = false;
  }
  return reductions;
}

template <class Reductions>
Names names_of(const Switches<Reductions>& switches) {
  Names names;
  for (const auto& entry : switches) names.push_back(entry.first);
  return names;
}

// Returns the item that a Python string names.
template <class Item>
Item named(nb::handle name, std::initializer_list<std::pair<std::string_view, Item>> items) {
  for (const auto& [its_name, item] : items) {
    if (its_name == nb::cast<std::string_view>(name)) return item;
  }
  throw std::invalid_argument("the kernel has no rule " + nb::cast<std::string>(name));
}

// Copies Python's `Board`, with its rules.
Board board_from(nb::handle source) {
  const nb::object rules = source.attr("rules");
  const auto copy = []<class Field>(Field& field, nb::object value) {
    field = nb::cast<Field>(value);
  };
  Board board;
  copy(board.rules.cells, rules.attr("cells"));
  copy(board.rules.ranks, rules.attr("ranks"));
  copy(board.rules.cell_uses, rules.attr("cell_uses"));
  copy(board.rules.cell_plays_last, rules.attr("cell_plays_last"));
  copy(board.rules.draw, rules.attr("draw"));
  copy(board.rules.take_back, rules.attr("take_back"));
  board.rules.build = named<Build>(rules.attr("build"), {{"colour", Build::kColour},
                                                         {"suit", Build::kSuit},
                                                         {"rank", Build::kRank},
                                                         {"none", Build::kNone}});
  board.rules.fill = named<Fill>(
      rules.attr("fill"), {{"any", Fill::kAny}, {"kings", Fill::kKings}, {"none", Fill::kNone}});
  board.rules.runs_need_room = rules.attr("run_moves").equal(nb::str("limited"));
  copy(board.columns, source.attr("columns"));
  copy(board.cell_cards, source.attr("cards_in_cells")());
  copy(board.face_down, source.attr("face_down"));
  copy(board.stock, source.attr("stock"));
  copy(board.waste, source.attr("waste"));
  copy(board.hole, source.attr("hole"));
  return board;
}

void bind_freecell(nb::module_& module) {
  static const Switches<freecell::Reductions> switches = {
      {"safe_moves", &freecell::Reductions::safe_moves},
      {"tight_safe_moves", &freecell::Reductions::tight_safe_moves},
      {"lazy_cells", &freecell::Reductions::lazy_cells},
      {"lazy_moves", &freecell::Reductions::lazy_moves},
      {"shortcuts", &freecell::Reductions::shortcuts},
      {"needless_digs", &freecell::Reductions::needless_digs},
      {"dead_ends", &freecell::Reductions::dead_ends},
      {"useful_cards", &freecell::Reductions::useful_cards},
      {"lattice", &freecell::Reductions::lattice},
      {"vector_instructions", &freecell::Reductions::vector_instructions},
  };
  module.attr("FREECELL_REDUCTIONS") = names_of(switches);
  module.def(
      "freecell",
      [](nb::handle board, const Names& without, bool runs, nb::str autoplay,
         freecell::Cards never_in_cell, std::vector<std::pair<int, int>> home_before,
         std::optional<int> max_cell_moves) {
        using enum freecell::Autoplay;
        const auto rule = named<freecell::Autoplay>(
            autoplay,
            {{"none", kNone}, {"horne", kHorne}, {"raymond", kRaymond}, {"greedy", kGreedy}});
        const freecell::Constraints constraints{never_in_cell, home_before,
                                                max_cell_moves.value_or(-1)};
        return freecell::make_game(
            {board_from(board), all_but(switches, without), constraints, rule}, runs);
      },
      "board"_a, "without"_a, "runs"_a = false, "autoplay"_a = "none", "never_in_cell"_a = 0,
      "home_before"_a = nb::tuple(), "max_cell_moves"_a = nb::none());
  module.attr("MAX_CELL_MOVES") = freecell::kMaxCellMoves;
  module.attr("NETWORK_SHAPE") = freecell::network_shape();
  module.def("training_samples",
             [](nb::handle board, bool runs, nb::bytes weights, std::size_t width, int negatives) {
               const std::span bytes(static_cast<const std::byte*>(weights.data()), weights.size());
               const auto rows =
                   freecell::training_samples({board_from(board)}, runs, bytes, width, negatives);
               return nb::bytes(rows.data(), rows.size() * sizeof rows[0]);
             });
  module.def("plain_lattice_bound",
             [](nb::handle board) { return freecell::plain_root_bound({board_from(board)}); });
}

// Copies a list of clauses of Python's `StepLiteral`.
clauses::Clauses clauses_from(nb::handle source) {
  using enum clauses::Kind;
  clauses::Clauses copied;
  for (nb::handle clause : source) {
    clauses::Clause& literals = copied.emplace_back();
    for (nb::handle literal : clause) {
      const auto [name, subject, below, is_before, is_positive] =
          nb::cast<std::tuple<nb::str, int, int, bool, bool>>(literal);
      const auto kind = named<clauses::Kind>(name, {{"home", kHome},
                                                    {"in_cell", kInCell},
                                                    {"on_floor", kOnFloor},
                                                    {"on", kOn},
                                                    {"moves", kMoves},
                                                    {"won", kWon},
                                                    {"cells_in_use", kCellsInUse},
                                                    {"empty_columns", kEmptyColumns}});
      literals.push_back({kind, subject, below, is_before, is_positive});
    }
  }
  return copied;
}

void bind_clauses(nb::module_& module) {
  using clauses::Reductions;
  static const Switches<Reductions> switches = {
      {"safe_moves", &Reductions::safe_moves},
      {"tight_safe_moves", &Reductions::tight_safe_moves},
      {"lazy_cells", &Reductions::lazy_cells},
      {"dead_ends", &Reductions::dead_ends},
      {"lattice", &Reductions::lattice},
      {"early_arrivals", &Reductions::early_arrivals},
      {"vector_instructions", &Reductions::vector_instructions},
  };
  module.attr("CLAUSE_REDUCTIONS") = names_of(switches);
  module.def(
      "under_clauses",
      [](nb::handle board, const Names& without, nb::handle phases, int loop_start,
         freecell::Cards never_in_cell, std::vector<std::pair<int, int>> home_before,
         std::optional<int> max_cell_moves) {
        std::vector<clauses::Clauses> copied;
        for (nb::handle phase : phases) copied.push_back(clauses_from(phase));
        return clauses::make_game(board_from(board),
                                  {never_in_cell, home_before, max_cell_moves.value_or(-1)},
                                  all_but(switches, without), std::move(copied), loop_start);
      },
      "board"_a, "without"_a, "phases"_a, "loop_start"_a, "never_in_cell"_a = 0,
      "home_before"_a = nb::tuple(), "max_cell_moves"_a = nb::none());
}

void bind_decision(nb::module_& module) {
  using decision::Decider, decision::DecisionSearch, decision::Reductions;
  static const Switches<Reductions> switches = {
      {"safe_moves", &Reductions::safe_moves},
      {"open_parents", &Reductions::open_parents},
      {"reopening", &Reductions::reopening},
      {"merging", &Reductions::merging},
      {"joining", &Reductions::joining},
      {"floors_kept", &Reductions::floors_kept},
      {"vector_instructions", &Reductions::vector_instructions},
  };
  module.attr("DECISION_REDUCTIONS") = names_of(switches);
  nb::class_<DecisionSearch, Search>(module, "DecisionSearch")
      .def_prop_ro("effort", &DecisionSearch::effort)
      .def_prop_ro("restarts", &DecisionSearch::restarts)
      .def("take_records", [](DecisionSearch& search) {
        const std::string records = search.take_records();
        return nb::bytes(records.data(), records.size());
      });
  nb::class_<Decider>(module, "Decider")
      .def("layered_search", &Decider::layered_search)
      .def("best_first_search", &Decider::best_first_search)
      .def("shortening", &Decider::shortening);
  module.def(
      "decider",
      [](nb::handle board, const Names& without, int max_relatives,
         std::optional<decision::Merits> merits) {
        Reductions reductions = all_but(switches, without);
        reductions.max_relatives = max_relatives;
        reductions.merits = merits.value_or(reductions.merits);
        return Decider({board_from(board)}, reductions);
      },
      "board"_a, "without"_a, "max_relatives"_a = Reductions().max_relatives,
      "merits"_a = nb::none());
}

void bind_klondike_decision(nb::module_& module) {
  using klondike_decision::Reductions;
  static const Switches<Reductions> switches = {
      {"safe_moves", &Reductions::safe_moves},     {"lazy_talon", &Reductions::lazy_talon},
      {"lazy_returns", &Reductions::lazy_returns}, {"pooled_draws", &Reductions::pooled_draws},
      {"dead_ends", &Reductions::dead_ends},       {"easier_games", &Reductions::easier_games},
  };
  module.attr("KLONDIKE_DECISION_REDUCTIONS") = names_of(switches);
  module.def("klondike_decision", [](nb::handle board, const Names& without, std::size_t memory) {
    return klondike_decision::make_search(board_from(board), all_but(switches, without), memory);
  });
}

void bind_quick(nb::module_& module) {
  using quick::QuickSearch, quick::kPileCount;
  module.attr("PILE_COUNT") = kPileCount;
  nb::class_<QuickSearch, Search>(module, "QuickSearch")
      .def("moves", [](QuickSearch& search, quick::Cells cells, bool moves_runs) {
        std::vector<int> codes;
        for (const auto [source, target, cards] : search.moves(std::move(cells), moves_runs)) {
          codes.push_back(((cards - 1) * kPileCount + source) * kPileCount + target);
        }
        return codes;
      });
  module.def(
      "quick_search",
      [](nb::handle board, std::size_t memory_bytes, const std::vector<int>& weights,
         bool is_greedy) {
        freecell::Deal deal{board_from(board)};
        if (is_greedy) deal.autoplay = freecell::Autoplay::kGreedy;
        return quick::make_search(deal, memory_bytes, weights);
      },
      "board"_a, "memory_bytes"_a, "weights"_a = nb::tuple(), "is_greedy"_a = false);
}

void bind_distances(nb::module_& module) {
  using freecell::DistanceTable;
  nb::class_<DistanceTable, Search>(module, "DistanceTable")
      .def_prop_ro("size", &DistanceTable::size)
      .def("position", &DistanceTable::position)
      .def("distance", &DistanceTable::distance)
      .def("find", &DistanceTable::find);
  module.def("distance_table", [](nb::handle board, std::size_t memory_bytes) {
    return freecell::make_distance_table({board_from(board)}, memory_bytes);
  });
}

void bind_hole(nb::module_& module) {
  static const Switches<hole::Reductions> switches = {
      {"fused", &hole::Reductions::fused},
      {"rank_reach", &hole::Reductions::rank_reach},
      {"rank_walk", &hole::Reductions::rank_walk},
      {"lone_cards", &hole::Reductions::lone_cards},
  };
  module.attr("HOLE_REDUCTIONS") = names_of(switches);
  module.def("hole", [](nb::handle board, const Names& without) {
    return hole::make_game(board_from(board), all_but(switches, without));
  });
}

void bind_spider(nb::module_& module) {
  static const Switches<spider::Reductions> switches = {
      {"links", &spider::Reductions::links},
      {"stock", &spider::Reductions::stock},
      {"cycles", &spider::Reductions::cycles},
      {"column_order", &spider::Reductions::column_order},
  };
  module.attr("SPIDER_REDUCTIONS") = names_of(switches);
  module.def(
      "spider",
      [](nb::handle board, const Names& without, std::uint8_t haste, std::uint8_t trust,
         std::uint8_t crowding, nb::handle likeness) {
        using enum spider::Likeness;
        const spider::Style style{
            haste, trust, crowding,
            named<spider::Likeness>(
                likeness, {{"runs", kRuns}, {"breaks", kBreaks}, {"face_down", kFaceDown}})};
        return spider::make_game({board_from(board), all_but(switches, without), style});
      },
      "board"_a, "without"_a, "haste"_a = spider::Style{}.haste, "trust"_a = spider::Style{}.trust,
      "crowding"_a = spider::Style{}.crowding, "likeness"_a = "runs");
  module.attr("SPIDER_NETWORK_SHAPE") = spider::network_shape();
  module.def("spider_training_samples", [](nb::handle board, nb::bytes weights, std::size_t width,
                                           int group_size) {
    const std::span bytes(static_cast<const std::byte*>(weights.data()), weights.size());
    const auto rows = spider::training_samples({board_from(board), {}}, bytes, width, group_size);
    return nb::bytes(rows.data(), rows.size() * sizeof rows[0]);
  });
}

void bind_klondike(nb::module_& module) {
  using klondike::Reductions;
  static const Switches<Reductions> switches = {
      {"safe_moves", &Reductions::safe_moves},
      {"lazy_draws", &Reductions::lazy_draws},
      {"lazy_runs", &Reductions::lazy_runs},
      {"lazy_twins", &Reductions::lazy_twins},
      {"lattice", &Reductions::lattice},
      {"passes", &Reductions::passes},
      {"needed_parents", &Reductions::needed_parents},
      {"vector_instructions", &Reductions::vector_instructions},
  };
  module.attr("KLONDIKE_REDUCTIONS") = names_of(switches);
  module.def("klondike", [](nb::handle board, const Names& without) {
    return klondike::make_game({board_from(board), all_but(switches, without)});
  });
}

void bind_inspector(nb::module_& module) {
  nb::class_<Inspector>(module, "Inspector")
      .def("bound", &Inspector::bound)
      .def("rivals", &Inspector::rivals)
      .def("children",
           [](Inspector& inspector, const Piles& position, PathSummary summary, int slack) {
             std::vector<std::tuple<Piles, int, int, PathSummary>> children;
             for (auto& child : inspector.children(position, summary, slack)) {
               children.emplace_back(std::move(child.key), child.cost, child.bound, child.summary);
             }
             return children;
           });
}

}  // namespace

NB_MODULE(_kernel, module) {
  module.attr("NO_COST_LIMIT") = kNoCostLimit;
  nb::enum_<Outcome>(module, "Outcome")
      .value("RUNNING", Outcome::kRunning)
      .value("FOUND", Outcome::kFound)
      .value("EXHAUSTED", Outcome::kExhausted)
      .value("OUT_OF_MEMORY", Outcome::kOutOfMemory);
  nb::class_<Search>(module, "Search")
      .def("advance", &Search::advance, nb::call_guard<nb::gil_scoped_release>())
      .def("prefer_plans", &Search::prefer_plans)
      .def("plan", &Search::plan, nb::call_guard<nb::gil_scoped_release>())
      .def_prop_ro("has_plan", &Search::has_plan)
      .def_prop_ro("lower_bound", &Search::lower_bound)
      .def_prop_ro("expansions", &Search::expansions)
      .def_prop_ro("memory_bytes", &Search::memory_bytes);
  bind_inspector(module);
  nb::class_<Series>(module, "Series").def("exact_search", &Series::exact_search);
  nb::class_<Game>(module, "Game")
      .def("root_bound", &Game::root_bound)
      .def("exact_search", &Game::exact_search)
      .def("beam_search", &Game::beam_search)
      .def("series", &Game::series)
      .def("inspector", &Game::inspector);
  bind_freecell(module);
  bind_clauses(module);
  bind_decision(module);
  bind_klondike_decision(module);
  bind_quick(module);
  bind_distances(module);
  bind_hole(module);
  bind_spider(module);
  bind_klondike(module);
}
