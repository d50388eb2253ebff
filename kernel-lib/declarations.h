// Declares for users' programs the builtins that Clang does not know. The front end reads this only for a program that
// uses one of them, so its length costs the others nothing. Guard each family by its extension's macro, and #undef
// every macro, since the program's own text follows.
