weft_builtins(sub-group-arithmetic.cl sub-group-ballot.cl sub-group-blocks.cl sub-group-shuffle.cl work-group.cl)
