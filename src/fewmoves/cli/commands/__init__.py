"""A module for each command. Each has `add_arguments(parser)`, and `run(args)` for its work."""

# Each command's module and summary. A module is loaded only when its command is run.
COMMANDS = {
    "solve": ("solve", "Find a shortest solution and prove it shortest."),
    "decide": ("decide", "Find whether a board can be won, and with how few cells."),
    "bound": ("bound", "Raise a lower bound as far as the limits allow."),
    "verify": ("verify", "Replay anyone's solution, or a file of many."),
    "analyze": ("analyze", "Show which moves were wasted, and where a game was lost."),
    "hint": ("hint", "Name the best next move."),
    "serve": ("serve", "Play in a browser, and answer other programs over HTTP."),
    "show": ("show", "Draw the board as understood, or convert it."),
    "games": ("games", "List the games and their rules."),
    "replay": ("replay", "Write a self-contained page that plays a solution."),
    "check": ("check", "Check a certificate with no solver."),
    "encode": ("encode", "Write the formula for a plan of at most H moves, or a suite of them."),
    "decode": ("decode", "Read an outside solver's answer. Give the options of `encode`."),
    "batch": ("batch", "Solve many deals into a store. A rerun takes up the rest."),
    "report": ("report", "Give totals, plots and exports from a store, or compare several."),
    "import": ("import_table", "Replay every plan of a table, and add its rows to a store."),
    "salvage": ("salvage", "Copy the rows that can be saved from a damaged store."),
}
